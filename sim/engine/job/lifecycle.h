/* A job's life outside its stretches: arriving, joining the queue, and ending. */
#ifndef ENGINE_JOB_LIFECYCLE_H
#define ENGINE_JOB_LIFECYCLE_H

#include "engine/job/jobs.h"

void job_arrive(struct jobs *jobs, size_t index);

/* To the back of the queue. */
void job_return(struct jobs *jobs, struct job_record *job);

/* To its old place. A job that could not start even on the empty cluster ends instead. */
void job_enqueue(struct jobs *jobs, struct job_record *job);

/* Asks the modules anew what a waiting job is. */
void job_reshape(struct jobs *jobs, struct job_record *job);

/* Takes a waiting job out of the queue. */
void job_withdraw(struct jobs *jobs, struct job_record *job);

/* Ends a waiting job unserved. */
void job_abandon(struct jobs *jobs, struct job_record *job, const char *cause);

void job_end(struct jobs *jobs, struct job_record *job, enum ending ending, const char *cause);

#endif
