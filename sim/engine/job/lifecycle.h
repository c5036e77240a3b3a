/* A job's life outside its stretches: arriving, joining the queue, and ending. */
#ifndef ENGINE_JOB_LIFECYCLE_H
#define ENGINE_JOB_LIFECYCLE_H

#include "engine/job/jobs.h"

struct place_in_line {
    fsim_time arrival;
    uint64_t sequence;
};

/* At the back. */
static inline struct place_in_line job_take_place(struct jobs *jobs)
{
    return (struct place_in_line){jobs->clock->now, jobs->queue->next_sequence++};
}

/* It must then arrive, or end. */
struct job_record *job_create(struct jobs *jobs, size_t index);

void job_arrive(struct jobs *jobs, struct job_record *job, struct place_in_line place);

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
