/* Reservations: amounts on nodes, held for a job from one time to another. */
#ifndef ENGINE_PLANNER_RESERVATION_H
#define ENGINE_PLANNER_RESERVATION_H

#include "engine/planner/planner.h"
#include "engine/select/select.h"

/* When a job with no limit is planned to give its room back: after every real time, and yet early
 * enough that reservations can follow it. */
#define SOMEDAY (INT64_C(1) << 61)

struct reserved_piece {
    struct piece piece;
    struct job_reservation *reservation;
    struct reserved_piece *next_on_node;
};

struct job_reservation {
    struct job_record *job;
    fsim_time from, to;    /* `to` is FSIM_NEVER for a job with no limit */
    uint64_t confirmed_in; /* a round */
    VECTOR(struct reserved_piece) parts;
};

typedef VECTOR(struct job_reservation *) reservation_list;

struct reservations {
    struct arena *arena;
    reservation_list by_start, by_end, spare;
    /* These two leave out reservations of whole nodes, which the node timeline has. */
    struct reserved_piece **on_node;
    struct planner *planner; /* NULL until plan_load_planner */
    VECTOR(struct tentative {
        struct piece piece;
        fsim_time end;
    })
    tentative; /* see reservations_cover */
    bool whole_nodes;
    uint64_t removals;
};

void reservations_init(struct reservations *reservations, struct arena *arena, int nodes);

/* For a placement that the plan has found. */
struct job_reservation *reservations_add(struct reservations *reservations, struct job_record *job,
                                         const struct placement *placement, fsim_span span);
void reservations_remove(struct reservations *reservations, struct job_reservation *reservation);
void reservations_clear(struct reservations *reservations);

/* Enters the reservations in the planner, now and from now on. */
void reservations_attach(struct reservations *reservations, struct planner *planner);

/* Counts a piece that is tried out from now on, as a heterogeneous job's components are, against
 * what the reservations leave. All are taken back together, each with a `step` of -1. */
void reservations_cover(struct reservations *reservations, const struct piece *piece,
                        fsim_span span, int step);

/* The latest start of a reservation before `time`, or TIME_UNKNOWN. */
fsim_time reservations_last_start_before(const struct reservations *reservations, fsim_time time);

/* The first end after `time` by which so many nodes may have come back; or FSIM_NEVER. */
fsim_time reservations_free_nodes_after(const struct reservations *reservations, fsim_time time,
                                        int nodes);

/* The planner counts whole GPUs only: a share or slice of a named GPU takes none. */
static inline struct amounts amounts_without(struct amounts free, const struct piece *piece)
{
    return (struct amounts){free.gpus - piece_whole(piece), free.cpus - piece->cpus,
                            free.memory - piece->memory};
}

static inline struct amounts piece_amounts(const struct piece *piece)
{
    return (struct amounts){piece_whole(piece), piece->cpus, piece->memory};
}

static inline struct amounts need_amounts(const struct need *need)
{
    return (struct amounts){need->part ? 0 : need->whole, need->cpus, need->memory};
}

/* When the reservation's room is planned to be free again. */
static inline fsim_time reservation_end(const struct job_reservation *reservation)
{
    return reservation->to == FSIM_NEVER ? time_max(SOMEDAY, reservation->from + 1)
                                         : reservation->to;
}

#endif
