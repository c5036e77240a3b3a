#include "traces/trace.h"

#include "base/error.h"
#include "base/limits.h"
#include "cluster/models.h"

#include <string.h>

const char *const CLASS_NAMES[] = {"batch", "interactive", "serving", NULL};

const char *const FIGURE_NAMES[] = {
    [FIGURE_CPUS] = "cpus",
    [FIGURE_MEM_GB] = "mem_gb",
    [FIGURE_CHECKPOINT] = "checkpoint",
    [FIGURE_GPUS_REQUESTED] = "gpus_requested",
    [FIGURE_QUEUED_UNTIL] = "queued_until",
    [FIGURE_ARRAY_TASK] = "array_task",
    [FIGURE_ARRAY_THROTTLE] = "array_throttle",
    [FIGURE_NICE] = "nice",
    [FIGURE_SWITCHES] = "switches",
    [FIGURE_SWITCH_WAIT] = "switch_wait",
    [FIGURE_SEGMENT_SIZE] = "segment_size",
    [FIGURE_GPU_UTIL] = "gpu_util",
    [FIGURE_SM_ACTIVE] = "sm_active",
    [FIGURE_MEM_BW] = "mem_bw",
    [FIGURE_TENSOR_ACTIVE] = "tensor_active",
    [FIGURE_MFU] = "mfu",
    [FIGURE_CPU_UTIL] = "cpu_util",
    [FIGURE_IO_WAIT] = "io_wait",
    [FIGURE_GPU_UTIL_PEAK] = "gpu_util_peak",
    [FIGURE_GPU_MEM_GB] = "gpu_mem_gb",
    [FIGURE_GPUS_USED] = "gpus_used",
    [FIGURE_MEM_USED_GB] = "mem_used_gb",
};

static const char *const TEXT_NAMES[TEXT_KNOWN_COUNT] = {
    [TEXT_NODE_LIST] = "node_list",
    [TEXT_NAME] = "name",
    [TEXT_QOS] = "qos",
    [TEXT_RAW_ID] = "raw_id",
    [TEXT_STARTS_WITH] = "starts_with",
    [TEXT_PREVIOUS_ATTEMPT] = "previous_attempt",
    [TEXT_DEPENDENCY] = "dependency",
    [TEXT_ARRAY_JOB] = "array_job",
    [TEXT_PARTITIONS] = "partitions",
    [TEXT_CONSTRAINT] = "constraint",
    [TEXT_REQUIRED_NODES] = "required_node_list",
    [TEXT_EXCLUDED_NODES] = "excluded_node_list",
    [TEXT_RESERVATION] = "reservation",
};

static struct names *names_with_blank(struct arena *arena)
{
    struct names *names = names_create(arena);
    names_add(names, "");
    return names;
}

struct trace *trace_create(struct arena *arena)
{
    struct trace *trace = NEW(arena, struct trace);
    trace->arena = arena;
    trace->opens = TIME_UNKNOWN;
    trace->blank_job = (struct job){.id = "",
                                    .eligible = TIME_UNKNOWN,
                                    .start = TIME_UNKNOWN,
                                    .time_limit = FSIM_NEVER,
                                    .preemptible = true};
    trace->users = names_with_blank(arena);
    trace->teams = names_with_blank(arena);
    trace->partitions = names_with_blank(arena);
    trace->gpu_models = names_with_blank(arena);
    trace->states = names_with_blank(arena);
    trace->texts = names_with_blank(arena);
    for (int i = 0; i < TEXT_KNOWN_COUNT; i++)
        trace_add_text_column(trace, TEXT_NAMES[i]);
    return trace;
}

struct trace *trace_without_jobs(struct arena *arena, const struct trace *old)
{
    struct trace *trace = arena_copy(arena, old, 1, sizeof *old);
    const struct trace *blank = trace_create(arena);
    trace->arena = arena;
    trace->jobs = blank->jobs;
    trace->idle = blank->idle;
    trace->places = NULL;
    trace->histories = NULL;
    trace->texts = blank->texts;
    trace->text_columns = blank->text_columns;
    trace->assumptions = blank->assumptions;
    for (int figure = 0; figure < FIGURE_COUNT; figure++)
        trace->figures[figure] = blank->figures[figure];
    for (size_t i = 0; i < old->text_columns.count; i++)
        trace_add_text_column(trace, old->text_columns.items[i].name);
    for (size_t i = 0; i < old->assumptions.count; i++)
        PUSH(arena, trace->assumptions, old->assumptions.items[i]);
    return trace;
}

bool trace_refuse_size(fsim_error *error)
{
    error_input(error, "the trace passes the limit of %d jobs", MAX_JOBS);
    return error_remedy(error, "split it by period");
}

