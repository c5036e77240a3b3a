/* One scheduling cycle: scanning the queue in order, and starting, claiming or reserving. */
#ifndef ENGINE_SCHED_CYCLE_H
#define ENGINE_SCHED_CYCLE_H

#include "engine/sched/queue_scan.h"

void cycle_init(struct scheduler *sched, struct jobs *jobs);
void cycle_run(struct scheduler *sched);

#endif
