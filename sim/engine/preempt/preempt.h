/* Evictions. A claim commits the victims and the hold on the claimant's room together, so that
 * nobody retakes the room while the victims leave. */
#ifndef ENGINE_PREEMPT_PREEMPT_H
#define ENGINE_PREEMPT_PREEMPT_H

#include "engine/job/request.h"

struct view;

/* Asks the modules for victims, for a job that does not fit. False, with nobody evicted, if the
 * job would not fit anyway. `until` is the job's least planned end, and becomes the latest for
 * which the calendar was consulted. */
bool claims_try(struct replay *replay, struct task *task, option_mask options, bool owed,
                fsim_time *until);

static inline bool claims_may_take(const struct task *task)
{
    return task->state == TASK_RUNNING && !task->claimant && task->job.preemptible &&
           task->job.job_class != FSIM_SERVING;
}

/* During claims_try. True once the claimant fits. */
bool claims_take(struct replay *replay, struct task *victim, fsim_time delay);

/* During claims_try; it does nothing unless that trial has taken the victim. */
void claims_keep_out(struct replay *replay, struct task *victim, fsim_time length);

/* Lets its victims off, and puts the claimant back in line. */
void claims_cancel(struct replay *replay, struct task *task);

/* Starts each claimant whose victims have left, or that fits without them. */
void claims_settle(struct replay *replay);

/* The task is a victim no more: it is leaving, or is let off. */
void claims_forget_victim(struct replay *replay, struct task *victim);

/* A GPU that a victim shares takes no newcomer, or it might never come free. */
void claims_close_devices(struct view *view, const struct task *victim, int step);

#endif
