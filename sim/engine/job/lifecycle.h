/* A job's life outside its stretches: arriving, joining the queue, and ending. */
#ifndef ENGINE_JOB_LIFECYCLE_H
#define ENGINE_JOB_LIFECYCLE_H

#include "engine/job/jobs.h"

struct place_in_line {
    fsim_time arrival;
    uint64_t sequence;
};

/* At the back, with room for its copies. */
static inline struct place_in_line job_take_place(struct jobs *jobs)
{
    struct place_in_line place = {jobs->clock->now, jobs->queue->next_sequence};
    jobs->queue->next_sequence += jobs->workload->partition_lists.longest;
    return place;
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

/* Both take a waiting job out of the queue; the second with its copies. */
void job_leave_queue(struct jobs *jobs, struct job_record *job);
void job_withdraw(struct jobs *jobs, struct job_record *job);

/* Ends a waiting job unserved, unless it waits in another partition too. */
void job_abandon(struct jobs *jobs, struct job_record *job, const char *cause);

void job_end(struct jobs *jobs, struct job_record *job, enum ending ending, const char *cause);

#endif
