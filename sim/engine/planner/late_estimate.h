/* Slurm's estimate of a job's start, up to release 24.11. It releases running jobs in groups, and
 * closes a group only after a job on one of the nodes that the waiting job may choose from. If the
 * group's last job is elsewhere, the estimate moves on to the next that is not, however far off.
 * So constraints and other reservations put a reservation off, and more is backfilled before it. */
#ifndef ENGINE_PLANNER_LATE_ESTIMATE_H
#define ENGINE_PLANNER_LATE_ESTIMATE_H

#include "engine/select/select.h"

struct plan;

/* Of a later placement that this round's search has found. None is put off for good. */
fsim_time late_estimate(struct plan *plan, const struct job_record *job,
                        const struct placement *placement);

/* Whether no reservation would stand in its way, if it began at `late`. */
bool late_nodes_are_free(struct plan *plan, const struct job_record *job,
                         const struct placement *placement, fsim_time late);

#endif
