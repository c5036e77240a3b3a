/* What becomes of a job that cannot start.
 *
 * A reservation only ever stops a start. So it is deferred until a later job would start and
 * run into it. In most cycles most are never made. */
#ifndef ENGINE_SCHED_BACKFILL_H
#define ENGINE_SCHED_BACKFILL_H

#include "engine/sched/queue_scan.h"

/* Stops its partition, passes it over, or reserves for it, now or later. */
void backfill_block(struct scheduler *sched, struct job_record *job, option_mask options);

/* Makes the deferred reservations, in order, until one begins before `end`. False if none
 * does; those after the last that could have are then still deferred. */
bool backfill_reserve_until(struct scheduler *sched, fsim_time end);
void backfill_reserve_all(struct scheduler *sched);

/* Where the job can start now and delay no reservation, as plan_find gives it; or NULL. */
const struct placement *backfill_find_start(struct scheduler *sched, struct job_record *job,
                                            option_mask options);

/* Whether the job's reservation from an earlier cycle stands as it is. */
bool backfill_keeps(struct scheduler *sched, struct job_record *job);

/* For a job that cannot start. If its kept reservation has come and it has room, it needs longer
 * than was planned, and later jobs lose theirs. Else they could put each other off for ever. */
bool backfill_overrules(struct scheduler *sched, const struct job_record *job, option_mask options);

/* At the end of a cycle. */
void backfill_close(struct scheduler *sched);

#endif
