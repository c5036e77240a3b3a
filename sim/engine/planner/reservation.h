/* Reservations: amounts on nodes, held for a job from one time to another. */
#ifndef ENGINE_PLANNER_RESERVATION_H
#define ENGINE_PLANNER_RESERVATION_H

#include "engine/planner/planner.h"
#include "engine/select/select.h"

/* When a job with no limit is planned to give its room back: after every real time, and yet early
 * enough that reservations can follow it. */
#define SOMEDAY (INT64_C(1) << 61)

struct held {
    struct piece piece;
    struct hold *hold;
    struct held *next_on_node;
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
    /* These two leave out reservations of whole nodes, which the chart has. */
    struct held **on_node;
    struct planner *planner; /* NULL until plan_load_planner */
    VECTOR(struct tentative {
        struct piece piece;
        fsim_time end;
    })
    tentative; /* see holds_cover */
    bool whole_nodes;
    uint64_t removals;
};

void holds_init(struct holds *holds, struct arena *arena, int nodes);

/* For a placement that the plan has found. */
struct hold *holds_add(struct holds *holds, struct task *task, const struct placement *placement,
                       fsim_span span);
void holds_remove(struct holds *holds, struct hold *hold);
void holds_clear(struct holds *holds);

/* Enters the reservations in the planner, now and from now on. */
void holds_attach(struct holds *holds, struct planner *planner);

/* Counts a piece that is tried out from now on, as a heterogeneous job's components are, against
 * what the reservations leave. All are taken back together, each with a `step` of -1. */
void holds_cover(struct holds *holds, const struct piece *piece, fsim_span span, int step);

/* The latest start of a hold before `time`, or TIME_UNKNOWN. */
fsim_time holds_last_start_before(const struct holds *holds, fsim_time time);

/* The first end of one after `time`, or FSIM_NEVER. */
fsim_time holds_first_end_after(const struct holds *holds, fsim_time time);

/* The planner counts whole GPUs only: a share or slice of a named GPU takes none. */
static inline struct amounts piece_amounts(const struct piece *piece)
{
    return (struct amounts){piece_whole(piece), piece->cpus, piece->memory};
}

static inline struct amounts need_amounts(const struct need *need)
{
    return (struct amounts){need->part ? 0 : need->whole, need->cpus, need->memory};
}

/* When the hold's room is planned to be free again. */
static inline fsim_time hold_end(const struct hold *hold)
{
    return hold->to == FSIM_NEVER ? time_max(SOMEDAY, hold->from + 1) : hold->to;
}

#endif
