/* How a stretch begins: the grant of its room, and its start. */
#ifndef ENGINE_JOB_START_H
#define ENGINE_JOB_START_H

#include "engine/job/jobs.h"

/* Starts a waiting job on a placement that the plan found for now. */
void job_start(struct jobs *jobs, struct job_record *job, const struct placement *placement);

/* The steps of that, which a claim takes at different times. `adopt` changes the placement of a
 * job that has been granted its option; `occupy` takes the room and starts it, once it has left
 * the queue. */
void job_grant(struct jobs *jobs, struct job_record *job, const struct placement *placement);
void job_adopt(struct jobs *jobs, struct job_record *job, const struct placement *placement);
void job_occupy(struct jobs *jobs, struct job_record *job);

/* The GPUs of a JOB_STARTING job are ready. */
void job_begin_reconfigured(struct jobs *jobs, struct job_record *job);

/* Counts a JOB_STARTING job into the fleet, or with a `step` of -1 out of it. */
void job_count_starting(struct jobs *jobs, const struct job_record *job, int step);

void job_outlive_estimate(struct jobs *jobs, struct job_record *job);

/* See `rent` in policy.h. */
fsim_time job_rent(struct jobs *jobs, struct job_record *job, fsim_time longest);

#endif
