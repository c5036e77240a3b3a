/* Tries to schedule one job: it starts, claims or is blocked. If it does not fit, the scan skips
 * the jobs with the same request and no shorter a limit. */
#ifndef ENGINE_SCHED_TRY_JOB_H
#define ENGINE_SCHED_TRY_JOB_H

#include "engine/sched/queue_scan.h"

void try_job(struct scheduler *sched, struct job_record *job);

/* True if the reservations so far leave no room for even the shortest job of the group. */
bool try_to_rule_out(struct scheduler *sched, struct request_group *group);

#endif
