/* What is free when. Each node has a timeline of its free amounts, from which spans take their
 * share. It knows nothing of jobs or policies, and a span may take more than is free. */
#ifndef ENGINE_PLANNER_PLANNER_H
#define ENGINE_PLANNER_PLANNER_H

#include "base/bitmap.h"
#include "fleetsim/types.h"

struct amounts {
    int64_t gpus, cpus, memory;
};

/* The least that a node has free over an interval. */
struct least_free {
    struct amounts amounts;
    /* The first edges of spans after the interval's start, and from its end on; or FSIM_NEVER.
     * A later interval that has passed neither meets the same spans. */
    fsim_time next_edge, next_edge_beyond;
};

/* `each` on `count` of the nodes, for `length`. An amount of 0 always fits. */
struct demand {
    struct bitmap nodes;
    int count;
    struct amounts each;
    fsim_time length;
    fsim_time horizon; /* what is taken from here on is not heeded ahead of its time */
};

/* The capacities are by node. */
struct planner *planner_create(struct arena *arena, const struct amounts *capacities, int nodes);

/* Spans include their start, which may be INT64_MIN, and not their end. One is removed with the
 * arguments that added it. */
void planner_add(struct planner *planner, int node, fsim_span span, struct amounts amounts);
void planner_remove(struct planner *planner, int node, fsim_span span, struct amounts amounts);

/* An empty interval stands for the instant of its start. */
struct least_free planner_least(const struct planner *planner, int node, fsim_span interval);

/* The first time from `from` on at which the demand can start, or FSIM_NEVER. */
fsim_time planner_earliest(struct planner *planner, const struct demand *demand, fsim_time from);

/* The same for one piece of it, on that node. */
fsim_time planner_earliest_on(const struct planner *planner, int node, const struct demand *demand,
                              fsim_time from);

static inline struct amounts amounts_min(struct amounts a, struct amounts b)
{
    return (struct amounts){a.gpus < b.gpus ? a.gpus : b.gpus, a.cpus < b.cpus ? a.cpus : b.cpus,
                            a.memory < b.memory ? a.memory : b.memory};
}

static inline bool amounts_fit(struct amounts wanted, struct amounts free)
{
    return (free.gpus >= wanted.gpus || !wanted.gpus) &&
           (free.cpus >= wanted.cpus || !wanted.cpus) &&
           (free.memory >= wanted.memory || !wanted.memory);
}

#endif
