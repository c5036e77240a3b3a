/* Hardware that a module adds to one replay's cluster. */
#ifndef ENGINE_WORKLOAD_ADD_NODES_H
#define ENGINE_WORKLOAD_ADD_NODES_H

#include "engine/workload/workload.h"

/* The workload on the larger cluster, in which the new nodes come last. */
const struct workload *add_nodes_apply(struct arena *arena, const struct workload *workload,
                                       const fsim_purchase *purchase, fsim_error *error);

#endif
