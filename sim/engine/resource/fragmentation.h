/* The fleet's stranded GPUs, kept up as nodes change. */
#ifndef ENGINE_RESOURCE_FRAGMENTATION_H
#define ENGINE_RESOURCE_FRAGMENTATION_H

#include "engine/resource/availability.h"
#include "engine/resource/stranded.h"

struct fragmentation {
    const struct view *view;
    const struct mix *mix;
    double total, *on_node; /* as stranded_on gives them */
    double *by_whole; /* where a node's count of free GPUs decides: the figure plus one, or 0 */
    double unit;
};

void fragmentation_init(struct fragmentation *fragmentation, const struct view *view,
                        const struct mix *mix);

/* After the view has changed on that node. */
void fragmentation_update(struct fragmentation *fragmentation, int node);

static inline double fragmentation_gpus(const struct fragmentation *fragmentation)
{
    return fragmentation->total > 0 ? fragmentation->total * fragmentation->unit : 0;
}

#endif
