/* A stack, with the teams as the cluster file now has them, as changes to the objects that the file
 * was imported from. */
#ifndef STUDY_POLICY_KUEUE_PATCHES_H
#define STUDY_POLICY_KUEUE_PATCHES_H

#include "base/json.h"
#include "cluster/cluster.h"

/* Each line of the first three is a whole object, in JSON. */
struct kueue_patches {
    text_list patches, new_objects, configuration;
    text_list notes;
};

bool cluster_has_kueue_objects(const struct cluster *cluster);

/* `traits` and `lines` are what the stack's modules declared, and gave for Kueue. */
struct kueue_patches kueue_patches_of(struct arena *arena, const struct cluster *cluster,
                                      unsigned traits, const text_list *lines);

#endif
