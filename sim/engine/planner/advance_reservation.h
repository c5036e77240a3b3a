/* What is known ahead: planned outages and advance reservations. No job starts where its planned
 * length would run into one that it may not use. The nodes that a strict scan withholds are barred
 * along with them. */
#ifndef ENGINE_PLANNER_ADVANCE_RESERVATION_H
#define ENGINE_PLANNER_ADVANCE_RESERVATION_H

#include "engine/select/select.h"

struct plan;

struct advance_reservation {
    struct bitmap nodes;
    fsim_span span;
    const struct reservation *reservation; /* NULL for an outage */
    bool *teams, *users;                   /* its owners */
    bool is_awaited;                       /* some job may run nowhere else */
    fsim_time used_at;
};

struct advance_reservations {
    VECTOR(struct advance_reservation) all; /* by start */
    size_t past;                            /* so many of the first are over */
    struct names *entitlements;
    bool *entitled;
    uint64_t *others; /* room for a set of nodes */

    bool withholds;
    uint64_t *withheld, **of_partition; /* each is made when it is first needed */
};

void advance_init(struct plan *plan, const fsim_census *census);

/* Equal for jobs that may use the same reservations. */
int advance_entitlement(struct plan *plan, const fsim_job *job);

/* Bars the nodes that the job may not use at some time in the span. */
void advance_bar(struct plan *plan, const fsim_job *job, fsim_span span);

/* select_place for that span, on the job's own reservation if it can. It lifts every bar. */
bool advance_place(struct plan *plan, const struct view *view, const struct job_record *job,
                   struct option *option, fsim_span span);

/* Bars these nodes to every job, for as long as `withholds` stays set. */
void advance_withhold(struct plan *plan, const uint64_t *nodes);
void advance_withhold_partition(struct plan *plan, int partition);

/* The first time after `time` at which one ends, or begins for jobs that await it; or FSIM_NEVER.
 * And the last start before `time`, or TIME_UNKNOWN. */
fsim_time advance_next_opening(const struct plan *plan, fsim_time time);
fsim_time advance_last_closing(const struct plan *plan, fsim_time time);

/* The planned outages that are under way there. In a view of the future, bars stand in for them. */
int advance_outages_on(const struct plan *plan, int node);

/* For reservations that lapse when they stand unused. */
void advance_note_stop(struct plan *plan, const struct job_record *job);
void advance_review(struct plan *plan, size_t index);

#endif
