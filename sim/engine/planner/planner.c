/* A timeline is a sorted array of steps. The first is at INT64_MIN and the last at FSIM_NEVER, so
 * no scan runs off either end. Every other step is an edge of at least one span. */
#include "engine/planner/planner.h"

#include "base/number.h"

#include <string.h>

struct step {
    fsim_time from; /* until the next step's */
    struct amounts free;
    int edges; /* spans that start or end here */
};

typedef VECTOR(struct step) timeline;

struct planner {
    struct arena *arena;
    int node_count;
    timeline *timelines;
    VECTOR(fsim_time) soonest; /* scratch for planner_earliest */
};

struct planner *planner_create(struct arena *arena, const struct amounts *capacities, int nodes)
{
    struct planner *planner = NEW(arena, struct planner);
    *planner = (struct planner){arena, nodes, NEW_ARRAY(arena, timeline, nodes)};
    for (int node = 0; node < nodes; node++) {
        PUSH(arena, planner->timelines[node], (struct step){INT64_MIN, capacities[node], 1});
        PUSH(arena, planner->timelines[node], (struct step){FSIM_NEVER, capacities[node], 1});
    }
    return planner;
}

/* The last step that begins by `time`, but for the one at FSIM_NEVER. */
static struct step *step_at(const timeline *steps, fsim_time time)
{
    struct step *step = steps->items;
    for (size_t count = steps->count - 1; count > 1; count -= count / 2) {
        struct step *middle = step + count / 2;
        step = middle->from <= time ? middle : step;
    }
    return step;
}

/* Gives the step that begins at `time`. The array must have room for one more. */
static struct step *add_edge(timeline *steps, fsim_time time)
{
    struct step *step = step_at(steps, time) + (time == FSIM_NEVER);
    if (step->from != time) {
        memmove(step + 1, step, (size_t)(steps->items + steps->count++ - step) * sizeof *step);
        step++;
        step->from = time;
        step->edges = 0;
    }
    step->edges++;
    return step;
}

static void remove_edge(timeline *steps, struct step *step)
{
    if (!--step->edges)
        memmove(step, step + 1, (size_t)(steps->items + --steps->count - step) * sizeof *step);
}

/* Gives the step at `end`. */
static struct step *add_until(struct step *step, fsim_time end, struct amounts amounts, int sign)
{
    for (; step->from < end; step++) {
        step->free.gpus += sign * amounts.gpus;
        step->free.cpus += sign * amounts.cpus;
        step->free.memory += sign * amounts.memory;
    }
    return step;
}

void planner_add(struct planner *planner, int node, fsim_span span, struct amounts amounts)
{
    timeline *steps = &planner->timelines[node];
    RESERVE(planner->arena, *steps, steps->count + 2);
    add_edge(steps, span.to);
    add_until(add_edge(steps, span.from), span.to, amounts, -1);
}

void planner_remove(struct planner *planner, int node, fsim_span span, struct amounts amounts)
{
    timeline *steps = &planner->timelines[node];
    struct step *first = step_at(steps, span.from);
    remove_edge(steps, add_until(first, span.to, amounts, 1));
    remove_edge(steps, first);
}

struct least_free planner_least(const struct planner *planner, int node, fsim_span interval)
{
    const struct step *step = step_at(&planner->timelines[node], interval.from);
    struct least_free least = {step->free, step[1].from};
    while ((++step)->from < interval.to)
        least.amounts = amounts_min(least.amounts, step->free);
    least.next_edge_beyond = step->from;
    return least;
}

/* For a demand that has INT64_MIN in place of 0. */
static bool has_room(const struct step *step, const struct demand *demand)
{
    return step->free.gpus >= demand->each.gpus && step->free.cpus >= demand->each.cpus &&
           step->free.memory >= demand->each.memory;
}

/* The first start from `start` on at which one node has room, or `bound` if none comes before it.
 */
static fsim_time earliest_on(const timeline *steps, const struct demand *demand, fsim_time start,
                             fsim_time bound)
{
    const struct step *step = step_at(steps, start);
    for (; start < bound; start = (++step)->from) {
        if (!has_room(step, demand))
            continue;
        fsim_time end = time_min(fsim_after(start, demand->length), demand->horizon);
        do
            if ((++step)->from >= end)
                return start;
        while (has_room(step, demand));
    }
    return bound;
}

/* The time by which `count` nodes have each had a start, though not perhaps the same one. */
static fsim_time lower_bound(struct planner *planner, const struct demand *demand, fsim_time from)
{
    fsim_time *soonest = planner->soonest.items; /* the best starts so far, sorted */
    int found = 0;
    fsim_time bound = FSIM_NEVER;
    for (int index = 0; index * 64 < planner->node_count && bound > from; index++) {
        EACH_BIT (node, demand->nodes.words[index], index) {
            fsim_time start = earliest_on(&planner->timelines[node], demand, from, bound);
            if (start == bound)
                continue;
            int at = found < demand->count ? found++ : found - 1;
            for (; at && soonest[at - 1] > start; at--)
                soonest[at] = soonest[at - 1];
            soonest[at] = start;
            bound = found == demand->count ? soonest[found - 1] : FSIM_NEVER;
            if (bound == from)
                return from;
        }
    }
    return bound;
}

static struct demand without_zeros(struct demand demand)
{
    demand.each.gpus = demand.each.gpus ? demand.each.gpus : INT64_MIN;
    demand.each.cpus = demand.each.cpus ? demand.each.cpus : INT64_MIN;
    demand.each.memory = demand.each.memory ? demand.each.memory : INT64_MIN;
    return demand;
}

fsim_time planner_earliest_on(const struct planner *planner, int node, const struct demand *demand,
                              fsim_time from)
{
    struct demand plain = without_zeros(*demand);
    return earliest_on(&planner->timelines[node], &plain, from, FSIM_NEVER);
}

fsim_time planner_earliest(struct planner *planner, const struct demand *demand, fsim_time from)
{
    RESERVE(planner->arena, planner->soonest, (size_t)demand->count);
    struct demand plain = without_zeros(*demand);
    for (;;) {
        fsim_time bound = lower_bound(planner, &plain, from);
        if (bound == from || bound == FSIM_NEVER || demand->count == 1)
            return bound;
        from = bound;
    }
}
