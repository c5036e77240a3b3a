/* Reservations that hold whole nodes, as Slurm's do: for each stretch of time, the nodes taken. */
#ifndef ENGINE_PLANNER_NODE_TIMELINE_H
#define ENGINE_PLANNER_NODE_TIMELINE_H

#include "engine/planner/reservation.h"

struct plan;

struct node_timeline {
    VECTOR(struct slot {
        fsim_time from; /* until the next slot's */
        size_t words;   /* where its nodes are in `words` */
    })
    slots;
    VECTOR(uint64_t) words;
    uint64_t drawn_after; /* the reservations' count of removals */
};

/* For a reservation that has just been added. */
void node_timeline_add(struct plan *plan, const struct job_reservation *reservation);

/* Bars the nodes that are reserved at some time in the span. */
void node_timeline_bar(struct plan *plan, fsim_span span);

#endif
