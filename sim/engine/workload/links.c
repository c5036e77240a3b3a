#include "engine/workload/links.h"

#include "traces/attempts.h"
#include "traces/transform/work.h"

static void add_link(struct arena *arena, struct links *links, size_t job, size_t successor,
                     fsim_time delay)
{
    struct link *link = NEW(arena, struct link);
    *link = (struct link){successor, delay, links->from[job]};
    links->from[job] = link;
    links->awaited[successor]++;
    links->count++;
}

/* For which an attempt was recorded as held after the one before it: in Slurm, two minutes. */
static fsim_time recorded_pause(const struct trace *trace, size_t job, size_t successor)
{
    if (trace->jobs.items[job].start == TIME_UNKNOWN)
        return 0;
    return time_max(job_arrival(&trace->jobs.items[successor]) - work_recorded_end(trace, job), 0);
}

const struct links *links_find(struct arena *arena, const struct trace *trace)
{
    const size_t *previous = attempts_previous(arena, trace);
    if (!previous)
        return NULL;
    struct links *links = NEW(arena, struct links);
    links->from = NEW_ARRAY(arena, const struct link *, trace->jobs.count);
    links->awaited = NEW_ARRAY(arena, int, trace->jobs.count);
    for (size_t i = 0; i < trace->jobs.count; i++)
        if (previous[i] != NO_ATTEMPT)
            add_link(arena, links, previous[i], i, recorded_pause(trace, previous[i], i));
    return links->count ? links : NULL;
}
