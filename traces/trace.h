/* A trace in memory: the jobs, and the account of how they were read.
 * It is loaded once, and then shared read-only by every replay. */
#ifndef TRACES_TRACE_H
#define TRACES_TRACE_H

#include "base/names.h"
#include "base/number.h"
#include "base/text.h"
#include "cluster/catalogue.h"
#include "traces/formats/swf/clock.h"

#include <math.h>

enum { CLASS_COUNT = FSIM_SERVING + 1 };

extern const char *const CLASS_NAMES[CLASS_COUNT + 1]; /* ends with NULL */

/* What every job has. Rarer fields are columns of the trace, and cost nothing where unused. */
struct job {
    const char *id;
    fsim_time submit;
    fsim_time eligible, start; /* or TIME_UNKNOWN */
    fsim_time duration;
    fsim_time time_limit; /* or FSIM_NEVER */
    double gpus;          /* whole, or below 1; it counts slices if the model is a MIG profile */
    int user, team, partition, gpu_model, state; /* in the trace's names, where 0 is "" */
    int nodes;                                   /* 0 if unstated */
    int64_t priority;
    uint8_t job_class; /* an fsim_class */
    bool class_stated; /* by the input, so that no rule decides it */
    bool preemptible;
    bool unfinished; /* still running, or still queued, when the trace was taken */
    /* It waited until FIGURE_QUEUED_UNTIL. It has no start, and a duration of 0. */
    bool never_started;
    bool follows_links; /* they explain its `eligible`, so in a replay they alone hold it */
    bool is_continued;  /* an evicted attempt, which is counted with the next as one job */
    bool is_inferred;   /* its start is a guess, so it does not show what was held at once */
};

/* Numeric columns, in the native trace's units. NAN is unknown. */
enum figure {
    FIGURE_CPUS,
    FIGURE_MEM_GB,
    FIGURE_CHECKPOINT,     /* seconds */
    FIGURE_GPUS_REQUESTED, /* where the job was given more than it asked for */
    FIGURE_QUEUED_UNTIL,   /* seconds on the trace's clock */
    FIGURE_ARRAY_TASK,
    FIGURE_ARRAY_THROTTLE, /* the most tasks of its array that may run at once */
    FIGURE_NICE,           /* the only one that may be negative */
    FIGURE_SWITCHES,       /* the most leaf switches that it wants to span */
    FIGURE_SWITCH_WAIT,    /* seconds for which it holds out for that */
    FIGURE_SEGMENT_SIZE,   /* in nodes */
    FIGURE_GPU_UTIL,       /* from here on they are measured */
    FIGURE_SM_ACTIVE,
    FIGURE_MEM_BW,
    FIGURE_TENSOR_ACTIVE,
    FIGURE_MFU,
    FIGURE_CPU_UTIL,
    FIGURE_IO_WAIT,
    FIGURE_GPU_UTIL_PEAK,
    FIGURE_GPU_MEM_GB,
    FIGURE_GPUS_USED,
    FIGURE_MEM_USED_GB, /* the peak of host memory, over all its nodes */
    FIGURE_COUNT
};

extern const char *const FIGURE_NAMES[FIGURE_COUNT];

/* Text columns. An input's other columns follow these, under their own names. */
enum {
    TEXT_NODE_LIST,
    TEXT_NAME,
    TEXT_QOS,
    TEXT_RAW_ID,           /* Slurm's JobIDRaw, where it differs from the id */
    TEXT_STARTS_WITH,      /* the id of the first component of a heterogeneous job, on the others */
    TEXT_PREVIOUS_ATTEMPT, /* an id: see attempts.h */
    TEXT_DEPENDENCY,       /* as for sbatch --dependency */
    TEXT_ARRAY_JOB,        /* the id that the tasks of an array share */
    TEXT_PARTITIONS,       /* all that it waited in, between commas, if they are several */
    TEXT_CONSTRAINT,       /* as for sbatch --constraint */
    TEXT_REQUIRED_NODES,   /* host lists, as for --nodelist and --exclude */
    TEXT_EXCLUDED_NODES,
    TEXT_RESERVATION, /* the names of those that it may run in, between commas */
    TEXT_KNOWN_COUNT
};

struct text_column {
    const char *name;
    VECTOR(int) values; /* in the trace's `texts`; it may be shorter than the trace */
};

/* Sorted and disjoint, counted from the job's start. */
struct idle_spans {
    const fsim_span *spans; /* NULL if unknown; with a count of 0, known never to be idle */
    size_t count;
};

enum row_fate { ROW_MERGED, ROW_DROPPED, ROW_REPAIRED };

/* rows = jobs + merged + dropped. A repaired row is also a job. */
struct tally {
    enum row_fate fate;
    const char *cause;
    size_t rows;
    double gpu_hours;
};

/* What one of the rules of classify.h did. */
struct class_rule_use {
    const char *rule; /* in words */
    fsim_class job_class;
    size_t jobs;
    double gpu_hours;
};

/* How a column of the input was read. */
struct column_use {
    const char *name;
    const char *read_as; /* as in "duration (times 60)"; NULL if it is unused */
};

struct input_file {
    const char *path, *checksum;
    bool is_usage; /* it holds telemetry, and no jobs */
};

