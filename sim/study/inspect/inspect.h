/* What a trace says as it was recorded, with no replay. docs/inspect.md lists the keys. */
#ifndef STUDY_INSPECT_INSPECT_H
#define STUDY_INSPECT_INSPECT_H

#include "base/json.h"
#include "cluster/cluster.h"
#include "study/policy/registry.h"
#include "study/validate/wait_split.h"
#include "traces/cluster_check.h"

struct inspection {
    const struct trace *trace;
    const struct cluster *cluster; /* given or inferred; NULL if there is none */
    enum figure signal;            /* see trace_choose_signal */
    fsim_span window;              /* of the submits that count, ends included; or WHOLE_TRACE */
    fsim_span period; /* for the load: the window, or by default the trace without stragglers */
    const struct registry *registry; /* for inspect_policies */
    struct wait_split split;
};

/* A job that never started has no use and no wait to show. */
static inline bool inspection_covers(const struct inspection *subject, size_t index)
{
    const struct job *job = &subject->trace->jobs.items[index];
    return !job->never_started && fsim_submitted_in(subject->window, job->submit);
}

/* The whole result of `fleetsim inspect`. The functions below make its parts, for a document that
 * has a trace, warnings and assumptions of its own. */
cJSON *inspect_document(struct arena *arena, const struct inspection *subject);

/* Fills in the period, the cluster's size, and the demand that the jobs put on it. */
void inspect_load(struct arena *arena, const struct inspection *subject, cJSON *object);

/* Requested against measured, and the recorded waits. Fills in `overall`; `by_team`, `by_user`,
 * `by_partition`, `by_class` and `by_outcome`, each with its largest group first; `by_size`; and
 * `idle_holders`. What was not measured is null. */
void inspect_use(struct arena *arena, const struct inspection *subject, cJSON *object);

/* Appends, for the modules of each need, whether the inputs can judge them and why. */
void inspect_policies(struct arena *arena, const struct inspection *subject, cJSON *array);

#endif
