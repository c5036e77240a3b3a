/* The ways in which a stretch ends. */
#ifndef ENGINE_JOB_STOP_H
#define ENGINE_JOB_STOP_H

#include "engine/job/jobs.h"

void stopping_finish(struct jobs *jobs, struct task *task);
void stopping_evict(struct jobs *jobs, struct task *task);
void stopping_fail(struct jobs *jobs, struct task *task); /* running, or TASK_STARTING */
void stopping_release(struct jobs *jobs, struct task *task);

#endif
