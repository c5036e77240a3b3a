/* A job's constraint against the nodes' features, in the language of sbatch --constraint. */
#ifndef CLUSTER_CONSTRAINT_H
#define CLUSTER_CONSTRAINT_H

#include "cluster/cluster.h"

/* A bit for each of a cluster's nodes, in the words of base/bitmap.h. */
typedef const uint64_t *node_mask;
typedef VECTOR(node_mask) node_mask_list;

struct feature_index {
    struct arena *arena;
    size_t words;
    struct names *names;
    uint64_t *nodes; /* a mask for each name, one after another */
};

/* A resized cluster still knows the features of the nodes that it has lost. */
struct feature_index features_index(struct arena *arena, const struct cluster *cluster);

struct constraint_match {
    node_mask nodes;        /* that it allows; NULL for all */
    node_mask_list choices; /* of a matching OR: the job must lie within one of these */
    const char *unknown;    /* a feature that no node has, and that was left out; or NULL */
    bool is_loosened;       /* it allows placements that Slurm would not */
    bool is_malformed;      /* and so allows all */
};

/* For a job on that many nodes, since a count that covers them all is a plain feature. */
struct constraint_match constraint_match(const struct feature_index *features, const char *text,
                                         int job_nodes);

#endif
