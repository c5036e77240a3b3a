/* Which job a scan visits next. It passes over all that provably can neither start, claim nor
 * reserve, a group at a time. */
#ifndef ENGINE_SCHED_CANDIDATES_H
#define ENGINE_SCHED_CANDIDATES_H

#include "engine/sched/queue_scan.h"

/* Before each of the calls below. */
void candidates_refresh(struct scheduler *sched);

/* A group with a job that may yet start or claim, in this scan or the next of the cycle; or NULL.
 */
struct request_group *candidates_hopeful(struct scheduler *sched);

/* NULL if none is left. */
struct job_record *candidates_next(struct scheduler *sched);

/* False if no eviction can help the group's jobs, as things stand. */
bool candidates_may_claim(struct scheduler *sched, struct request_group *group);

/* The group's longer jobs could neither start nor reserve, so they need no visit. */
void candidates_pass_over(struct scheduler *sched, struct request_group *group, fsim_time longest);

/* Before a start, which ends that. The jobs that were passed over count as tested: false if the
 * job in hand is then beyond bf_max_job_test. */
bool candidates_recount(struct scheduler *sched);

#endif
