#include "traces/links/record.h"

#include "base/error.h"
#include "traces/links/links.h"

#include <stdlib.h>

/* Slurm sees that a job is free once the other's epilog is over, at its next pass. */
#define LAG (2 * FSIM_MINUTE)

/* What the links into a node show. */
struct release {
    fsim_time first, last;
    int fired;
    bool unknown;
};

static bool was_eligible(const struct trace *trace, size_t job)
{
    const struct job *recorded = &trace->jobs.items[job];
    return !recorded->never_started || job_arrival(recorded) < trace_queued_until(trace, job);
}

/* FSIM_NEVER if it had not come when the trace was taken. */
static fsim_time recorded_instant(const struct trace *trace, size_t index, bool start)
{
    const struct job *job = &trace->jobs.items[index];
    if (job->never_started)
        return job->unfinished ? FSIM_NEVER : trace_queued_until(trace, index);
    if (start || job->start == TIME_UNKNOWN)
        return job->start;
    return job->unfinished ? FSIM_NEVER : job->start + job->duration;
}

static fsim_time opening(const struct release *release, int awaited)
{
    if (release->unknown || !awaited)
        return TIME_UNKNOWN;
    return release->fired < awaited ? FSIM_NEVER : awaited == 1 ? release->first : release->last;
}

static void fire(struct release *release, fsim_time time, fsim_time delay)
{
    release->unknown |= time == TIME_UNKNOWN;
    if (release->unknown)
        return;
    time = fsim_after(time, delay);
    release->first = release->fired ? time_min(release->first, time) : time;
    release->last = release->fired ? time_max(release->last, time) : time;
    release->fired++;
}

/* By job: when its dependency was met, by the others' recorded times. A joint comes after all
 * those that lead to it. */
static fsim_time *recorded_releases(struct arena *arena, const struct trace *trace,
                                    const struct links *links)
{
    const struct link_node *nodes = links->nodes.items;
    struct release *releases = NEW_ARRAY(arena, struct release, links->nodes.count);
    for (size_t i = 0; i < links->nodes.count; i++)
        for (const struct link *link = nodes[i].links; link; link = link->next)
            fire(&releases[link->to],
                 i < trace->jobs.count ? recorded_instant(trace, i, link->at_start)
                                       : opening(&releases[i], nodes[i].awaited),
                 link->delay);
    fsim_time *times = NEW_ARRAY(arena, fsim_time, trace->jobs.count);
    for (size_t i = 0; i < trace->jobs.count; i++)
        times[i] = opening(&releases[i], nodes[i].awaited);
    return times;
}

/* Of those of its tasks that were recorded to start: their starts or their ends, in order. */
static size_t sorted_instants(const struct trace *trace, const struct job_array *array, bool start,
                              fsim_time *times)
{
    size_t count = 0;
    for (size_t i = 0; i < array->tasks.count; i++)
        if (trace->jobs.items[array->tasks.items[i]].start != TIME_UNKNOWN)
            times[count++] = recorded_instant(trace, array->tasks.items[i], start);
    qsort(times, count, sizeof *times, time_compare);
    return count;
}

static int near_time(const void *key, const void *item)
{
    fsim_time eligible = *(const fsim_time *)key, end = *(const fsim_time *)item;
    return eligible < end ? -1 : eligible - end > LAG;
}

/* Without an `eligible`, all the time for which a job was held would pass for its recorded wait. */
static void supply_eligible(struct job *job, fsim_time release)
{
    if (job->eligible == TIME_UNKNOWN && release > job->submit && release <= job->start)
        job->eligible = release;
}

/* A throttle explains a task that became eligible as another ended, or that never did. */
static void explain_by_throttle(struct arena *arena, struct trace *trace,
                                const struct job_array *array)
{
    fsim_time *ends = NEW_ARRAY(arena, fsim_time, array->tasks.count);
    size_t count = sorted_instants(trace, array, false, ends);
    for (size_t i = (size_t)array->throttle; count && i < array->tasks.count; i++) {
        struct job *task = &trace->jobs.items[array->tasks.items[i]];
        if (i - (size_t)array->throttle < count)
            supply_eligible(task, ends[i - (size_t)array->throttle]);
        task->follows_links |= !was_eligible(trace, array->tasks.items[i]) ||
                               bsearch(&task->eligible, ends, count, sizeof *ends, near_time);
    }
}

