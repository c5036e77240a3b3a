/* What is installed, and what is free: the site, and the views of it that are kept in step. */
#ifndef ENGINE_RESOURCE_RESOURCES_H
#define ENGINE_RESOURCE_RESOURCES_H

#include "engine/resource/fragmentation.h"
#include "engine/resource/gpu_index.h"

struct resources {
    struct site site;
    struct view *real;  /* what is free */
    struct view *open;  /* that, less what claims hold; the same view where nobody evicts */
    struct view *empty; /* the whole cluster */
    VECTOR(struct view *) views; /* those, and the ones that other parts have added */
    struct devices devices;
    struct fragmentation fragmentation;
    int drained; /* of a pool's units */
};

struct resource_terms {
    const struct mix *mix; /* against which GPUs count as stranded */
    bool has_claims;
    bool reshapes;      /* a module may turn a job into a share or a slice */
    bool names_devices; /* even where no GPU is split */
};

/* Once the site is finished. */
void resources_init(struct resources *resources, struct resource_terms terms);

/* Of the empty cluster. */
struct view *resources_add_view(struct resources *resources);

/* The site's set of those nodes, counted in every view. */
const struct node_group *resources_node_set(struct resources *resources, struct bitmap nodes);

/* Readies the views for shares and slices. False on a pool, whose units cannot be shared. */
bool resources_can_split(struct resources *resources);

/* Gives a job its pieces, and names their GPUs. The result is the time at which those are ready. */
fsim_time resources_take(struct resources *resources, const piece_list *pieces,
                         struct gpu_grant *grant, fsim_time now);
void resources_give(struct resources *resources, const piece_list *pieces,
                    const struct gpu_grant *grant);

/* Takes units out of a pool, or with a `step` of -1 puts them back. Its free room is negative for
 * as long as jobs still hold them. */
void resources_drain_pool(struct resources *resources, struct piece units, int step);

/* As view_close_node. Gives whether the node has gone down or come up by that. */
bool resources_close_node(struct resources *resources, int node, int step);

#endif
