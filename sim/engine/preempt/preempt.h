/* Choosing victims. Evictions are tried in the open view and undone, and nobody is given notice
 * unless the claimant then fits. job/claim.h holds the room while they leave. */
#ifndef ENGINE_PREEMPT_PREEMPT_H
#define ENGINE_PREEMPT_PREEMPT_H

#include "engine/planner/plan.h"
#include "engine/preempt/bound.h"
#include "engine/preempt/freed.h"

struct preemption {
    struct arena *arena;
    struct view *open;
    struct clock *clock;
    struct modules *modules;
    struct selector *selector;
    struct plan *plan;

    struct dry_run *dry_run; /* the eviction that is being tried, or NULL */
    struct freed_room freed;
    struct preemptible preemptible;
    struct placement placement; /* the last that was found */
};

void preempt_init(struct preemption *preemption, struct plan *plan, struct modules *modules);

/* Asks the modules for victims, for a job that does not fit, and gives those notice. NULL if the
 * job would not fit anyway. `until` is the job's least planned end, and becomes the latest for
 * which the advance reservations were consulted. */
const struct placement *preempt_make_room(struct preemption *preemption, struct job_record *job,
                                          option_mask options, bool owed, fsim_time *until);

/* On the room that has just been made, once its victims have left. */
fsim_time preempt_planned_end(struct preemption *preemption, const struct job_record *claimant);

/* Where a claimant could start now, with its victims still running; or NULL. */
const struct placement *preempt_room_without_victims(struct preemption *preemption,
                                                     struct job_record *job);

/* The option by which a waiting job would be placed in the trial; or NULL. */
const struct option *preempt_try(struct preemption *preemption, const struct job_record *job,
                                 option_mask options, const fsim_trial *trial);

static inline bool preempt_may_take(const struct job_record *job)
{
    return job->state == JOB_RUNNING && !job->claimant && job->info.preemptible &&
           job->info.job_class != FSIM_SERVING;
}

/* During preempt_make_room. True once the claimant fits. */
bool preempt_take(struct preemption *preemption, struct job_record *victim, fsim_time delay);

/* During preempt_make_room; it does nothing unless that dry run has taken the victim. */
void preempt_keep_out(struct preemption *preemption, struct job_record *victim, fsim_time length);

/* The job is a victim no more: it is leaving, or is let off. */
void preempt_forget_victim(struct preemption *preemption, struct job_record *victim);

#endif
