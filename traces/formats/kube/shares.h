/* Pods on AMD's partitions or NVIDIA's time slices, whose devices are shares of a GPU. */
#ifndef TRACES_FORMATS_KUBE_SHARES_H
#define TRACES_FORMATS_KUBE_SHARES_H

#include "traces/formats/kube/pods.h"
#include "traces/reader.h"

/* Turns their requests into GPUs, by the resource's name or by their nodes in the cluster file. */
bool pods_find_shares(struct pods *pods, const struct reading *reading, fsim_error *error);

#endif
