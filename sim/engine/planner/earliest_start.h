/* The search for the first time at which the placer takes a job, and delays no reservation. */
#ifndef ENGINE_PLANNER_EARLIEST_START_H
#define ENGINE_PLANNER_EARLIEST_START_H

#include "engine/planner/reservation.h"

struct plan;

/* The earliest placement from now to `latest`, into `plan->candidate`. */
bool earliest_start(struct plan *plan, const struct job_record *job, struct option *option,
                    fsim_time length, fsim_time latest);

/* Beside reservations of amounts: false if that placement cannot begin before `time`. */
bool earliest_may_precede(struct plan *plan, const struct job_record *job, struct option *option,
                          fsim_time length, fsim_time time);

/* The first time after now at which a running job, or a reservation of any kind, is to end. */
fsim_time earliest_next_opening(struct plan *plan);

#endif
