#include "study/validate/overtaking.h"

#include <stdlib.h>

struct stay {
    int64_t queue;
    fsim_time arrival, start;
};

/* Jobs of one instant go by their starts, so that none of them overtakes another. */
static int compare_stays(const void *left, const void *right)
{
    const struct stay *a = left;
    const struct stay *b = right;
    if (a->queue != b->queue)
        return a->queue < b->queue ? -1 : 1;
    if (a->arrival != b->arrival)
        return a->arrival < b->arrival ? -1 : 1;
    return (a->start > b->start) - (a->start < b->start);
}

double overtaken_share(struct arena *arena, const struct trace *trace, bool by_team)
{
    struct stay *stays = NEW_ARRAY(arena, struct stay, trace->jobs.count);
    size_t count = 0;
    for (const struct job *job = trace->jobs.items; job < trace->jobs.items + trace->jobs.count;
         job++)
        if (job->start != TIME_UNKNOWN)
            stays[count++] =
                (struct stay){(int64_t)job->partition << 32 | (by_team ? job->team : 0),
                              job_arrival(job), job->start};
    qsort(stays, count, sizeof *stays, compare_stays);
    double waited = 0;
    double overtaken = 0;
    fsim_time soonest = FSIM_NEVER;
    for (size_t i = count; i--;) {
        if (i + 1 < count && stays[i].queue != stays[i + 1].queue)
            soonest = FSIM_NEVER;
        waited += stays[i].start > stays[i].arrival;
        overtaken += stays[i].start > soonest;
        soonest = time_min(soonest, stays[i].start);
    }
    return waited > 0 ? overtaken / waited : 0;
}
