/* The components of a heterogeneous job first start together, or not at all. Each waits in its own
 * place in line, and nothing is held for one that would fit. */
#ifndef ENGINE_JOB_HETJOB_H
#define ENGINE_JOB_HETJOB_H

#include "engine/job/jobs.h"

struct hetjob {
    size_t size, arrived;
    VECTOR(struct job_record *) waiting;
    struct placement *placements; /* by member */
    const char *refusal;          /* why none of them can start */
};

void hetjobs_init(struct jobs *jobs);

/* For a job that has just arrived, whether or not it has joined the queue. */
void hetjobs_arrive(struct jobs *jobs, struct job_record *job, size_t index);

/* A member has ended without starting, and the others cannot start without it. */
void hetjobs_leave(struct jobs *jobs, struct job_record *job);

/* Once all have arrived: starts every member, if all can start now. */
bool hetjobs_start(struct jobs *jobs, struct hetjob *hetjob);

/* Whether each waiting job is a component whose fellow is still held, or stands behind one in a
 * strict queue. */
bool hetjobs_are_deadlocked(const struct jobs *jobs);

/* When nothing more will happen: ends components whose fellow is still held. False if none is. */
bool hetjobs_give_up(struct jobs *jobs);

#endif
