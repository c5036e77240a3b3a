/* Under FSIM_GATHERS, a job of several nodes takes them one by one. It goes on waiting in its class
 * meanwhile, and the room that it has so far is missing from the open view. */
#ifndef ENGINE_SCHED_GATHER_H
#define ENGINE_SCHED_GATHER_H

#include "engine/sched/queue_scan.h"

/* The first job before `next` that can take a node takes all that it can, and starts if it then has
 * them all. False if there is none. */
bool gather_before(struct scheduler *sched, struct job_record *next);

/* The same for every job, once the scans of a round are over. */
void gather_rest(struct scheduler *sched);

/* Before a cycle: takes back the nodes that can no longer serve their jobs. */
void gather_review(struct scheduler *sched);

#endif
