/* The components of a heterogeneous job first start together, or not at all. Each waits in its own
 * place in line, and nothing is held for one that would fit. */
#ifndef ENGINE_JOB_HETJOB_H
#define ENGINE_JOB_HETJOB_H

#include "engine/select/select.h"

struct walk;

struct hetjob {
    size_t size, arrived;
    VECTOR(struct task *) waiting;
    struct placement *placements; /* by member */
    const char *refusal;          /* why none of them can start */
};

void hetjobs_init(struct replay *replay);

/* For a job that has just arrived, whether or not it has joined the queue. */
void hetjobs_arrive(struct replay *replay, struct task *task, size_t index);

/* A member has ended without starting, and the others cannot start without it. */
void hetjobs_leave(struct replay *replay, struct task *task);

/* Starts every member, if all can start now. */
bool hetjobs_start(struct walk *walk, struct hetjob *hetjob);

/* Whether each waiting job is a component whose fellow is still held. */
bool hetjobs_are_deadlocked(const struct replay *replay);

/* When nothing more will happen: ends components whose fellow is still held. False if none is. */
bool hetjobs_give_up(struct replay *replay);

#endif
