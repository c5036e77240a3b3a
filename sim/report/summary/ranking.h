/* Which policies a report may put forward. */
#ifndef REPORT_SUMMARY_RANKING_H
#define REPORT_SUMMARY_RANKING_H

#include "study/results/typed.h"

typedef VECTOR(const struct policy_result *) policy_list;

bool policy_list_has(const policy_list *policies, const struct policy_result *policy);

/* Why a policy that gains, or meets the target, is not put forward. */
enum drawback {
    DRAWBACK_SMALLER, /* another gains more, at no more cost */
    DRAWBACK_DEARER,
    DRAWBACK_TAIL, /* it lengthens the 95th percentile */
    DRAWBACK_MISSES,
    DRAWBACK_ORACLE,
    DRAWBACKS
};

/* Each list is in the order of the policy set, and so ranks nothing. docs/report.md has the rules.
 */
struct ranking {
    const struct policy_result *baseline;
    bool has_target, needs_change; /* the baseline misses that target */
    policy_list leaders;           /* the best, and any too close to it */
    policy_list others[DRAWBACKS];
    policy_list incomplete; /* they serve less than the baseline, and are in no other list */
};

struct ranking ranking_make(struct arena *arena, const struct results *results);

/* Whether no job was submitted in the window. Earlier ones may still run in it. */
bool ranking_has_no_jobs(const struct ranking *ranking);

/* Whether its mean wait is shorter than the baseline's by more than chance. */
bool ranking_gains(const struct policy_result *policy);

/* Whether it buys or rents more than the other. */
bool ranking_costs_more(const struct policy_result *policy, const struct policy_result *other);

/* A stack that is too long for a line gets spaces to fold at. */
const char *ranking_foldable(struct arena *arena, const char *stack);

#endif
