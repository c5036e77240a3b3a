/* A claim holds a job's room while its victims leave, so that nobody retakes it. */
#ifndef ENGINE_JOB_CLAIM_H
#define ENGINE_JOB_CLAIM_H

#include "engine/job/jobs.h"

/* Has others evicted for a job that does not fit, as preempt_make_room does, and holds the room. */
bool claims_try(struct jobs *jobs, struct job_record *job, option_mask options, bool owed,
                fsim_time *until);

/* Lets its victims off, and puts the claimant back in line. */
void claims_cancel(struct jobs *jobs, struct job_record *job);

/* Starts each claimant whose victims have left, or that fits without them. */
void claims_settle(struct jobs *jobs);

#endif
