/* Pods on AMD's partitions, or on NVIDIA's MIG or time slices, whose devices are shares of a GPU.
 */
#ifndef TRACES_FORMATS_KUBE_SHARES_H
#define TRACES_FORMATS_KUBE_SHARES_H

#include "traces/formats/kube/pods.h"

/* Turns their requests into GPUs, by the resource's name or by their nodes in the cluster file. */
bool pods_find_shares(struct pods *pods, fsim_error *error);

#endif
