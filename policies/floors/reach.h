/* Where the floors lie. A floor is a count of GPUs, but only those that its team's jobs may use,
 * by partition and model, can meet it. */
#ifndef POLICIES_FLOORS_REACH_H
#define POLICIES_FLOORS_REACH_H

#include "policies/floors/accounts.h"

struct reach;

/* In `setup`. */
struct reach *reach_survey(const fsim_host *host);

/* By pool: the GPUs that no job may use, and that no floor lies on. */
const fsim_gpus *reach_barred(const struct reach *reach);

/* Whether the jobs of only one floor may use the partition's nodes, while others run elsewhere.
 * Nothing is lent or withheld there. */
bool reach_is_walled(const struct reach *reach, int partition);
bool reach_is_all_walled(const struct reach *reach);

/* Whether the jobs of only one floor are in the partition, and it has nodes that are theirs alone.
 */
bool reach_is_private(const struct reach *reach, int partition);

/* Counts the GPUs that a job is granted, or with a `sign` of -1 gives back, after `accounts` has.
 * Returns whether that could change reach_crowds_out for another team's asks, up to `largest`. */
bool reach_charge(struct reach *reach, const struct accounts *accounts, const fsim_job *job,
                  int sign, fsim_gpus largest);

/* Whether a borrower would leave too few GPUs for the withheld floors of teams that have no other
 * nodes to go to. `empty` says that the accounts are those of the empty cluster. */
bool reach_crowds_out(const struct reach *reach, const struct accounts *accounts, bool empty,
                      const fsim_job *job, const fsim_ask *ask);

#endif
