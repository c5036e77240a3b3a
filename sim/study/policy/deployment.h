/* The lines that would deploy a stack, gathered from its modules. */
#ifndef STUDY_POLICY_DEPLOYMENT_H
#define STUDY_POLICY_DEPLOYMENT_H

#include "base/json.h"
#include "study/policy/stack.h"

/* The target that holds sentences, and no configuration. */
#define DEPLOYMENT_NOTES "other"

/* Those of a site that was imported from Kueue. Each line is a whole object, in JSON. */
#define DEPLOYMENT_PATCHES "Kueue patches"
#define DEPLOYMENT_NEW_OBJECTS "Kueue objects to create"
#define DEPLOYMENT_CONFIGURATION "Kueue configuration"

/* Adds an array of lines for each target. */
void deployment_describe(struct arena *arena, const struct cluster *cluster,
                         const struct stack *stack, const struct findings *findings,
                         cJSON *deployment);

#endif
