/* Which job a walk visits next. It passes over all that provably can neither start, claim nor
 * reserve, a track at a time. */
#ifndef ENGINE_SCHED_CANDIDATES_H
#define ENGINE_SCHED_CANDIDATES_H

#include "engine/sched/queue_scan.h"

/* Before each of the calls below. */
void candidates_refresh(struct scheduler *sched);

/* Whether some job may yet start or claim, in this walk or the next of the pass. */
bool candidates_have_hope(struct scheduler *sched);

/* NULL if none is left. */
struct task *candidates_next(struct scheduler *sched);

/* False if no eviction can help the track's jobs, as things stand. */
bool candidates_may_claim(struct scheduler *sched, struct track *track);

#endif
