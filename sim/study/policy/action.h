/* What one stack changes against another, in its modules' own sentences. */
#ifndef STUDY_POLICY_ACTION_H
#define STUDY_POLICY_ACTION_H

#include "study/policy/stack.h"
#include "study/study.h"

/* Both are orders joined by "; ", with no capital or full stop. */
struct action {
    const char *text;        /* "change nothing" if the stacks are the same */
    const char *in_place_of; /* the rules that give way to those of `text`; or NULL */
};

struct action action_between(struct arena *arena, const struct study *study,
                             const struct stack *before, const struct stack *after);

/* All that the words need of a study. */
struct action_site {
    int node_gpus; /* of the cluster's last GPU node */
    const char *unit, *currency;
};

struct action_site action_site_of(const struct study *study);

struct action action_at(struct arena *arena, struct action_site site, const struct stack *before,
                        const struct stack *after);

#endif
