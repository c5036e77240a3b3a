/* Replays every stack of a policy set, with its replicas, on the study's threads. */
#ifndef STUDY_RUN_COMPARE_H
#define STUDY_RUN_COMPARE_H

#include "metrics/jackknife.h"
#include "metrics/tally.h"
#include "metrics/weeks.h"
#include "study/policy/selection.h"

/* What one replay came to. */
struct replayed {
    const struct totals *totals;
    /* With the waits of the jobs that never started at the site. NULL if there are none, or the
     * study does not ask. */
    const struct totals *totals_of_all;
    struct weeks weeks;              /* none unless there are stacks to compare */
    const struct wait_shift *shifts; /* by block of the study; or NULL */
    struct findings findings;
};

struct comparison {
    const struct study *study;
    const struct policy_set *policy_set;
    const struct workload *workload;
    fsim_span window;
    struct replayed *replays; /* by replica, from the unshaken one, and then by stack */
    double gpu_hours;         /* of the jobs that were submitted in the window */
    bool to_last_end;         /* the window reaches to the last end under any stack */
};

/* Watches each stack's unshaken replay, on that replay's thread. What it keeps in `lasting` lives
 * as long as the comparison's arena; `passing` ends after `finish`. */
struct recorder {
    void *context;
    bool (*begin)(void *context, const struct comparison *comparison, size_t stack,
                  const struct site *site, struct arena *lasting, struct arena *passing,
                  struct observer *observer, fsim_error *error);
    bool (*finish)(const struct observer *observer, fsim_error *error);
};

/* Called on the caller's thread, with the share of the work that is done. */
struct progress {
    void *context;
    void (*show)(void *context, double share);
};

/* `recorder` and `progress` may be NULL. The study and the policy set must outlast the result. */
const struct comparison *compare_run(struct arena *arena, const struct study *study,
                                     const struct policy_set *policy_set,
                                     const struct recorder *recorder,
                                     const struct progress *progress, fsim_error *error);

static inline const struct replayed *comparison_replay(const struct comparison *comparison,
                                                       size_t stack, int64_t replica)
{
    return &comparison->replays[(size_t)replica * comparison->policy_set->stacks.count + stack];
}

static inline const struct cluster *comparison_cluster(const struct comparison *comparison,
                                                       size_t stack)
{
    const struct cluster **own = comparison->policy_set->clusters;
    return own && own[stack] ? own[stack] : comparison->study->cluster;
}

#endif
