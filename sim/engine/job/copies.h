/* A job of several partitions waits in each, as in Slurm: itself in the first that could run it,
 * and a copy in every other. Modules are asked about the copies, but hear only of the job. */
#ifndef ENGINE_JOB_COPIES_H
#define ENGINE_JOB_COPIES_H

#include "engine/job/jobs.h"

static inline bool job_waits_elsewhere_too(const struct job_record *job)
{
    return job->original || job->next_copy;
}

/* For the job's partition at that place in its list. It must join the queue, or be discarded. */
struct job_record *copy_create(struct jobs *jobs, struct job_record *job, size_t place);
void copy_discard(struct jobs *jobs, struct job_record *copy);

/* Takes a waiting job's copies out of the queue. */
void copies_withdraw(struct jobs *jobs, struct job_record *job);

/* Room has been found for a job or a copy. Gives the job, which then waits in that partition alone.
 */
struct job_record *copies_choose(struct jobs *jobs, struct job_record *chosen);

/* The job goes on waiting in its other partitions. */
void copies_give_up_partition(struct jobs *jobs, struct job_record *hopeless);

#endif
