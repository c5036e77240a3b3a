/* A node tells how many MIG slices it has, and not how they lie on its GPUs. */
#ifndef TRACES_IMPORT_CARVING_H
#define TRACES_IMPORT_CARVING_H

#include "cluster/models.h"

/* GPUs that are carved alike; with no profiles, whole ones. */
struct carving {
    int gpus;
    text_list profiles;
};

typedef VECTOR(struct carving) carving_list;

/* Appends layouts that hold exactly `slices`, a count for each of the model's profiles. That is one
 * layout for all of `stated_gpus` if there is one, and else it takes few GPUs. */
void carvings_find(struct arena *arena, const fsim_model *model, const int *slices, int stated_gpus,
                   carving_list *carvings);

#endif
