/* Several rows under one id: attempts, resizings, a reused id, or one row in several dumps. */
#include "traces/formats/sacct/sacct.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int compare_times(fsim_time a, fsim_time b)
{
    return (a > b) - (a < b);
}

/* Among rows of one submission, those that ran come first. */
static int by_id_and_time(const void *first, const void *second)
{
    const struct run *a = first, *b = second;
    int order = strcmp(a->job.id, b->job.id);
    if (!order)
        order = compare_times(a->job.submit, b->job.submit);
    if (!order)
        order = b->started - a->started;
    if (!order)
        order = compare_times(run_begin(a), run_begin(b));
    if (!order)
        order = compare_times(a->job.duration, b->job.duration);
    return order ? order : b->job.unfinished - a->job.unfinished;
}

static bool has_state(const struct trace *trace, const struct run *run, const char *state)
{
    return !strcmp(names_text(trace->states, run->job.state), state);
}

/* Slurm begins a new row when a job is resized, but gives it the Start and Elapsed of the whole. */
static bool continues_resized(const struct trace *trace, const struct run *earlier,
                              const struct run *run)
{
    if (!earlier->started || !run->started || run_begin(run) >= run_end(earlier))
        return false;
    if (run->job.submit == earlier->job.submit)
        return has_state(trace, earlier, "RESIZING") && run_end(run) > run_end(earlier) &&
               run->job.state != earlier->job.state;
    return run->job.start != TIME_UNKNOWN && run->job.start < run->job.submit;
}

/* Under -T, each dump holds only its own period's part of a run. */
static bool is_same_run(const struct run *earlier, const struct run *run)
{
    if (earlier->job.submit != run->job.submit)
        return false;
    if (!run->started || run_begin(run) == run_begin(earlier) || run_begin(run) < run_end(earlier))
        return true;
    return run_begin(run) == run_end(earlier) &&
           (earlier->job.unfinished || earlier->job.state == run->job.state);
}

static bool knows_more(const struct trace *trace, const struct run *run, const struct run *kept)
{
    if (!run->started)
        return !kept->started && has_state(trace, kept, "PENDING");
    if (run->job.unfinished != kept->job.unfinished)
        return kept->job.unfinished;
    return run_end(run) > run_end(kept) || isnan(kept->stats.gpu_util) > isnan(run->stats.gpu_util);
}

static void merge_duplicate(struct trace *trace, struct run *kept, const struct run *run)
{
    double hours = trace_job_gpu_hours(trace, &kept->job) + trace_job_gpu_hours(trace, &run->job);
    fsim_time start = kept->job.start, begin = run_begin(kept);
    if (knows_more(trace, run, kept)) {
        *kept = *run;
        if (run->started && start != TIME_UNKNOWN) {
            kept->job.duration = run_end(run) - begin;
            kept->job.start = start;
        }
    }
    trace_tally(trace, ROW_MERGED, "the same run in another row",
                fmax(0, hours - trace_job_gpu_hours(trace, &kept->job)));
}

static size_t merge_duplicates(struct trace *trace, struct run *runs, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        struct run *last = kept ? &runs[kept - 1] : NULL;
        if (last && !strcmp(last->job.id, runs[i].job.id) && is_same_run(last, &runs[i]) &&
            !continues_resized(trace, last, &runs[i]))
            merge_duplicate(trace, last, &runs[i]);
        else
            runs[kept++] = runs[i];
    }
    return kept;
}

static void follow(const struct trace *trace, const struct run *earlier, struct run *run)
{
    struct job *job = &run->job;
    if (continues_resized(trace, earlier, run)) {
        fsim_time resized = time_max(job->submit, run_end(earlier));
        job->duration = time_max(0, run_end(run) - run_end(earlier));
        job->start = job->submit = resized;
        run->repairs |= 1U << REPAIR_RESIZED;
    } else if (job->submit == earlier->job.submit) {
        job->eligible = time_max(job->eligible, run_end(earlier));
    }
}

static void order_instants(struct run *run)
{
    struct job *job = &run->job;
    if (job->start != TIME_UNKNOWN && job->start < job->submit) {
        job->submit = job->start;
        run->repairs |= 1U << REPAIR_EARLY_START;
    }
    if (job->eligible == TIME_UNKNOWN)
        return;
    job->eligible = time_max(job->eligible, job->submit);
    if (job->start != TIME_UNKNOWN)
        job->eligible = time_min(job->eligible, job->start);
}

/* Whether 64_[3-9] is from an earlier dump than a row of 64_3, and so of the other tasks. */
static bool is_stale_range(const struct sacct_dump *dump, const struct run *run)
{
    const char *id = run->job.id, *range = strchr(id, '[');
    if (!range)
        return false;
    char first_task[64];
    snprintf(first_task, sizeof first_task, "%.*s%.*s", (int)(range - id), id,
             (int)strspn(range + 1, "0123456789"), range + 1);
    ptrdiff_t found = sacct_find_run(dump, first_task, FSIM_NEVER);
    return found >= 0 && dump->runs.items[found].job.submit >= run->job.submit;
}

static void merge_stale_ranges(struct sacct_dump *dump)
{
    bool *stale = NEW_ARRAY(dump->reading->scratch, bool, dump->runs.count);
    for (size_t i = 0; i < dump->runs.count; i++)
        stale[i] = !dump->runs.items[i].started && is_stale_range(dump, &dump->runs.items[i]);
    size_t kept = 0;
    for (size_t i = 0; i < dump->runs.count; i++)
        if (!stale[i])
            dump->runs.items[kept++] = dump->runs.items[i];
        else
            trace_tally(dump->reading->trace, ROW_MERGED, "pending tasks that have later rows", 0);
    dump->runs.count = kept;
}

void sacct_reconcile(struct sacct_dump *dump)
{
    struct trace *trace = dump->reading->trace;
    struct run *runs = dump->runs.items;
    if (!dump->runs.count)
        return;
    for (size_t i = 0; i < dump->runs.count; i++)
        if (runs[i].job.duration == TIME_UNKNOWN)
            runs[i].job.duration = dump->latest - run_begin(&runs[i]);
    qsort(runs, dump->runs.count, sizeof *runs, by_id_and_time);
    dump->runs.count = merge_duplicates(trace, runs, dump->runs.count);
    merge_stale_ranges(dump);
    if (sacct_sort_waiters(dump))
        qsort(dump->runs.items, dump->runs.count, sizeof *runs, by_id_and_time);
    runs = dump->runs.items;
    for (size_t i = 0; i < dump->runs.count; i++) {
        if (i && !strcmp(runs[i - 1].job.id, runs[i].job.id))
            follow(trace, &runs[i - 1], &runs[i]);
        order_instants(&runs[i]);
        runs[i].repairs |= (unsigned)(runs[i].job.unfinished && runs[i].started)
                           << REPAIR_UNFINISHED;
    }
}

ptrdiff_t sacct_find_run(const struct sacct_dump *dump, const char *id, fsim_time when)
{
    const struct run *runs = dump->runs.items;
    size_t low = 0, high = dump->runs.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        int order = strcmp(runs[middle].job.id, id);
        if (order < 0 || (!order && run_begin(&runs[middle]) <= when))
            low = middle + 1;
        else
            high = middle;
    }
    if (low && !strcmp(runs[low - 1].job.id, id))
        return (ptrdiff_t)low - 1;
    return low < dump->runs.count && !strcmp(runs[low].job.id, id) ? (ptrdiff_t)low : -1;
}
