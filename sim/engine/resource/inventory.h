/* One replay's hardware: the cluster's nodes as the modules left them, and the sets of nodes that
 * jobs may use. */
#ifndef ENGINE_RESOURCE_INVENTORY_H
#define ENGINE_RESOURCE_INVENTORY_H

#include "base/bitmap.h"
#include "cluster/cluster.h"

struct node_group {
    int number;
    struct bitmap nodes;
    int count;
    int largest; /* the most whole GPUs on one of them */
    int64_t most_cpus, most_memory;
};

/* A list of sets. Nodes that are in the same sets share one, which so stays in the cache. */
struct membership {
    int set;
    struct membership *rest;   /* NULL ends the list, and `set` then means nothing */
    struct membership *longer; /* the latest list to be made from this one */
};

/* All that a start or a stop reads of a node, in half a cache line. */
struct site_node {
    size_t first_device;
    struct membership *sets;
    const fsim_layout *mig;
    int gpus;
    int spare_carved; /* GPUs that were carved on demand and stand empty */
};

struct site {
    struct arena *arena;
    const struct cluster *cluster;
    VECTOR(fsim_node) nodes;
    VECTOR(fsim_model) models;
    bool carves_on_demand;
    fsim_time reconfigure;

    /* From site_finish on. */
    int node_count, level_count;
    size_t device_count;
    fsim_gpus gpus;
    bool bounds_cpus; /* some node states its CPUs or memory */
    struct site_node *extras;
    /* Nodes that end a word, or whose innermost domain is not the next node's. */
    uint64_t *ends_of_runs;
    int *domain_of; /* by node and then level */
    struct node_range {
        int first, last, count;
    } * domain_range;
    struct bitmap has_spare_carved;
    struct names *set_names;
    VECTOR(struct node_group *) sets;
};

void site_init(struct site *site, struct arena *arena, const struct cluster *cluster);

/* Ends the changes to the nodes. */
void site_finish(struct site *site);

/* The one set with exactly these nodes. A new one has the highest number. */
const struct node_group *site_set(struct site *site, const uint64_t *words);

bool site_node_serves(const fsim_node *node, const char *partition);

static inline int site_domain(const struct site *site, int node, int level)
{
    return site->domain_of[node * site->level_count + level];
}

int64_t site_cpus(const fsim_node *node);
int64_t site_memory(const fsim_node *node);

#endif
