/* What a node's labels say of its GPUs. */
#ifndef TRACES_CLUSTER_GPU_LABELS_H
#define TRACES_CLUSTER_GPU_LABELS_H

#include "base/json.h"

struct product {
    const char *name;    /* as the label has it, without its slices or its sharing; or "" */
    double memory_gb;    /* of a whole one, or NAN */
    const char *profile; /* of the slices that it offers as nvidia.com/gpu, or "" */
};

struct product product_of_node(struct arena *arena, const cJSON *labels);

/* A label's value if it is a number from 1 to a million, else NAN. */
double label_count(const cJSON *labels, const char *name);

#endif
