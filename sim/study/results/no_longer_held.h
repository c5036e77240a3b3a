/* The GPUs that a policy's jobs no longer hold, for the same work. That is not what it is worth:
 * only a search for a smaller cluster shows how many could go. */
#ifndef STUDY_RESULTS_NO_LONGER_HELD_H
#define STUDY_RESULTS_NO_LONGER_HELD_H

#include "base/json.h"
#include "study/run/compare.h"

/* Adds `no_longer_held` to the part of a stack that is not the baseline. */
void no_longer_held_describe(struct arena *arena, const struct comparison *comparison, size_t stack,
                             cJSON *policy);

#endif
