/* A bound on a figure of the results, such as wait.p95<=1h. */
#ifndef STUDY_TARGET_H
#define STUDY_TARGET_H

#include "base/settings.h"
#include "study/measure.h"

struct target {
    const char *text;  /* without the label */
    const char *label; /* NULL for every policy */
    const char *pattern;
    bool allows_less, allows_equal, allows_more;
    double bound;
};

typedef VECTOR(struct target) target_list;

/* Each value of the option is "[LABEL:]FIGURE<=BOUND", or with <, >=, > or ==. */
bool targets_read(struct arena *arena, const settings *given, const char *option,
                  target_list *targets, fsim_error *error);

/* Whether one of those for that policy says how much unserved work is allowed. */
bool targets_bound_unserved(const target_list *targets, const char *label);

bool target_applies(const struct target *target, const char *label);

struct attainment {
    const char *path; /* of the group that is furthest from the target */
    double value;     /* NAN if it is unknown, and then the target is missed */
    bool met;
    bool is_mean; /* of the replicas */
};

struct attainment target_test(struct arena *arena, const struct target *target,
                              const cJSON *policy);

#endif
