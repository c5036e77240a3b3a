/* A workload's way from pending to admitted and back, with the time that each step takes. */
#ifndef POLICIES_KUEUE_STAGES_H
#define POLICIES_KUEUE_STAGES_H

#include "policies/kueue/assign.h"

/* Has FSIM_TIMER sent at that time, with no job. */
void stages_wake(struct kueue *kueue, fsim_time at);

/* Has the tree's parked workloads tried again, soon. */
void stages_retry(struct kueue *kueue, struct tree *tree);

void stages_admit(struct kueue *kueue, struct workload *workload,
                  const struct assignment *assignment);

/* False if it is on its way out already. */
bool stages_preempt(struct kueue *kueue, struct workload *victim);

/* Follows a job of some queue through the engine's events. */
void stages_follow(struct kueue *kueue, fsim_event event, const fsim_job *job);

/* Gives back the quota that is due, and begins the retries that are. */
void stages_catch_up(struct kueue *kueue);

#endif
