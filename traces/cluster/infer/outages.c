#include "traces/cluster/infer/outages.h"

#include "traces/period.h"

static bool has_long_waits(const struct trace *trace)
{
    for (size_t i = 0; i < trace->jobs.count; i++)
        if (trace->jobs.items[i].start >= job_arrival(&trace->jobs.items[i]) + SHORTEST_OUTAGE)
            return true;
    return false;
}

outage_list outages_find(struct arena *arena, const struct trace *trace,
                         const struct cluster *cluster)
{
    outage_list found = {0};
    if (!has_long_waits(trace) || !room_is_recorded(trace))
        return found;
    struct arena *scratch = arena_child(arena);
    const struct room_record *record = room_record_create(scratch, trace, cluster);
    fsim_span period = trace_period(scratch, trace);
    find_downtime(arena, record, period, &found);
    for (size_t i = 0; i < found.count; i++)
        found.items[i].inferred = true;
    arena_destroy(scratch);
    return found;
}
