/* The rows of jobs that never started. Those that had a place in the queue become jobs. */
#include "base/limits.h"
#include "traces/formats/sacct/sacct.h"
#include "traces/links/dependencies.h"

#include <string.h>

struct sorter {
    struct sacct_dump *dump;
    struct arena *scratch;
    struct names *tasks; /* the ids that ranges have given */
    VECTOR(struct run) added;
};

/* Whether a replay might let it go, though the site never did. */
static bool has_links(const struct sorter *sorter, const struct run *run)
{
    struct submit_options options = run_options(sorter->scratch, sorter->dump, run);
    const char *array = options.values[SUBMIT_ARRAY];
    return run->throttle || options.values[SUBMIT_DEPENDENCY] || (array && strchr(array, '%'));
}

/* NULL if it is to be kept. */
static const char *why_dropped(const struct sorter *sorter, size_t index)
{
    const struct sacct_dump *dump = sorter->dump;
    const struct run *run = &dump->runs.items[index];
    if ((index && !strcmp(run[-1].job.id, run->job.id)) ||
        (index + 1 < dump->runs.count && !strcmp(run[1].job.id, run->job.id)))
        return "never started: one of several attempts";
    if (run->queued_until == TIME_UNKNOWN)
        return "never started: no End";
    if (run->queued_until <= run->job.submit)
        return "never started: did not wait";
    if (run->job.eligible >= run->queued_until && !has_links(sorter, run))
        return "never started: held throughout";
    return run->request_known ? NULL : "never started: no ReqTRES";
}

/* sacct cuts a long range short, unless SLURM_BITSTR_LEN is 0. The submit line has the rest. */
static bool list_tasks(const struct sorter *sorter, const struct run *run, task_list *tasks)
{
    size_t most = MAX_EXPANDED_NAMES - sorter->added.count;
    const char *range = strchr(run->job.id, '[') + 1;
    const char *asked = run_options(sorter->scratch, sorter->dump, run).values[SUBMIT_ARRAY];
    task_list all = {0};
    if (!array_range_expand(sorter->scratch, range, most, tasks))
        return false;
    if (asked && tasks->count && strstr(range, "...") &&
        array_range_expand(sorter->scratch, asked + (*asked == '['), most - tasks->count, &all))
        for (size_t i = 0; i < all.count; i++)
            if (all.items[i] > tasks->items[tasks->count - 1])
                PUSH(sorter->scratch, *tasks, all.items[i]);
    return true;
}

/* Each task counts as a row. Another dump may have a row of its own for it. */
static const char *expand_range(struct sorter *sorter, const struct run *range)
{
    struct sacct_dump *dump = sorter->dump;
    task_list tasks = {0};
    if (!list_tasks(sorter, range, &tasks))
        return "never started: past the limit of 1,000,000 waiting tasks";
    size_t before = sorter->added.count;
    for (size_t i = 0; i < tasks.count; i++) {
        struct run task = *range;
        task.raw_id = 0;
        task.job.id =
            arena_format(dump->reading->trace->arena, "%.*s%lld", (int)strcspn(range->job.id, "["),
                         range->job.id, (long long)tasks.items[i]);
        if (sacct_find_run(dump, task.job.id, FSIM_NEVER) < 0 &&
            (size_t)names_add(sorter->tasks, task.job.id) == sorter->added.count)
            PUSH(dump->reading->scratch, sorter->added, task);
    }
    return sorter->added.count > before ? NULL : "never started: tasks that other rows have";
}

static void close_wait(const struct sacct_dump *dump, struct run *run)
{
    if (run->job.unfinished)
        run->queued_until = time_max(dump->latest, dump->taken);
    if (run->never_eligible || run->job.eligible > run->queued_until)
        run->job.eligible = run->queued_until;
}

bool sacct_sort_waiters(struct sacct_dump *dump)
{
    struct sorter sorter = {dump, .tasks = names_create(dump->reading->scratch)};
    struct run *runs = dump->runs.items;
    bool *gone = NEW_ARRAY(dump->reading->scratch, bool, dump->runs.count);
    for (size_t i = 0; i < dump->runs.count; i++) {
        if (runs[i].started)
            continue;
        sorter.scratch = arena_child(dump->reading->scratch);
        close_wait(dump, &runs[i]);
        const char *cause = why_dropped(&sorter, i);
        bool is_range = strchr(runs[i].job.id, '[');
        if (!cause && is_range)
            cause = expand_range(&sorter, &runs[i]);
        if (cause)
            trace_tally(dump->reading->trace, ROW_DROPPED, cause, 0);
        gone[i] = cause || is_range;
        arena_destroy(sorter.scratch);
    }
    size_t kept = 0;
    for (size_t i = 0; i < dump->runs.count; i++)
        if (!gone[i])
            runs[kept++] = runs[i];
    dump->runs.count = kept;
    for (size_t i = 0; i < sorter.added.count; i++)
        PUSH(dump->reading->scratch, dump->runs, sorter.added.items[i]);
    return sorter.added.count;
}
