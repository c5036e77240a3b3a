/* Kubernetes' names for GPUs, and its way of writing amounts. */
#ifndef TRACES_FORMATS_KUBE_RESOURCES_H
#define TRACES_FORMATS_KUBE_RESOURCES_H

#include "base/json.h"

enum { ONE_FOR_EACH_DIE = -1 };

struct gpu_resource {
    bool is_gpu;
    bool is_shared;   /* one of an unstated number of time slices */
    char profile[24]; /* "1g.10gb", or "" for a whole GPU */
    int partitions;   /* of which it is one, as in amd.com/dpx_nps2; else 0 */
};

/* As Kubernetes spells it (nvidia.com/mig-1g.10gb), or a metric does (nvidia_com_mig_1g_10gb). */
struct gpu_resource gpu_resource_named(const char *name);

/* The partitions of one GPU in an AMD mode such as cpx_nps4; 0 if it is no mode. */
int partitions_in_mode(const char *mode);

/* 8, "8", "7500m", "512Gi", "2k". NAN if it is absent; false if it is no amount, or negative. */
bool quantity_read(const cJSON *item, double *amount, fsim_error *error);

#endif
