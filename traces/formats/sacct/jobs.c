/* From reconciled runs to the trace's jobs. */
#include "traces/attempts.h"
#include "traces/formats/sacct/usage.h"
#include "traces/links/record.h"

#include <stdlib.h>
#include <string.h>

static const char *const REPAIR_CAUSES[REPAIR_COUNT] = {
    [REPAIR_MENDED] = "the delimiter or a line break in a name or command",
    [REPAIR_RESIZED] = "resized: its overlap with the row before was cut",
    [REPAIR_EARLY_START] = "started before its Submit, which was moved",
    [REPAIR_UNFINISHED] = "still running: replayed for its time so far",
    [REPAIR_MIXED_SLICES] = "slices of several sizes, counted in the smallest",
    [REPAIR_LARGE_SHARE] = "shares of several GPUs, rounded up to whole ones",
    [REPAIR_FROM_REQUEST] = "no AllocTRES: the request stands in",
    [REPAIR_PARTITION_LIMIT] = "Partition_Limit: replayed with no time limit",
};

/* A run's place in the trace. */
struct entry {
    const struct run *run;
    const char *id;
};

/* The last run keeps Slurm's id. Those before it become 26#1, 26#2 and so on. */
static struct entry *entries_of(const struct sacct_dump *dump)
{
    const struct run *runs = dump->runs.items;
    struct entry *entries = NEW_ARRAY(dump->reading->scratch, struct entry, dump->runs.count);
    size_t attempt = 0;
    for (size_t i = 0; i < dump->runs.count; i++) {
        const char *id = runs[i].job.id;
        bool last = i + 1 == dump->runs.count || strcmp(runs[i + 1].job.id, id) != 0;
        attempt = last ? 0 : attempt + 1;
        entries[i] = (struct entry){
            &runs[i], last ? id : arena_format(dump->reading->trace->arena, "%s#%zu", id, attempt)};
    }
    return entries;
}

/* Slurm breaks ties by id too. */
static int by_submission(const void *first, const void *second)
{
    const struct run *a = ((const struct entry *)first)->run;
    const struct run *b = ((const struct entry *)second)->run;
    if (a->job.submit != b->job.submit)
        return a->job.submit < b->job.submit ? -1 : 1;
    int order = strverscmp(a->job.id, b->job.id);
    return order ? order : (a > b) - (a < b);
}

/* For 37+1: the trace's id of the run of 37+0 that began with it. Else "". */
static const char *first_component(const struct sacct_dump *dump, const struct entry *by_run,
                                   const struct run *run)
{
    const char *plus = strchr(run->job.id, '+');
    if (!plus || !strcmp(plus, "+0"))
        return "";
    const char *id =
        arena_format(dump->reading->scratch, "%.*s+0", (int)(plus - run->job.id), run->job.id);
    ptrdiff_t first = sacct_find_run(dump, id, run_begin(run) + run->job.duration / 2);
    return first < 0 ? "" : by_run[first].id;
}

static void set_fields(struct trace *trace, const struct entry *entry, size_t job)
{
    const struct run *run = entry->run;
    const char *slurm_id = entry->id == run->job.id ? "" : run->job.id;
    if (text_ends_with(entry->id, "+0")) /* by which dependencies name it */
        slurm_id = arena_text_n(trace->arena, entry->id, strlen(entry->id) - strlen("+0"));
    trace->jobs.items[job] = run->job;
    trace->jobs.items[job].id = entry->id;
    if (!run->started)
        trace_set_never_started(trace, job, run->queued_until);
    trace_set_text(trace, job, TEXT_NAME, names_text(trace->texts, run->name));
    trace_set_text(trace, job, TEXT_QOS, names_text(trace->texts, run->qos));
    trace_set_text(trace, job, TEXT_NODE_LIST, names_text(trace->texts, run->node_list));
    trace_set_text(trace, job, TEXT_RAW_ID,
                   run->raw_id ? names_text(trace->texts, run->raw_id) : slurm_id);
    const char *given = names_text(trace->texts, run->model_given);
    if (*given && !run->job.gpu_model)
        trace_set_text(trace, job, trace_add_text_column(trace, "gpu_model_given"), given);
    trace_set_figure(trace, job, FIGURE_CPUS, run->cpus);
    trace_set_figure(trace, job, FIGURE_MEM_GB, run->mem_gb);
    trace_set_figure(trace, job, FIGURE_GPUS_REQUESTED, run->gpus_requested);
    for (enum repair repair = 0; repair < REPAIR_COUNT; repair++)
        if (run->repairs >> repair & 1)
            trace_tally(trace, ROW_REPAIRED, REPAIR_CAUSES[repair],
                        trace_job_gpu_hours(trace, &run->job));
}

static void note_idle(struct trace *trace, size_t jobs)
{
    if (jobs)
        text_note(trace->arena, &trace->assumptions,
                  "Jobs whose gres/gpuutil peaked at 0 count as idle: %zu. Any other peak gives no "
                  "mean, so these are no sample of the rest. Before Slurm 24.05.1 the peak is of a "
                  "task's last GPU only.",
                  jobs);
}

bool sacct_make_jobs(struct sacct_dump *dump, fsim_error *error)
{
    struct trace *trace = dump->reading->trace;
    const struct step_usage *usages = usage_of_runs(dump);
    const struct entry *by_run = entries_of(dump);
    size_t count = dump->runs.count, idle = 0;
    struct entry *ordered = arena_copy(dump->reading->scratch, by_run, count, sizeof *by_run);
    qsort(ordered, count, sizeof *ordered, by_submission);
    for (size_t job = 0; job < count; job++) {
        const struct run *run = ordered[job].run;
        if (!trace_add_job(trace, error))
            return false;
        set_fields(trace, &ordered[job], job);
        run_set_options(dump, run, job);
        trace_set_text(trace, job, TEXT_STARTS_WITH, first_component(dump, by_run, run));
        if (!run->started)
            continue;
        idle +=
            usage_apply(dump, &usages[run - dump->runs.items], job) && isnan(run->stats.gpu_util);
        jobstats_apply(&run->stats, trace, job);
        dump->impossible_figures += (size_t)run->stats.out_of_range;
    }
    note_idle(trace, idle);
    if (!attempts_link(trace, error))
        return false;
    links_follow_record(trace);
    return true;
}
