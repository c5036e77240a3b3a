/* The fewest nodes with which each stack meets the targets. docs/size.md has the document's keys.
 */
#ifndef STUDY_CAPACITY_SIZE_H
#define STUDY_CAPACITY_SIZE_H

#include "base/json.h"
#include "study/run/compare.h"

enum { SIZE_FORMAT = 1 };

/* --target, --group, --sizes and --price */
extern const struct option_spec SIZE_OPTIONS[];

/* NULL on failure. `progress` may be NULL. */
const cJSON *size_run(struct arena *arena, const struct study *study,
                      const struct policy_set *policy_set, const settings *given,
                      const struct progress *progress, fsim_error *error);

/* Whether every stack has a size. */
bool size_all_found(const cJSON *sizes);

#endif
