/* A cluster with more or fewer nodes of one group. */
#ifndef STUDY_CAPACITY_RESIZE_H
#define STUDY_CAPACITY_RESIZE_H

#include "cluster/cluster.h"

struct elastic_group {
    const struct cluster *cluster;
    node_set nodes;
    const char *names;     /* as a host list */
    int size, least, most; /* in nodes, or in the units of a pool */
    bool is_spread;        /* its kinds of node take turns in `nodes` */
};

/* `text` is a host list, a GPU model or a partition. NULL picks the kind of node that holds the
 * most GPUs. */
bool resize_choose_group(struct arena *arena, const struct cluster *cluster, const char *text,
                         struct elastic_group *group, fsim_error *error);

/* A group of one kind that serves only some partitions takes in the like nodes of all others. */
void resize_widen_group(struct arena *arena, struct elastic_group *group);

/* Orders the group so that its kinds of node shrink and grow in proportion. */
void resize_spread_group(struct arena *arena, struct elastic_group *group);

/* The group loses its last nodes, or gains copies of its nodes, from the first on, in domains of
 * their own. Teams' floors and limits scale with the GPUs, rounded down. */
const struct cluster *resize_cluster(struct arena *arena, const struct elastic_group *group,
                                     int size, fsim_error *error);

/* The same, with the floors and limits of another size. Floors beyond its GPUs are for a stack
 * that adds the nodes for them. */
const struct cluster *resize_with_floors_of(struct arena *arena, const struct elastic_group *group,
                                            int size, int floors_size, fsim_error *error);

/* How far apart the sizes of a search lie. */
int resize_usual_step(const struct elastic_group *group);

/* From --price; NAN if that was not given. */
bool resize_read_price(const settings *given, double *price_per_hour, fsim_error *error);

/* What the group's GPUs cost a year at that size, at `price_per_hour` each, or with NAN at their
 * models' prices. NAN if one has none. */
double resize_yearly_cost(const struct elastic_group *group, int size, double price_per_hour);

#endif
