#include "traces/formats/kube/plans.h"

#include "base/error.h"
#include "traces/formats/kube/pod_spec.h"

#include <limits.h>

#define QUEUE_LABEL "kueue.x-k8s.io/queue-name"

enum { MOST_EVICTIONS = 1000 }; /* each becomes a row */

enum condition { RESERVED, ADMITTED, READY, EVICTED, REQUEUED, FINISHED, CONDITION_COUNT };

static const char *const CONDITIONS[CONDITION_COUNT] = {"QuotaReserved", "Admitted", "PodsReady",
                                                        "Evicted",       "Requeued", "Finished"};

/* `whole` has what all the sets share. */
static bool add_set(struct pods *pods, struct plan *plan, const struct pod *whole,
                    const cJSON *template, int count, fsim_error *error)
{
    struct pod set = *whole;
    if (!pod_read_spec(pods, &set, template, error))
        return false;
    set.stands_for = count;
    if (count)
        PUSH(pods->arena, plan->sets, set);
    return true;
}

static fsim_time since_true(const struct kube_condition *condition)
{
    return condition->is_true ? condition->since : TIME_UNKNOWN;
}

bool plan_of_job(struct pods *pods, const struct kube_object *job, struct plan *plan,
                 fsim_error *error)
{
    struct pod whole = pod_blank(pods, job->space, job->name);
    struct kube_condition complete, failed;
    int parallelism = 1, completions = INT_MAX;
    if (!kube_integer(job->spec, "parallelism", 0, &parallelism, error) ||
        !kube_integer(job->spec, "completions", 0, &completions, error) ||
        !kube_time(job->status, "startTime", &whole.run.from, error) ||
        !kube_time(job->status, "completionTime", &whole.run.to, error) ||
        !kube_condition(job->status, "Complete", &complete, error) ||
        !kube_condition(job->status, "Failed", &failed, error) ||
        !time_limit_read(job->spec, "activeDeadlineSeconds", &whole.time_limit, error))
        return false;
    whole.run.to = time_max(whole.run.to, time_max(since_true(&complete), since_true(&failed)));
    if (whole.run.to != TIME_UNKNOWN)
        whole.outcome = !failed.is_true                              ? "COMPLETED"
                        : !strcmp(failed.reason, "DeadlineExceeded") ? "TIMEOUT"
                                                                     : "FAILED";
    bool is_suspended = !strcmp(kube_text(job->spec, "suspend"), "true");
    if (is_suspended && !*whole.outcome)
        whole.run.from = TIME_UNKNOWN;
    *plan = (struct plan){.admitted = whole.run.from,
                          .ready = TIME_UNKNOWN,
                          .local_queue = pods_intern(pods, kube_text(job->labels, QUEUE_LABEL))};
    plan->is_held = is_suspended && !*plan->local_queue;
    return add_set(pods, plan, &whole, json_get(job->spec, "template"),
                   parallelism < completions ? parallelism : completions, error);
}

/* A Workload whose pods were not ready in time lost no work, so that time was wait. */
static bool read_lost(const struct kube_object *workload, const struct kube_condition *conditions,
                      struct lost_admissions *lost, fsim_error *error)
{
    const cJSON *counts = json_get(json_get(workload->status, "schedulingStats"), "evictions");
    const cJSON *entry;
    double all = 0, running = 0;
    int seconds = 0;
    cJSON_ArrayForEach (entry, counts) {
        int count = 0;
        if (!kube_integer(entry, "count", 0, &count, error))
            return false;
        all += count;
        running += strcmp(kube_text(entry, "reason"), "PodsReadyTimeout") ? count : 0;
    }
    if (!counts && conditions[EVICTED].since != TIME_UNKNOWN) /* an older Kueue has no count */
        all = running = strcmp(conditions[EVICTED].reason, "PodsReadyTimeout") != 0;
    if (!kube_integer(workload->status, "accumulatedPastExecutionTimeSeconds", 0, &seconds, error))
        return false;
    *lost = (struct lost_admissions){.count = seconds ? (int)fmin(running, MOST_EVICTIONS) : 0,
                                     .held = (fsim_time)(seconds * running / fmax(all, 1)) *
                                             FSIM_SECOND,
                                     .first_end = since_true(&conditions[REQUEUED]),
                                     .last_end = conditions[ADMITTED].since,
                                     .outcome = "PREEMPTED"};
    return true;
}

