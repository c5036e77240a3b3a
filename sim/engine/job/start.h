/* How a stretch begins: the grant of its room, and its start. */
#ifndef ENGINE_JOB_START_H
#define ENGINE_JOB_START_H

#include "engine/job/jobs.h"

/* Starts a waiting job on a placement that the plan found for now. */
void running_start(struct jobs *jobs, struct task *task, const struct placement *placement);

/* The steps of that, which a claim takes at different times. `adopt` changes the placement of a
 * job that has been granted its option; `occupy` takes the room and starts it, once it has left
 * the queue. */
void running_grant(struct jobs *jobs, struct task *task, const struct placement *placement);
void running_adopt(struct jobs *jobs, struct task *task, const struct placement *placement);
void running_occupy(struct jobs *jobs, struct task *task);

/* The GPUs of a TASK_STARTING job are ready. */
void running_begin_reconfigured(struct jobs *jobs, struct task *task);

/* Counts a TASK_STARTING job into the fleet, or with a `step` of -1 out of it. */
void running_count_starting(struct jobs *jobs, const struct task *task, int step);

void running_outlive_estimate(struct jobs *jobs, struct task *task);

/* See `rent` in policy.h. */
fsim_time running_rent(struct jobs *jobs, struct task *task, fsim_time longest);

#endif
