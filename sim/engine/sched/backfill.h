/* What becomes of a job that cannot start.
 *
 * A reservation only ever stops a start. So it is put off until a later job would start and
 * run into it. In most passes most are never made. */
#ifndef ENGINE_SCHED_BACKFILL_H
#define ENGINE_SCHED_BACKFILL_H

#include "engine/sched/queue_scan.h"

/* Stops its partition, passes it over, or owes it a reservation. */
void backfill_block(struct walk *walk, struct task *task, option_mask options);

void backfill_pay_all(struct walk *walk);

/* Whether the job can start now and delay no reservation; if so, where, in `replay->chosen`. */
bool backfill_allows_start(struct walk *walk, struct task *task, option_mask options);

/* Whether the job's reservation from an earlier pass stands as it is. */
bool backfill_keeps(struct walk *walk, struct task *task);

/* For a job that cannot start. If its kept reservation has come and it has room, it needs longer
 * than was planned, and later jobs lose theirs. Else they could put each other off for ever. */
bool backfill_overrules(struct walk *walk, const struct task *task, option_mask options);

/* At the end of a pass. */
void backfill_close(struct walk *walk);

#endif
