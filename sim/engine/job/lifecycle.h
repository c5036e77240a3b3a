/* A job's life outside its stretches: arriving, joining the queue, and ending. */
#ifndef ENGINE_JOB_LIFECYCLE_H
#define ENGINE_JOB_LIFECYCLE_H

#include "engine/job/jobs.h"

void lifecycle_arrive(struct jobs *jobs, size_t index);

/* To the back of the queue. */
void lifecycle_return(struct jobs *jobs, struct task *task);

/* To its old place. A job that could not start even on the empty cluster ends instead. */
void lifecycle_enqueue(struct jobs *jobs, struct task *task);

/* Asks the modules anew what a waiting job is. */
void lifecycle_reshape(struct jobs *jobs, struct task *task);

/* Takes a waiting job out of the queue. */
void lifecycle_withdraw(struct jobs *jobs, struct task *task);

/* Ends a waiting job unserved. */
void lifecycle_abandon(struct jobs *jobs, struct task *task, const char *cause);

void lifecycle_end(struct jobs *jobs, struct task *task, enum ending ending, const char *cause);

#endif
