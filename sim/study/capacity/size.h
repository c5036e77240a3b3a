/* The fewest nodes with which each stack meets the targets. docs/size.md has the document's keys.
 */
#ifndef STUDY_CAPACITY_SIZE_H
#define STUDY_CAPACITY_SIZE_H

#include "study/capacity/search.h"
#include "study/results/typed.h"

enum { SIZE_FORMAT = 1 };

/* --target, --require, --floors, --group, --sizes and --price */
extern const struct option_spec SIZE_OPTIONS[];

/* The cluster at one size of the group. With no trial, all is NAN. */
struct size_point {
    const struct trial *trial;
    double size, nodes, gpus, yearly_cost, offered_load;
};

struct sized_policy {
    const char *label, *stack;
    struct size_point fewest, steady;
    const char *why_none;  /* NULL if some size meets the targets */
    node_set misses_again; /* sizes above the fewest */
    VECTOR(struct size_point) curve;
};

struct sizes {
    const struct results *today; /* of every stack on the cluster as it is */
    target_list targets;
    const char *group;
    const char *unit; /* "node", or of a pool "unit" */
    struct size_point installed;
    VECTOR(struct sized_policy) policies; /* the baseline first */
    text_list assumptions, warnings;
};

#define EACH_SIZED(sizes, policy)                                                                  \
    for (const struct sized_policy *(policy) = (sizes)->policies.items;                            \
         (policy) < (sizes)->policies.items + (sizes)->policies.count; (policy)++)

/* NULL on failure. `progress` may be NULL. */
const struct sizes *size_run(struct arena *arena, const struct study *study,
                             const struct policy_set *policy_set, const settings *given,
                             const struct progress *progress, fsim_error *error);

/* Whether every stack has a size. */
bool size_all_found(const struct sizes *sizes);

const cJSON *size_document(struct arena *arena, const struct sizes *sizes);

#endif
