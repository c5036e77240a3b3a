/* What is known ahead: planned outages and advance reservations. No job starts where its planned
 * length would run into one that it may not use. */
#ifndef ENGINE_PLANNER_ADVANCE_RESERVATION_H
#define ENGINE_PLANNER_ADVANCE_RESERVATION_H

#include "engine/select/select.h"

struct plan;

struct advance_reservation {
    struct bitmap nodes;
    fsim_span span;
    const struct reservation *reservation; /* NULL for an outage */
    bool *teams, *users;                   /* who may use it */
    fsim_time used_at;
};

struct advance_reservations {
    VECTOR(struct advance_reservation) all; /* by start */
    size_t past;                            /* so many of the first are over */
    struct names *entitlements;
    bool *entitled;
    uint64_t *others; /* room for a set of nodes */
};

void advance_init(struct plan *plan, const fsim_census *census);

/* Equal for jobs that may use the same reservations. */
int advance_entitlement(struct plan *plan, const fsim_job *job);

/* Bars the nodes that the job may not use at some time in the span. */
void advance_bar(struct plan *plan, const fsim_job *job, fsim_span span);

/* select_place for that span, on the job's own reservation if it can. It lifts every bar. */
bool advance_place(struct plan *plan, const struct view *view, const struct job_record *job,
                   struct option *option, fsim_span span);

/* The first end after `time`, or FSIM_NEVER; and the last start before it, or TIME_UNKNOWN. */
fsim_time advance_next_opening(const struct plan *plan, fsim_time time);
fsim_time advance_last_closing(const struct plan *plan, fsim_time time);

/* The planned outages that are under way there. In a view of the future, bars stand in for them. */
int advance_outages_on(const struct plan *plan, int node);

/* For reservations that lapse when they stand unused. */
void advance_note_stop(struct plan *plan, const struct job_record *job);
void advance_review(struct plan *plan, size_t index);

#endif
