/* What the parts of the sacct reader share. The text and JSON forms both give rows of cells; rows
 * become runs; and when the last file is in, the runs are reconciled and become jobs. */
#ifndef TRACES_FORMATS_SACCT_SACCT_H
#define TRACES_FORMATS_SACCT_SACCT_H

#include "traces/formats/sacct/columns.h"
#include "traces/formats/sacct/submit_line.h"
#include "traces/reader.h"
#include "traces/telemetry/jobstats.h"

/* It, and the number after it, stand for a number that is not set or is infinite. */
#define SLURM_NO_VALUE 4294967294.0

enum repair {
    REPAIR_MENDED,
    REPAIR_RESIZED,
    REPAIR_EARLY_START,
    REPAIR_UNFINISHED,
    REPAIR_MIXED_SLICES,
    REPAIR_LARGE_SHARE,
    REPAIR_FROM_REQUEST,
    REPAIR_PARTITION_LIMIT,
    REPAIR_COUNT
};

/* One row of a job: an attempt, or the part of one between two resizings. */
struct run {
    struct job job;                   /* its id is Slurm's own, which other runs may share */
    int name, qos, raw_id, node_list; /* in the trace's texts */
    int model_given;                  /* likewise: the type of GPU that it was allocated */
    double cpus, mem_gb, gpus_requested;
    struct jobstats stats;
    fsim_time queued_until;      /* if it never started */
    int constraint, reservation; /* in the trace's texts */
    int submit_line;             /* in the dump's */
    int throttle;
    unsigned repairs;
    bool started;
    bool never_eligible, request_known; /* if it never started */
};

/* A figure per GPU, both ways: Slurm adds up a task's GPUs from 24.05.1 on, and before did not. */
struct gpu_peak {
    double if_summed, if_single;
};

/* The peaks of one or more steps of a job. NAN is unknown. */
struct step_usage {
    const char *id;
    fsim_time when; /* an instant of the job's run */
    size_t rows;
    struct gpu_peak util, memory_gb;
    double host_memory_gb;
    bool uncounted; /* a step gave its memory for each task, and not its number of tasks */
    bool silent;    /* a step that may have used a GPU gave no figure */
};

struct sacct_dump {
    struct reading *reading;
    VECTOR(struct run) runs;
    VECTOR(struct step_usage) steps;
    struct names *clusters;
    struct names *submit_lines;          /* with their scheduling options alone; 0 is "" */
    const char *chosen_cluster;          /* or NULL */
    bool in_other_cluster;               /* the last job was, and so are its steps */
    int64_t shards_per_gpu, mps_per_gpu; /* 0 if not given */
    fsim_time latest;                    /* instant that any row names */
    fsim_time taken;                     /* as far as running jobs show it */
    bool names_gpus, model_assumed;
    bool gpus_summed; /* a task's gres/gpuutil passed 100 */
    size_t impossible_figures;
};

/* Each reads one file's rows into the dump. */
bool sacct_text_detect(const struct reading *reading, const char *head);
bool sacct_text_read(struct sacct_dump *dump, struct input *input, fsim_error *error);
bool sacct_json_detect(const char *head);
bool sacct_json_read(struct sacct_dump *dump, struct input *input, fsim_error *error);

/* Takes a job's row or a step's. `line` is for errors. */
bool sacct_add_row(struct sacct_dump *dump, const struct sacct_row *row, const struct input *input,
                   long line, fsim_error *error);

/* Drops all but one of the runs that several dumps hold, and trims those that overlap. The rest are
 * left in order of id and time. */
void sacct_reconcile(struct sacct_dump *dump);

/* Part of that: drops the runs that neither started nor waited, and appends a run for each task of
 * a range. True if it appended any. */
bool sacct_sort_waiters(struct sacct_dump *dump);

struct submit_options run_options(struct arena *arena, const struct sacct_dump *dump,
                                  const struct run *run);

/* Gives them to the job that the run has become. */
void run_set_options(const struct sacct_dump *dump, const struct run *run, size_t job);

/* After sacct_reconcile: the index of the job's last run to begin by `when`, else of its first;
 * -1 if it has none. */
ptrdiff_t sacct_find_run(const struct sacct_dump *dump, const char *id, fsim_time when);

/* After sacct_reconcile. The jobs come in order of submission, whatever the order of the rows. */
bool sacct_make_jobs(struct sacct_dump *dump, fsim_error *error);

/* After sacct_reconcile: refuses dumps whose common jobs would count twice, being in two zones. */
bool sacct_check_zones(const struct sacct_dump *dump, fsim_error *error);

static inline fsim_time run_begin(const struct run *run)
{
    return run->job.start == TIME_UNKNOWN ? run->job.submit : run->job.start;
}

static inline fsim_time run_end(const struct run *run)
{
    return run_begin(run) + run->job.duration;
}

#endif
