/* What the replicas say of a policy, and how it stands against the baseline. */
#ifndef STUDY_RESULTS_PAIRED_STATS_H
#define STUDY_RESULTS_PAIRED_STATS_H

#include "base/json.h"
#include "study/run/compare.h"

struct estimate {
    double mean, low, high;
};

/* Sums taken in another order differ in their last digits, and that is no difference. */
double versus_difference(double value, double baseline);

/* The mean of two samples or more, and Student's 95% interval. */
struct estimate versus_estimate(const double *samples, size_t count);

struct tested_change {
    double mean;
    double chance; /* its p-value; NAN if nothing changed */
};

/* From `count` paired differences, or from their interval. */
struct tested_change versus_test_samples(const double *differences, size_t count);
struct tested_change versus_test_estimate(struct estimate difference, size_t count);

/* Which of many groups' changes stand, such that one in twenty of those is expected to be chance
 * (Benjamini and Hochberg). */
const bool *versus_beyond_chance(struct arena *arena, const struct tested_change *changes,
                                 size_t count);

/* Below 0 if the mean wait of that week is shorter than the baseline's; NAN if it has none. */
double versus_week(const struct comparison *comparison, size_t stack, size_t week);

/* Adds `replicas`, `incomplete` and `versus_baseline` to the stack's part of the results. */
void versus_describe(struct arena *arena, const struct comparison *comparison, size_t stack,
                     cJSON *policy);

/* The same for the mean wait of one of its groups. */
void versus_describe_group(struct arena *arena, const struct comparison *comparison, size_t stack,
                           enum dimension by, size_t number, cJSON *group);

#endif
