/* The ways in which a stretch ends. */
#ifndef ENGINE_JOB_STOP_H
#define ENGINE_JOB_STOP_H

#include "engine/job/job.h"

void stopping_finish(struct replay *replay, struct task *task);
void stopping_evict(struct replay *replay, struct task *task);
void stopping_fail(struct replay *replay, struct task *task); /* running, or TASK_STARTING */
void stopping_release(struct replay *replay, struct task *task);

#endif
