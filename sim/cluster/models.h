/* What a GPU model serves, and its MIG geometry. */
#ifndef CLUSTER_MODELS_H
#define CLUSTER_MODELS_H

#include "cluster/catalogue.h"

enum { MOST_PROFILES = 6 }; /* of one model */

/* Whether a job that asks for `wanted` may run on `model`: by its name, a looser name that covers
 * it (a100 for A100-80), or a model that it replaces. */
bool model_serves(const fsim_model *model, const char *wanted);

/* The 3g.20gb in a name such as a100_3g.20gb+me. All zeros if there is none. */
struct profile_name {
    const char *text;
    int compute;
    double memory_gb;
    int instance;  /* the compute of a part of the slice, as in 1c.3g.20gb; else 0 */
    size_t prefix; /* the length of what stands before all that, such as a model's name */
};

struct profile_name profile_read(const char *name);
bool profile_begins(const char *text);

/* Whether a driver's figure may stand for that much memory. */
bool memory_is_about(double stated, double nominal);

/* The profile that `name` stands for on this model, or NULL. Drivers round the memory in their own
 * ways, as in 3g.39gb: a name that no built-in model has stands for one that is near. */
const fsim_profile *model_profile(const fsim_model *model, const char *name);

/* Its place among the model's profiles, or -1. */
int model_profile_index(const fsim_model *model, const char *name);

/* The memory slices that a slice covers. */
static inline unsigned profile_cells(const fsim_profile *profile, int start)
{
    return ((1U << profile->width) - 1) << start;
}

/* Finds legal positions for all the named profiles on one GPU, keeping their order. */
bool layout_arrange(const fsim_model *model, const text_list *profiles, fsim_layout *layout,
                    fsim_error *error);

#endif
