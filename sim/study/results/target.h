/* A bound on a figure of the results, such as wait.p95<=1h. */
#ifndef STUDY_RESULTS_TARGET_H
#define STUDY_RESULTS_TARGET_H

#include "base/settings.h"
#include "study/results/measure.h"
#include "study/results/typed.h"

struct target {
    const char *text;  /* without the label */
    const char *label; /* NULL for every policy */
    const char *pattern;
    bool allows_less, allows_equal, allows_more;
    /* The bound is `factor` times the baseline's figure, plus `amount`. That stays as typed, since
     * only the results know the unit of a module's figure. It may be NULL. */
    bool of_baseline;
    double factor;
    const char *amount;
    const char *option; /* that gave it, for messages */
    /* Of a bound on each group's wait.p95: one with few jobs misses it only if its mean wait is
     * clearly longer than the baseline's too. */
    bool spares_few_jobs;
};

enum { FEW_JOBS = 20 };

typedef VECTOR(struct target) target_list;

/* "[LABEL:]FIGURE<=BOUND", or with <, >=, > or ==. BOUND may be "1.5*baseline+10m" or a part of it.
 */
bool target_parse(struct arena *arena, const char *text, struct target *target, fsim_error *error);

/* Adds one for each value of the option. */
bool targets_read(struct arena *arena, const settings *given, const char *option,
                  target_list *targets, fsim_error *error);

/* Waits are short where work is left out. So unless the user bounds unserved work, a policy misses
 * every target if it leaves more than this share of the GPU-hours, or more than the baseline does.
 */
#define MOST_UNSERVED 0.01

/* Whether the targets for that policy put an upper bound on all that it leaves unserved. */
bool targets_bound_unserved(const target_list *targets, const struct policy_result *policy);

/* Why the policy misses them all by that rule, or NULL. */
const char *targets_unserved_fault(struct arena *arena, const target_list *targets,
                                   const struct policy_result *policy, bool serves_less);

/* Refuses a bound that is not in its figure's unit. */
bool target_check_bound(const struct target *target, const figure_list *modules, fsim_error *error);

bool target_applies(const struct target *target, const char *label);

struct attainment {
    const char *path; /* of the group that is furthest from the target */
    double value;     /* NAN if it is unknown, and then the target is missed */
    bool met;
    bool is_mean; /* of the replicas */
    double bound;
};

/* Of one figure. `usual` is the baseline's. */
struct attainment target_test_value(const struct target *target, const figure_list *modules,
                                    double value, double usual);

struct attainment target_test(struct arena *arena, const struct target *target, const cJSON *policy,
                              const cJSON *baseline);

#endif
