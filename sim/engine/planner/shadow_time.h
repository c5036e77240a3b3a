/* The cluster as it will stand once running jobs have reached their planned ends.
 *
 * A shadow view is such a view, kept up from cycle to cycle. The time that a plan asks about moves
 * little between cycles, so few jobs have to be released or taken back. */
#ifndef ENGINE_PLANNER_SHADOW_TIME_H
#define ENGINE_PLANNER_SHADOW_TIME_H

#include "engine/select/select.h"

struct plan;

enum { MAX_STAGES = 64 };

struct shadow_view {
    struct view *view;
    struct treap_node *next; /* the first planned end that it has not released, or NULL */
    fsim_time released;      /* it has released all up to this */
};

struct shadow {
    struct shadow_view futures[MAX_STAGES];
    uint64_t in_use; /* bit n: prospects[n] has a view */

    /* The last answer of shadow_earliest, until a node that could take a piece of it changes. */
    struct placement answer;
    bool answer_stands;

    /* Slurm releases jobs in groups, each reaching twice as far as the last. */
    struct stage {
        fsim_time time;
        int future;
    } stages[MAX_STAGES];
    int stage_count; /* 0 when they must be worked out anew */
    uint64_t staged_in;
};

/* After a job has joined the planned ends, and before it leaves them. */
void shadow_add(struct shadow *shadow, struct job_record *job);
void shadow_remove(struct shadow *shadow, struct job_record *job);

/* For an outage whose end is not known. */
void shadow_close_node(struct shadow *shadow, int node, int step);
void shadow_drain_pool(struct shadow *shadow, struct piece units, int step);

/* The first planned end after `time`, or FSIM_NEVER. A job that is overdue ends at the next tick.
 */
fsim_time shadow_next_end(const struct plan *plan, fsim_time time);

/* Without the jobs that are planned to end by `time`. */
struct view *shadow_view_at(struct plan *plan, fsim_time time);

/* Now, or a later time until which the running jobs alone keep the option out. */
fsim_time shadow_too_soon(struct plan *plan, struct option *option);

/* The same as a search sees it, with jobs released in groups if the cycle says so. `next` becomes
 * the next time at which more is free, or FSIM_NEVER. */
const struct view *shadow_for_search(struct plan *plan, fsim_time time, fsim_time *next);

/* With no reservation, whether shadow_earliest can answer: nothing is booked, the option does
 * not fit now, and more room never takes a legal placement from it, as emptying a carved GPU may.
 */
bool shadow_suffices(struct plan *plan, const struct job_record *job, struct option *option);

/* The earliest placement up to `latest`, into `plan->candidate`. */
bool shadow_earliest(struct plan *plan, const struct job_record *job, struct option *option,
                     fsim_time latest);

#endif
