/* Reservations: amounts on nodes, held for a job from one time to another. */
#ifndef ENGINE_PLANNER_RESERVATION_H
#define ENGINE_PLANNER_RESERVATION_H

#include "engine/select/select.h"

/* When a job with no limit is planned to give its room back: after every real time, and yet early
 * enough that reservations can follow it. */
#define SOMEDAY (INT64_C(1) << 61)

struct held {
    struct piece piece;
    struct leftover left; /* a node's room shrinks only where a hold begins, so this bounds it */
    struct hold *hold;
    struct held *next_on_node;
    bool applied; /* to a sweep's view, ahead of its time */
};

struct hold {
    struct task *task;
    fsim_time from, to;    /* `to` is FSIM_NEVER for a job with no limit */
    uint64_t confirmed_in; /* a pass */
    VECTOR(struct held) parts;
};

typedef VECTOR(struct hold *) hold_list;

struct holds {
    struct arena *arena;
    hold_list by_start, by_end, spare;
    struct held **on_node; /* but for those of whole nodes, which the chart has */
    bool whole_nodes;
    uint64_t removals;
};

void holds_init(struct holds *holds, struct arena *arena, int nodes);

/* For a placement that the plan has found. */
struct hold *holds_add(struct holds *holds, struct task *task, const struct placement *placement,
                       fsim_span span);
void holds_remove(struct holds *holds, struct hold *hold);
void holds_clear(struct holds *holds);

/* Tells the holds that begin in `span` that a piece is in use throughout; with a `step` of -1,
 * that it no longer is. */
void holds_cover(struct holds *holds, const struct piece *piece, fsim_span span, int step);

/* The latest start of a hold before `time`, or TIME_UNKNOWN. */
fsim_time holds_last_start_before(const struct holds *holds, fsim_time time);

/* All that the node has free in the view. */
void leftover_of(const struct view *view, int node, struct leftover *left);

/* A share or slice joins a GPU, or with a `step` of -1 leaves it. Where the users are not counted,
 * the GPU is taken to stay split. */
void leftover_use_device(struct leftover *left, int device, int step);

/* When the hold's room is planned to be free again. */
static inline fsim_time hold_end(const struct hold *hold)
{
    return hold->to == FSIM_NEVER ? time_max(SOMEDAY, hold->from + 1) : hold->to;
}

#endif
