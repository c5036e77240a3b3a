/* Which job a scan visits next. It passes over all that provably can neither start, claim nor
 * reserve, a group at a time. */
#ifndef ENGINE_SCHED_CANDIDATES_H
#define ENGINE_SCHED_CANDIDATES_H

#include "engine/sched/queue_scan.h"

/* Before each of the calls below. */
void candidates_refresh(struct scheduler *sched);

/* Whether some job may yet start or claim, in this scan or the next of the cycle. */
bool candidates_remain(struct scheduler *sched);

/* NULL if none is left. */
struct job_record *candidates_next(struct scheduler *sched);

/* False if no eviction can help the group's jobs, as things stand. */
bool candidates_may_claim(struct scheduler *sched, struct request_group *group);

#endif
