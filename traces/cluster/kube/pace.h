/* How long the steps of a site's control plane take, from the times in its Workloads and Pods. */
#ifndef TRACES_CLUSTER_KUBE_PACE_H
#define TRACES_CLUSTER_KUBE_PACE_H

#include "traces/cluster/kube/history.h"

/* Named as the parameters of the module kueue. TIME_UNKNOWN where too few objects tell. */
struct control_pace {
    fsim_time lag, startup, delay, turn;
};

struct control_pace pace_measure(const struct history *history);

#endif
