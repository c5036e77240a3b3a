/* Choosing victims. Evictions are tried in the open view and undone, and nobody is given notice
 * unless the claimant then fits. job/claim.h holds the room while they leave. */
#ifndef ENGINE_PREEMPT_PREEMPT_H
#define ENGINE_PREEMPT_PREEMPT_H

#include "engine/planner/plan.h"
#include "engine/preempt/bound.h"
#include "engine/preempt/dry_run.h"

struct preemption {
    struct arena *arena;
    struct view *open;
    struct clock *clock;
    struct modules *modules;
    struct selector *selector;
    struct plan *plan;

    struct trial *trial; /* the eviction that is being tried, or NULL */
    struct dry_run dry_run;
    struct preemptible preemptible;
    struct placement placement; /* the last that was found */
};

void preempt_init(struct preemption *preemption, struct plan *plan, struct modules *modules);

/* Asks the modules for victims, for a job that does not fit, and gives those notice. NULL if the job
 * would not fit anyway. `until` is the job's least planned end, and becomes the latest for which the
 * advance reservations were consulted. */
const struct placement *preempt_make_room(struct preemption *preemption, struct task *task, option_mask options, bool owed, fsim_time *until);

/* On the room that has just been made, once its victims have left. */
fsim_time preempt_planned_end(struct preemption *preemption, const struct task *claimant);

/* Where a claimant could start now, with its victims still running; or NULL. */
const struct placement *preempt_room_without_victims(struct preemption *preemption, struct task *task);

static inline bool claims_may_take(const struct task *task)
{
    return task->state == TASK_RUNNING && !task->claimant && task->job.preemptible &&
           task->job.job_class != FSIM_SERVING;
}

/* During preempt_make_room. True once the claimant fits. */
bool claims_take(struct preemption *preemption, struct task *victim, fsim_time delay);

/* During preempt_make_room; it does nothing unless that trial has taken the victim. */
void claims_keep_out(struct preemption *preemption, struct task *victim, fsim_time length);

/* The task is a victim no more: it is leaving, or is let off. */
void claims_forget_victim(struct preemption *preemption, struct task *victim);

#endif
