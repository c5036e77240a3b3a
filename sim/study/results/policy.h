/* One policy's part of results.json. */
#ifndef STUDY_RESULTS_POLICY_H
#define STUDY_RESULTS_POLICY_H

#include "base/json.h"
#include "study/run/compare.h"

void results_describe_policy(struct arena *arena, const struct comparison *comparison, size_t stack,
                             cJSON *policy);

#endif
