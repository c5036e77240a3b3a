/* A comparison as types, read once from results.json. Reports take their figures from
 * here, so a misspelt one does not compile. What is absent or unknown is NAN or NULL. */
#ifndef STUDY_RESULTS_TYPED_H
#define STUDY_RESULTS_TYPED_H

#include "study/results/paired_stats.h"
#include "study/results/payers.h"
#include "study/results/preamble.h"

/* The paired difference from the baseline, and its 95% interval. The baseline has none. */
struct change {
    double difference, low, high;
    const char *verdict;
};

struct group_result {
    const char *name;
    double jobs, gpu_hours, unserved_jobs, longest_wait;
    double mean_wait; /* over the replicas, if there are any, as its change is */
    /* Its verdict is stricter than that of results.json: it allows for the number of groups. */
    struct change wait_change;
    bool has_shares; /* it is a team, and a module gave it these: */
    double entitled_share, used_share;
};

typedef VECTOR(struct group_result) group_results;

struct unserved_result {
    const char *cause;
    double jobs, gpu_hours;
};

/* The jobs that never started at the site. */
struct left_waiting_result {
    double jobs, started, mean_wait, gpu_hours;
};

struct headroom_result {
    bool tried, met;
    const char *fault;
    double meets_up_to, misses_at, last_met_at; /* loads */
};

/* The lines of configuration for one place, such as slurm.conf. */
struct deployment_result {
    const char *target;
    text_list lines;
    bool is_prose; /* it says what the lines do not do */
};

struct policy_result {
    const cJSON *json; /* for paths from the table of figures */
    const char *label, *stack, *brief_stack;
    const char *action, *in_place_of; /* what it changes, in words: see study/policy/action.h */
    bool is_baseline, incomplete, has_replicas, is_oracle, weighs_stranded;
    double gpus, installed_gpu_hours, yearly_cost;

    double figures[HEADLINES]; /* of the unshaken replay */
    struct estimate replicas[HEADLINES];
    struct change changes[HEADLINES];
    double weeks, weeks_held; /* of the change in the mean wait */

    double jobs[COUNTS], ledger[LEDGER_ROWS], waited[REASON_COUNT];
    double kept_free[REASON_COUNT]; /* GPUs, on average */
    double modelled[MODELLED_WAYS]; /* GPU-hours */
    double unserved_share;
    VECTOR(struct unserved_result) unserved;
    struct left_waiting_result left_waiting;

    group_results groups[DIMENSIONS];
    struct payers payers;           /* against the baseline, as are: */
    struct estimate no_longer_held; /* GPUs */
    double gpu_year;                /* what one of those costs */
    struct headroom_result headroom;
    VECTOR(struct deployment_result) deployment;

    /* From whichever module gives figures of these names. */
    double least_freed_gpu_hours, most_freed_gpu_hours;
    double suited_batch_gpu_hours, carved_nodes;
};

struct results {
    const cJSON *json;
    const struct preamble *about;
    VECTOR(struct policy_result) policies; /* the baseline first */
    figure_list modules;
};

#define EACH_POLICY(results, policy)                                                               \
    for (const struct policy_result *(policy) = (results)->policies.items;                         \
         (policy) < (results)->policies.items + (results)->policies.count; (policy)++)

/* Its texts are the document's. */
const struct results *results_read(struct arena *arena, const cJSON *document);

/* One policy of it, perhaps before the document is whole. */
struct policy_result policy_read(struct arena *arena, const cJSON *json);

/* NULL if none has that label. */
const struct policy_result *policy_labelled(const struct results *results, const char *label);

/* NULL if no job of that policy belongs to it. */
const struct group_result *policy_group(const struct policy_result *policy, enum dimension by,
                                        const char *name);

/* Its lines for that target; perhaps none. */
text_list policy_lines(const struct policy_result *policy, const char *target);

static inline double policy_unserved_jobs(const struct policy_result *policy)
{
    return policy->jobs[COUNT_NEVER_STARTED] + policy->jobs[COUNT_KILLED];
}

#endif
