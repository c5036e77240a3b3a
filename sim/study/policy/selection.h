/* The stacks of a comparison: those that the user named, or the default ones. */
#ifndef STUDY_POLICY_SELECTION_H
#define STUDY_POLICY_SELECTION_H

#include "study/policy/stack.h"
#include "study/validate/baseline_fit.h"

/* -p */
extern const struct option_spec POLICY_SET_OPTIONS[];

struct policy_set {
    stack_list stacks; /* the first is the baseline; labels are safe as folders' names */
    VECTOR(struct remark) skipped; /* the policies that the default comparison left out, and why */
    struct guess guess; /* where nobody named the baseline, and the cluster has no `today` */
    text_list assumptions, warnings;
    /* By stack: one with the same teams, or NULL for the study's. It may be NULL itself. */
    const struct cluster **clusters;
    const char **actions; /* with `clusters`: in words, all that such a stack changes */
};

/* Each text is "[LABEL=]STACK". With none, this is the default comparison. */
bool policy_set_choose(struct arena *arena, const struct study *study, const text_list *texts,
                       struct policy_set *policy_set, fsim_error *error);

/* The baseline of the default comparison, alone. */
bool policy_set_of_baseline(struct arena *arena, const struct study *study,
                            struct policy_set *policy_set, fsim_error *error);

#endif