struct job *trace_add_job(struct trace *trace, fsim_error *error)
{
    if (trace->jobs.count == MAX_JOBS) {
        trace_refuse_size(error);
        return NULL;
    }
    PUSH(trace->arena, trace->jobs, trace->blank_job);
    return &trace->jobs.items[trace->jobs.count - 1];
}

static void shorten(size_t *count, size_t most)
{
    if (*count > most)
        *count = most;
}

void trace_remove_last_job(struct trace *trace)
{
    size_t count = --trace->jobs.count;
    for (int i = 0; i < FIGURE_COUNT; i++)
        shorten(&trace->figures[i].count, count);
    for (size_t i = 0; i < trace->text_columns.count; i++)
        shorten(&trace->text_columns.items[i].values.count, count);
    shorten(&trace->idle.count, count);
}

void trace_set_figure(struct trace *trace, size_t job, enum figure figure, double value)
{
    if (isnan(value) && job >= trace->figures[figure].count)
        return;
    while (trace->figures[figure].count <= job)
        PUSH(trace->arena, trace->figures[figure], (double)NAN);
    trace->figures[figure].items[job] = value;
}

void trace_set_never_started(struct trace *trace, size_t job, fsim_time queued_until)
{
    struct job *waiter = &trace->jobs.items[job];
    waiter->never_started = true;
    waiter->start = TIME_UNKNOWN;
    waiter->duration = 0;
    trace_set_figure(trace, job, FIGURE_QUEUED_UNTIL,
                     time_in_seconds(time_max(queued_until, waiter->submit)));
}

void trace_set_text(struct trace *trace, size_t job, int column, const char *value)
{
    struct text_column *texts = &trace->text_columns.items[column];
    if (!*value && job >= texts->values.count)
        return;
    while (texts->values.count <= job)
        PUSH(trace->arena, texts->values, 0);
    texts->values.items[job] = names_add(trace->texts, value);
}

void trace_set_idle(struct trace *trace, size_t job, const fsim_span *spans, size_t count)
{
    while (trace->idle.count <= job)
        PUSH(trace->arena, trace->idle, (struct idle_spans){0});
    trace->idle.items[job] =
        (struct idle_spans){arena_copy(trace->arena, spans, count, sizeof *spans), count};
}

int trace_find_text_column(const struct trace *trace, const char *name)
{
    for (size_t i = 0; i < trace->text_columns.count; i++)
        if (!strcmp(trace->text_columns.items[i].name, name))
            return (int)i;
    return -1;
}

int trace_add_text_column(struct trace *trace, const char *name)
{
    int known = trace_find_text_column(trace, name);
    if (known >= 0)
        return known;
    struct text_column column = {.name = arena_text(trace->arena, name)};
    PUSH(trace->arena, trace->text_columns, column);
    return (int)trace->text_columns.count - 1;
}

const char *trace_text(const struct trace *trace, size_t job, int column)
{
    return names_text(trace->texts, trace_text_number(trace, job, column));
}

void trace_tally(struct trace *trace, enum row_fate fate, const char *cause, double gpu_hours)
{
    size_t at = 0;
    while (at < trace->tallies.count && (trace->tallies.items[at].fate != fate ||
                                         strcmp(trace->tallies.items[at].cause, cause) != 0))
        at++;
    if (at == trace->tallies.count)
        PUSH(trace->arena, trace->tallies,
             (struct tally){.fate = fate, .cause = arena_text(trace->arena, cause)});
    trace->tallies.items[at].rows++;
    trace->tallies.items[at].gpu_hours += gpu_hours;
}

void trace_note_column(struct trace *trace, const char *name, const char *read_as)
{
    for (size_t i = 0; i < trace->columns.count; i++)
        if (!strcmp(trace->columns.items[i].name, name))
            return;
    struct column_use use = {arena_text(trace->arena, name), read_as};
    PUSH(trace->arena, trace->columns, use);
}

int time_compare(const void *left, const void *right)
{
    fsim_time a = *(const fsim_time *)left;
    fsim_time b = *(const fsim_time *)right;
    return (a > b) - (a < b);
}

size_t trace_job_count(const struct trace *trace)
{
    size_t count = trace->jobs.count;
    for (size_t i = 0; trace_has_text(trace, TEXT_PREVIOUS_ATTEMPT) && i < trace->jobs.count; i++)
        count -= trace->jobs.items[i].is_continued;
    return count;
}

double trace_job_gpus(const struct trace *trace, const struct job *job)
{
    if (!job->gpu_model)
        return job->gpus;
    fsim_gpus fraction =
        catalogue_fraction(&trace->catalogue, names_text(trace->gpu_models, job->gpu_model));
    return fraction ? job->gpus * gpus_as_number(fraction) : job->gpus;
}

double trace_job_gpu_hours(const struct trace *trace, const struct job *job)
{
    return trace_job_gpus(trace, job) * time_in_hours(job->duration);
}