struct trace {
    struct arena *arena;
    VECTOR(struct job) jobs;
    struct job blank_job; /* copying it is quicker than clearing each new one */
    struct names *users, *teams, *partitions, *gpu_models, *states, *texts;
    VECTOR(double) figures[FIGURE_COUNT]; /* each may be shorter than the trace */
    VECTOR(struct text_column) text_columns;
    VECTOR(struct idle_spans) idle;
    size_t *places; /* by job, in the file; NULL if the jobs stand as they were read */
    const struct history *histories; /* by job, where work.h has joined attempts; or NULL */

    struct catalogue catalogue; /* tells the sizes of its MIG slices */
    const char *format;
    bool synthetic;
    bool tells_reservations;     /* it has that column, so a job that names none had none */
    bool has_dates;              /* its clock is Unix time */
    fsim_time opens;             /* when the export began, if it tells; else TIME_UNKNOWN */
    fsim_time closes;            /* when it ended, if it tells that too; else 0 */
    int64_t pool_size;           /* an SWF log's MaxProcs, else 0 */
    struct swf_clock *swf_clock; /* NULL unless it is an SWF log, or was converted from one */

    size_t rows;
    VECTOR(struct tally) tallies;
    VECTOR(struct class_rule_use) class_rules;
    const struct usage_account *usage; /* NULL if no telemetry was joined */
    VECTOR(struct input_file) inputs;
    VECTOR(struct column_use) columns;
    text_list assumptions, warnings;
};

struct trace *trace_create(struct arena *arena);

/* With the old one's columns, names and notes, but `texts` and assumptions of its own. */
struct trace *trace_without_jobs(struct arena *arena, const struct trace *old);

/* Appends a batch job that states nothing. The pointer holds until the next is added.
 * NULL, with an error, past the limit on jobs. */
struct job *trace_add_job(struct trace *trace, fsim_error *error);

/* Begins that error, for a reader that gathers its rows before it adds jobs. Returns false. */
bool trace_refuse_size(fsim_error *error);

/* Takes back the job that was added last, with what was set for it. */
void trace_remove_last_job(struct trace *trace);

void trace_set_figure(struct trace *trace, size_t job, enum figure figure, double value);
void trace_set_text(struct trace *trace, size_t job, int column, const char *value);
void trace_set_idle(struct trace *trace, size_t job, const fsim_span *spans, size_t count);

int trace_add_text_column(struct trace *trace, const char *name);
int trace_find_text_column(const struct trace *trace, const char *name); /* -1 if absent */

/* Counts one row under `cause`: a short phrase, such as "never started". */
void trace_tally(struct trace *trace, enum row_fate fate, const char *cause, double gpu_hours);

/* Makes it a job that never started, and left the queue then. */
void trace_set_never_started(struct trace *trace, size_t job, fsim_time queued_until);

/* Lists a column of the input, once. `read_as` must last as the trace does; NULL if unused. */
void trace_note_column(struct trace *trace, const char *name, const char *read_as);

static inline double trace_figure(const struct trace *trace, size_t job, enum figure figure)
{
    return job < trace->figures[figure].count ? trace->figures[figure].items[job] : (double)NAN;
}

/* Of a job that never started: when it was cancelled, or the trace was taken. */
static inline fsim_time trace_queued_until(const struct trace *trace, size_t job)
{
    return llround(trace_figure(trace, job, FIGURE_QUEUED_UNTIL) * (double)FSIM_SECOND);
}

static inline bool trace_has_never_started(const struct trace *trace)
{
    return trace->figures[FIGURE_QUEUED_UNTIL].count;
}

static inline size_t trace_place(const struct trace *trace, size_t job)
{
    return trace->places ? trace->places[job] : job;
}

/* In the trace's `texts`; 0 if unknown. */
static inline int trace_text_number(const struct trace *trace, size_t job, int column)
{
    const struct text_column *texts = &trace->text_columns.items[column];
    return job < texts->values.count ? texts->values.items[job] : 0;
}

static inline bool trace_has_text(const struct trace *trace, int column)
{
    return trace->text_columns.items[column].values.count;
}

/* "" if unknown. */
const char *trace_text(const struct trace *trace, size_t job, int column);

static inline struct idle_spans trace_idle(const struct trace *trace, size_t job)
{
    return job < trace->idle.count ? trace->idle.items[job] : (struct idle_spans){0};
}

/* Without the attempts that are continued. */
size_t trace_job_count(const struct trace *trace);

/* Or was converted from one. Its "GPUs" are the processors of one pool. */
static inline bool trace_is_swf(const struct trace *trace)
{
    return trace->pool_size || trace->swf_clock;
}

static inline fsim_time job_arrival(const struct job *job)
{
    return time_max(job->submit, job->eligible);
}

/* For qsort. */
int time_compare(const void *left, const void *right);

/* Its recorded start, or its arrival if it has none. */
static inline fsim_time job_begin(const struct job *job)
{
    return time_max(job_arrival(job), job->start);
}

/* The job's size with slices as their fractions of a GPU. */
double trace_job_gpus(const struct trace *trace, const struct job *job);
double trace_job_gpu_hours(const struct trace *trace, const struct job *job);

#endif
