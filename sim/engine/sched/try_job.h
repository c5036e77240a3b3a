/* A job's turn in a walk: it starts, claims or is blocked, and its failure speaks for its like. */
#ifndef ENGINE_SCHED_TRY_JOB_H
#define ENGINE_SCHED_TRY_JOB_H

#include "engine/sched/queue_scan.h"

void try_job(struct walk *walk, struct task *task);

#endif
