/* What a trace says as it was recorded, with no replay. docs/inspect.md lists the keys. */
#ifndef STUDY_INSPECT_INSPECT_H
#define STUDY_INSPECT_INSPECT_H

#include "cluster/cluster.h"
#include "study/inspect/use.h"
#include "study/policy/registry.h"
#include "study/results/preamble.h"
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
    const double *price; /* of any GPU-hour; NULL for the models' own */
    const char *currency;
};

/* A job that never started has no use and no wait to show. */
static inline bool inspection_covers(const struct inspection *subject, size_t index)
{
    const struct job *job = &subject->trace->jobs.items[index];
    return !job->never_started && fsim_submitted_in(subject->window, job->submit);
}

/* The demand that the jobs put on the cluster. NAN is unknown. */
struct recorded_load {
    struct window_result window; /* from the first submit to the last */
    double mean_gpus, peak_gpus, cluster_gpus;
    bool cluster_inferred;
};

/* Whether the inputs can answer a question, such as what a module would do, and why. */
struct answerable {
    const char *question, *verdict, *reason;
};

typedef VECTOR(struct answerable) answerable_list;

/* The whole result of `fleetsim inspect`. */
struct inspected {
    const struct inspection *subject;
    const cJSON *json;
    const struct preamble *about;
    struct recorded_load load;
    signal_results signals; /* of the window, where those of `about` are of the whole trace */
    const struct recorded_use *use;
    answerable_list can_judge;
};

const struct inspected *inspect(struct arena *arena, const struct inspection *subject);

/* Whether nearly every job that ran has a recorded start. */
bool inspect_has_starts(const struct trace *trace);

/* Two of its parts. */
const struct recorded_use *inspect_use(struct arena *arena, const struct inspection *subject);
answerable_list inspect_policies(struct arena *arena, const struct inspection *subject);

#endif
