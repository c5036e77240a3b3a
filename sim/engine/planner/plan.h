/* What the scheduler expects of the future: when the jobs that hold room will give it back, and
 * what is reserved. It rests on limits and estimates, never on true durations. */
#ifndef ENGINE_PLANNER_PLAN_H
#define ENGINE_PLANNER_PLAN_H

#include "engine/clock.h"
#include "engine/planner/advance_reservation.h"
#include "engine/planner/node_jobs.h"
#include "engine/planner/node_timeline.h"
#include "engine/planner/shadow_time.h"

struct plan {
    struct arena *arena;
    struct resources *resources;
    const struct site *site;
    struct view *open;
    struct clock *clock;
    struct selector *selector;

    struct advance_reservations advance;
    node_job_list *node_jobs; /* by node, or NULL */
    uint64_t round; /* counts the times that planning has begun: once or twice in a cycle, and again
                       after a claim */
    struct placement candidate, best; /* of plan_find */
    bool kept_up;                     /* only a stack that can reserve needs the planned ends */
    struct treap ends;                /* of jobs, by `in_plan` */
    VECTOR(struct job_record *)
    unfiled; /* not among those yet: most jobs end before a plan needs them */
    struct reservations reservations;
    fsim_pass terms; /* of the cycle in progress */
    struct window *window;
    struct node_timeline timeline;
    struct shadow shadow;
    fsim_time not_before; /* while a search of whole nodes is resumed; else TIME_UNKNOWN */
    fsim_time furthest;   /* the end of the longest length that plan_find last tried from now */
    /* Of the first placement that it gave up for lasting into a reservation; a spread of 0 if none.
     */
    struct overreach {
        double spread;
        fsim_time delay;
    } overreach;
    fsim_time wake_at;
    /* If nothing else changes, the searches of the last walk that planned would give the same
     * answers at any time before this. */
    fsim_time steady_until;
};

void plan_init(struct plan *plan, struct resources *resources, struct clock *clock,
               struct selector *selector, const struct modules *modules);

/* How long a stretch is planned to take, with its work slowed by that factor. */
fsim_time plan_length(const struct job_record *job, fsim_time limit, double slowdown);

void plan_add_end(struct plan *plan, struct job_record *job, fsim_time end);
void plan_remove_end(struct plan *plan, struct job_record *job);

/* Before `ends` or a shadow view is read. */
void plan_file_ends(struct plan *plan);

/* The planner, with every filed job and reservation in it from now on. One reservation at a time
 * needs none, so EASY backfill does not pay for it. */
struct planner *plan_load_planner(struct plan *plan);

/* What an empty node has free. */
struct amounts plan_capacity(const struct plan *plan, int node);

/* See resources_drain_pool. No plan knows when the units come back. */
void plan_drain_pool(struct plan *plan, int units, int step);

/* The reservations were made on the old end, so this drops them. */
void plan_move_end(struct plan *plan, struct job_record *job, fsim_time end, bool closes_devices);

/* Takes a job's room from a view of the future, or with a `step` of -1 gives it back. */
void plan_imagine(struct view *view, const struct job_record *job, int step);

/* The best of the earliest placements from now to `latest`, or NULL. It lasts until the next call.
 */
struct placement *plan_find(struct plan *plan, const struct job_record *job, option_mask options,
                            fsim_time latest);

/* False only if the job's reservation would begin at `time` or later, and so would be the same
 * after the start of a job that ends by then. */
bool plan_may_start_before(struct plan *plan, const struct job_record *job, option_mask options,
                           fsim_time time);

/* Reserves what plan_find found. */
struct job_reservation *plan_reserve(struct plan *plan, struct job_record *job,
                                     const struct placement *placement);

/* The latest start before `time` of a reservation or an advance reservation, or TIME_UNKNOWN. */
fsim_time plan_last_obstacle(const struct plan *plan, fsim_time time);

static inline fsim_time round_down(fsim_time time, fsim_time step)
{
    return time - (time % step + step) % step;
}

#endif
