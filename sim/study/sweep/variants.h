/* A study's policies, each at every combination of the parameters that it uses. */
#ifndef STUDY_SWEEP_VARIANTS_H
#define STUDY_SWEEP_VARIANTS_H

#include "study/policy/selection.h"
#include "study/sweep/spec.h"

enum { MAX_CELLS = 1000000 };

struct variant {
    size_t policy;
    const char *label;                  /* of its policy */
    const char *name;                   /* as in "expiry idle=1h" */
    const char *values[MAX_PARAMETERS]; /* NULL for a parameter that it does not use */
};

typedef VECTOR(struct variant) variant_list;

bool variants_list(struct arena *arena, const struct design *design,
                   const struct registry *registry, variant_list *variants);

/* Errors go to the design's reader. Of `study`, only the registry and the cluster's policies count.
 */
bool variant_stack(struct arena *arena, const struct design *design, const struct study *study,
                   const struct variant *variant, struct stack *stack, text_list *warnings);

#endif
