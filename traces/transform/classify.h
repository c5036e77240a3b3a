/* Batch, interactive or serving: rules for the jobs whose input states no class.
 *
 * The cluster file's `classes` replaces the built-in rules. It is a list, and the first rule that
 * fits a job decides; a job that none fits is batch. A rule fits if each field that it names
 * matches one of its shell patterns, in any letter case. "built-in" stands for those rules.
 *
 *     [{"class": "serving", "account": "chat", "qos": ["prod", "canary*"]}, "built-in"] */
#ifndef TRACES_TRANSFORM_CLASSIFY_H
#define TRACES_TRANSFORM_CLASSIFY_H

#include "cluster/cluster.h"
#include "traces/trace.h"

/* Also fills the trace's `class_rules`. `cluster` may be NULL. */
bool trace_apply_classes(struct trace *trace, const struct cluster *cluster, fsim_error *error);

#endif
