/* What is replayed where the user names nothing. No other code of the study or the reports may go
 * by a module's name, and .ci/lint checks that: modules state their traits. */
#ifndef STUDY_POLICY_DEFAULTS_H
#define STUDY_POLICY_DEFAULTS_H

#include "study/policy/stack.h"
#include "study/study.h"

#define DEFAULT_ORDER "fifo"
#define DEFAULT_PLACER "firstfit"

/* The default comparison adds each of these to the baseline, unless that has it already. */
static const struct headline_policy {
    const char *module;
    /* Or, where the baseline has this module with the parameter off, it turns that on. */
    struct headline_switch {
        const char *module, *parameter, *off, *on; /* with no `off`, all but `on` are */
    } switches[2];
} HEADLINE_POLICIES[] = {
    {"backfill"},
    {"fairshare"},
    {"topology"},
    {"mig"},
    {"expiry"},
    /* In place of kueue, lend would be credited with losing Kueue's habits. */
    {"lend", {{"lend", "reclaim", "never", "10m"}, {"kueue", "reclaim", NULL, "any"}}},
};

/* What the record tells of the site's scheduler. */
struct site_signs {
    bool has_eligible_times; /* as Slurm's exports have, converted ones too */
    bool has_time_limits;
    bool has_short_waits;
    bool is_strict, is_strict_by_team; /* hardly any job was passed by a later one */
};

/* The candidates for a baseline that nobody named. */
struct usual_stacks {
    text_list stacks; /* the likeliest first */
    const char *why;  /* it is the likeliest */
    bool has_rules;   /* of the cluster file, which all of them apply */
    bool evicts;      /* by those rules */
};

bool usual_stacks_list(struct arena *arena, const struct study *study,
                       const struct workload *workload, struct site_signs signs,
                       struct usual_stacks *usual, fsim_error *error);

#endif
