/* A job's life outside its stretches: arriving, joining the queue, and ending. */
#ifndef ENGINE_JOB_LIFECYCLE_H
#define ENGINE_JOB_LIFECYCLE_H

#include "engine/job/job.h"

void life_arrive(struct replay *replay, size_t index);

/* To the back of the queue. */
void life_return(struct replay *replay, struct task *task);

/* To its old place. A job that could not start even on the empty cluster ends instead. */
void life_enqueue(struct replay *replay, struct task *task);

/* Asks the modules anew what a waiting job is. */
void life_reshape(struct replay *replay, struct task *task);

/* Takes a waiting job out of the queue. */
void life_withdraw(struct replay *replay, struct task *task);

/* Ends a waiting job unserved. */
void life_abandon(struct replay *replay, struct task *task, const char *cause);

void life_end(struct replay *replay, struct task *task, enum ending ending, const char *cause);

#endif
