/* The lines that would deploy a stack, gathered from its modules. */
#ifndef STUDY_POLICY_DEPLOYMENT_H
#define STUDY_POLICY_DEPLOYMENT_H

#include "base/json.h"
#include "study/policy/stack.h"

/* The target that holds sentences, and no configuration. */
#define DEPLOYMENT_NOTES "other"

/* Adds an array of lines for each target. */
void deployment_describe(struct arena *arena, const struct stack *stack,
                         const struct findings *findings, cJSON *deployment);

#endif
