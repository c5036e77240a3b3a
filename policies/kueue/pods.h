/* The order in which kube-scheduler tries the pods of admitted workloads.
 *
 * It tries all that are pending whenever a pod ends. Each failure doubles a pod's backoff, and
 * those whose backoff ends sooner go first. So on a busy cluster the newest pods get a free node.
 */
#ifndef POLICIES_KUEUE_PODS_H
#define POLICIES_KUEUE_PODS_H

#include "policies/kueue/state.h"

/* Its pods begin to wait, at the back; or wait no more, if they did. */
void pods_add(struct kueue *kueue, struct workload *workload);
void pods_remove(struct kueue *kueue, struct workload *workload);

/* At FSIM_TIMER, once a pod has ended. */
void pods_reorder(struct kueue *kueue);

#endif
