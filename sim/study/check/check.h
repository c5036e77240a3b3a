/* A gate: results against requirements, and against a baseline. docs/check.md has the rules, and
 * the keys of the verdict. */
#ifndef STUDY_CHECK_CHECK_H
#define STUDY_CHECK_CHECK_H

#include "study/check/tolerance.h"
#include "study/results/target.h"

enum { CHECK_FORMAT = 1 };

struct gate {
    const cJSON *results;
    const cJSON *baseline; /* or NULL */
    tolerance_list tolerances;
    target_list requirements;
};

/* NULL if the baseline is unlike the results, or a tolerance names a figure that neither has. */
const cJSON *check_run(struct arena *arena, const struct gate *gate, fsim_error *error);

/* Of one of the verdict's `checks`. */
bool check_failed(const cJSON *check);

size_t check_count_failures(const cJSON *verdict);

#endif
