/* A node tells how many MIG slices it has, and not how they lie on its GPUs. */
#ifndef TRACES_CLUSTER_MIG_LAYOUT_H
#define TRACES_CLUSTER_MIG_LAYOUT_H

#include "cluster/models.h"

/* GPUs that are carved alike; with no profiles, whole ones. */
struct carving {
    int gpus;
    text_list profiles;
};

typedef VECTOR(struct carving) carving_list;

/* So many slices of each of a model's profiles. */
struct mix {
    int counts[MOST_PROFILES];
};

struct carved {
    carving_list carvings;
    int gpus;
    bool is_full; /* no GPU has room for another slice of these kinds */
};

/* Layouts that hold exactly `slices` on the fewest GPUs, all alike if they can be. They take
 * `stated_gpus` instead if the slices can be dealt evenly to that many. */
struct carved carve(struct arena *arena, const fsim_model *model, struct mix slices,
                    int stated_gpus);

#endif
