/* How far demand can grow before each stack of a comparison misses the targets. */
#ifndef STUDY_CAPACITY_HEADROOM_H
#define STUDY_CAPACITY_HEADROOM_H

#include "study/results/target.h"
#include "study/run/compare.h"

/* --target */
extern const struct option_spec HEADROOM_OPTIONS[];

/* Adds `targets` to the comparison's results, and `headroom` to each of its policies; with no
 * targets, nothing. `progress` may be NULL. */
bool headroom_add(struct arena *arena, const struct comparison *comparison,
                  const target_list *targets, const struct progress *progress, cJSON *results,
                  fsim_error *error);

/* Whether there are targets, and no stack meets them as demand is. */
bool headroom_all_miss(const struct results *results);

#endif
