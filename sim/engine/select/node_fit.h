/* Whether one node has room for one need, and on which of its GPUs. */
#ifndef ENGINE_SELECT_NODE_FIT_H
#define ENGINE_SELECT_NODE_FIT_H

#include "engine/resource/availability.h"

bool fit_part(const struct view *view, int node, const struct need *need);

static inline bool fit_node(const struct view *view, int node, const struct need *need)
{
    const struct room *room = &view->rooms[node];
    if (room->closed || (need->cpus && room->cpus < need->cpus) ||
        (need->memory && room->memory < need->memory))
        return false;
    return need->part ? fit_part(view, node, need) : !need->whole || room->whole >= need->whole;
}

/* How many GPUs, up to `most`, the node can take with the CPUs and memory of `unit` for each. */
int fit_units(const struct view *view, int node, const struct need *unit, int most);

/* Whether a share fits on that split GPU, or with FSIM_FRESH_DEVICE on a whole one. */
bool fit_share(const struct view *view, int node, int device, fsim_gpus share);

/* Writes the pieces for a need that fits: one, or one for each slice. A share or slice goes on the
 * fullest GPU that has room, and a slice at its highest legal start. */
void fit_pieces(const struct view *view, int node, const struct need *need, struct piece *pieces);

#endif
