/* The ways in which a stretch ends. */
#ifndef ENGINE_JOB_STOP_H
#define ENGINE_JOB_STOP_H

#include "engine/job/jobs.h"

void job_finish(struct jobs *jobs, struct job_record *job);
void job_evict(struct jobs *jobs, struct job_record *job);
void job_fail(struct jobs *jobs, struct job_record *job); /* running, or JOB_STARTING */
void job_release(struct jobs *jobs, struct job_record *job);

#endif