/* Takes away the nodes that nothing leads to, until none or only rings and their tails are left. */
static bool check_rings(struct arena *arena, const struct trace *trace, fsim_error *error)
{
    const struct links *links = links_find(arena, trace, LINK_ALL);
    size_t count = links ? links->nodes.count : 0, taken = 0;
    size_t *leading_in = NEW_ARRAY(arena, size_t, count);
    size_t *freed = NEW_ARRAY(arena, size_t, count);
    for (size_t i = 0; i < count; i++)
        for (const struct link *link = links->nodes.items[i].links; link; link = link->next)
            leading_in[link->to]++;
    for (size_t i = 0; i < count; i++)
        if (!leading_in[i])
            freed[taken++] = i;
    for (size_t i = 0; i < taken; i++)
        for (const struct link *link = links->nodes.items[freed[i]].links; link; link = link->next)
            if (!--leading_in[link->to])
                freed[taken++] = link->to;
    if (taken == count)
        return true;
    size_t job = 0;
    while (!leading_in[job])
        job++;
    error_input(error, "the dependencies form a ring, so job '%.100s' could never start",
                trace->jobs.items[job].id);
    error_remedy(error, "mend them, or ignore the column with --map dependency=");
    return error_locate(error, trace->inputs.items[0].path, 0);
}

static void explain(struct arena *arena, struct trace *trace, const struct links *links)
{
    const fsim_time *releases = recorded_releases(arena, trace, links);
    for (size_t i = 0; i < trace->jobs.count; i++) {
        struct job *job = &trace->jobs.items[i];
        supply_eligible(job, releases[i]);
        job->follows_links =
            releases[i] >= job->submit && job_arrival(job) <= fsim_after(releases[i], LAG);
    }
    for (size_t i = 0; i < links->arrays.count; i++)
        if (links->arrays.items[i].throttle)
            explain_by_throttle(arena, trace, &links->arrays.items[i]);
    if (links->unknown.count)
        text_note(trace->arena, &trace->warnings,
                  "an id in a dependency is ignored if it names no job that was submitted by then, "
                  "as for job '%.100s' (%zu in all)",
                  links->unknown.items[0], links->unknown.count);
}

bool links_settle(struct trace *trace, fsim_error *error)
{
    struct arena *scratch = arena_child(trace->arena);
    const struct links *links = links_find(scratch, trace, LINK_IDS | LINK_SINGLETONS);
    bool sound = !links || !links->dependents || check_rings(scratch, trace, error);
    if (links)
        explain(scratch, trace, links);
    arena_destroy(scratch);
    return sound;
}

static bool raise_throttle(struct arena *arena, struct trace *trace, const struct job_array *array)
{
    fsim_time *starts = NEW_ARRAY(arena, fsim_time, array->tasks.count);
    fsim_time *ends = NEW_ARRAY(arena, fsim_time, array->tasks.count);
    size_t count = sorted_instants(trace, array, true, starts);
    sorted_instants(trace, array, false, ends);
    size_t most = (size_t)array->throttle;
    for (size_t started = 0, ended = 0; started < count; started++) {
        while (ended <= started && ends[ended] <= starts[started])
            ended++;
        most = started + 1 - ended > most ? started + 1 - ended : most;
    }
    for (size_t i = 0; i < array->tasks.count; i++)
        trace_set_figure(trace, array->tasks.items[i], FIGURE_ARRAY_THROTTLE, (double)most);
    return most > (size_t)array->throttle;
}

void links_follow_record(struct trace *trace)
{
    struct arena *scratch = arena_child(trace->arena);
    const struct links *links = links_find(scratch, trace, LINK_IDS | LINK_SINGLETONS);
    const fsim_time *releases = links ? recorded_releases(scratch, trace, links) : NULL;
    size_t dropped = 0, raised = 0;
    for (size_t i = 0; links && i < trace->jobs.count; i++) {
        const struct job *job = &trace->jobs.items[i];
        fsim_time free_by = job->never_started ? job->eligible : job->start;
        if (free_by != TIME_UNKNOWN && was_eligible(trace, i) &&
            free_by + FSIM_SECOND < releases[i]) {
            trace_set_text(trace, i, TEXT_DEPENDENCY, "");
            dropped++;
        }
    }
    for (size_t i = 0; links && i < links->arrays.count; i++)
        if (links->arrays.items[i].throttle)
            raised += raise_throttle(scratch, trace, &links->arrays.items[i]);
    if (dropped || raised)
        text_note(trace->arena, &trace->assumptions,
                  "Where jobs started sooner than their submit lines allow, the record counts. "
                  "Dependencies that were dropped: %zu; throttles that were raised: %zu.",
                  dropped, raised);
    arena_destroy(scratch);
}
