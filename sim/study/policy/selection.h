/* The stacks of a comparison: those that the user named, or the default ones. */
#ifndef STUDY_POLICY_SELECTION_H
#define STUDY_POLICY_SELECTION_H

#include "study/validate/baseline_fit.h"
#include "study/policy/stack.h"

/* -p */
extern const struct option_spec LINEUP_OPTIONS[];

struct lineup {
    stack_list stacks; /* the first is the baseline; labels are safe as folders' names */
    VECTOR(struct remark) skipped; /* the policies that the default comparison left out, and why */
    struct guess guess; /* where nobody named the baseline, and the cluster has no `today` */
    text_list assumptions, warnings;
};

/* Each text is "[LABEL=]STACK". With none, this is the default comparison. */
bool lineup_choose(struct arena *arena, const struct study *study, const text_list *texts,
                   struct lineup *lineup, fsim_error *error);

/* The baseline of the default comparison, alone. */
bool lineup_of_baseline(struct arena *arena, const struct study *study, struct lineup *lineup,
                        fsim_error *error);

#endif
