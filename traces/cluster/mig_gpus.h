/* The GPUs behind a node's MIG slices: their model, their number and their layouts. */
#ifndef TRACES_CLUSTER_MIG_GPUS_H
#define TRACES_CLUSTER_MIG_GPUS_H

#include "traces/cluster/mig_layout.h"
#include "traces/cluster/not_modelled.h"

/* On one node. More devices of a model that AMD partitions are partitions. */
enum { MOST_PARTITIONABLE_GPUS = 8 };

/* So many GPUs, or MIG slices, under one name. */
struct stock {
    const char *type; /* "" if it has none */
    int count;
};

typedef VECTOR(struct stock) stock_list;

/* What is known of the node. */
struct sliced_node {
    const char *name;
    stock_list slices;
    const char *product; /* what it calls the GPUs that are carved, or "" */
    double memory_gb;    /* of one of them, or NAN */
    const char *hints;   /* weaker words, such as the names of its other GPUs */
    int stated_gpus;     /* how many are carved, or 0 */
    int whole_gpus;
};

struct sliced_gpus {
    const fsim_model *model;
    struct carved carved;
};

/* False, with an error that has yet to be placed, where the number of GPUs cannot be known. */
bool sliced_gpus_find(struct arena *arena, const struct catalogue *catalogue,
                      const struct sliced_node *node, struct omissions *omissions,
                      struct sliced_gpus *found, fsim_error *error);

#endif