static void read_run(struct plan *plan, const struct kube_condition *conditions, struct pod *whole)
{
    const struct kube_condition *ready = &conditions[READY], *finished = &conditions[FINISHED];
    plan->admitted = whole->run.from = since_true(&conditions[ADMITTED]);
    plan->ready = TIME_UNKNOWN;
    if (plan->admitted != TIME_UNKNOWN && since_true(ready) >= plan->admitted &&
        strcmp(ready->reason, "Recovered") != 0)
        plan->ready = whole->run.from = ready->since;
    if (!finished->is_true && !strcmp(ready->reason, "WaitForStart"))
        whole->run.from = TIME_UNKNOWN;
    whole->run.to = since_true(finished);
    if (finished->is_true)
        whole->outcome = outcome_of_phase(finished->reason);
    plan->is_void = finished->is_true && !strcmp(finished->reason, "WorkloadSliceReplaced");
}

/* Kueue forgets how long a Workload ran once it has reached its limit. */
static void read_deactivation(struct plan *plan, const struct kube_condition *evicted,
                              fsim_time limit)
{
    plan->lost.outcome = "CANCELLED";
    if (strstr(evicted->reason, "MaximumExecutionTimeExceeded") && limit != FSIM_NEVER &&
        plan->lost.last_end != TIME_UNKNOWN)
        plan->lost =
            (struct lost_admissions){1, limit, TIME_UNKNOWN, plan->lost.last_end, "TIMEOUT"};
}

static bool read_sets(struct pods *pods, const struct kube_object *workload, struct plan *plan,
                      const struct pod *whole, fsim_error *error)
{
    const cJSON *admitted = json_get(json_get(workload->status, "admission"), "podSetAssignments");
    const cJSON *set, *given = admitted ? admitted->child : NULL;
    if (!cJSON_IsArray(json_get(workload->spec, "podSets")))
        return error_input(error, "it has no list of podSets");
    cJSON_ArrayForEach (set, json_get(workload->spec, "podSets")) {
        int count = 1, granted = 0; /* fewer, after a partial admission */
        if (!kube_integer(set, "count", 0, &count, error) ||
            !kube_integer(given, "count", 0, &granted, error) ||
            !add_set(pods, plan, whole, json_get(set, "template"), granted ? granted : count,
                     error))
            return false;
        given = given ? given->next : NULL;
    }
    for (size_t i = 0; i < plan->sets.count; i++) { /* Kueue goes by the Workload's own */
        plan->sets.items[i].priority = whole->priority;
        pods_keep_stated(pods, &plan->sets.items[i].priority_class, whole->priority_class);
    }
    return true;
}

bool plan_of_workload(struct pods *pods, const struct kube_object *workload, struct plan *plan,
                      fsim_error *error)
{
    const cJSON *spec = workload->spec;
    struct pod whole = pod_blank(pods, workload->space, workload->name);
    struct kube_condition conditions[CONDITION_COUNT];
    for (int i = 0; i < CONDITION_COUNT; i++)
        if (!kube_condition(workload->status, CONDITIONS[i], &conditions[i], error))
            return false;
    *plan = (struct plan){.local_queue = pods_intern(pods, kube_text(spec, "queueName"))};
    if (!read_lost(workload, conditions, &plan->lost, error) ||
        !kube_integer(spec, "priority", INT32_MIN, &whole.priority, error) ||
        !time_limit_read(spec, "maximumExecutionTimeSeconds", &whole.time_limit, error))
        return false;
    read_run(plan, conditions, &whole);
    pods_keep_stated(pods, &whole.priority_class, kube_text(spec, "priorityClassName"));
    pods_keep_stated(pods, &whole.priority_class,
                     kube_text(json_get(spec, "priorityClassRef"), "name"));
    pods_keep_stated(pods, &whole.cluster_queue,
                     kube_text(json_get(workload->status, "admission"), "clusterQueue"));
    const char *why = conditions[RESERVED].reason;
    bool is_inactive = !strcmp(kube_text(spec, "active"), "false");
    plan->is_held = is_inactive || !strcmp(why, "Inadmissible") || !strcmp(why, "Misconfigured") ||
                    !strcmp(why, "OnHold");
    if (is_inactive && plan->admitted == TIME_UNKNOWN)
        read_deactivation(plan, &conditions[EVICTED], whole.time_limit);
    return read_sets(pods, workload, plan, &whole, error);
}
