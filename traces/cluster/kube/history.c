#include "traces/cluster/kube/history.h"

#include "base/number.h"

#include <string.h>

#define UID_MARK "(UID: "

struct history *history_create(struct arena *arena)
{
    struct history *history = NEW(arena, struct history);
    *history = (struct history){arena, names_create(arena)};
    return history;
}

bool history_reads(const char *kind)
{
    return !strcmp(kind, "Workload") || !strcmp(kind, "Pod");
}

static int subject_for(struct history *history, const char *key, size_t length)
{
    int number = length ? names_add_n(history->keys, key, length) : -1;
    if (length && (size_t)number == history->subjects.count)
        PUSH(history->arena, history->subjects,
             (struct subject){TIME_UNKNOWN, false, FSIM_NEVER, TIME_UNKNOWN});
    return number;
}

static int subject_of_uid(struct history *history, const char *uid)
{
    return subject_for(history, uid, strlen(uid));
}

/* It leaves the key in place, to be added to. */
static int subject_of_name(struct history *history, const char *space, const char *name)
{
    history->key.count = 0;
    text_append(history->arena, &history->key, "%s/%s", space, name);
    return subject_for(history, history->key.items, *name ? history->key.count : 0);
}

static int owner_of(struct history *history, const struct kube_object *object)
{
    const cJSON *owner = cJSON_GetArrayItem(json_get(object->metadata, "ownerReferences"), 0);
    return subject_of_uid(history, kube_text(owner, "uid"));
}

/* Only a newer Kueue names the Workload in its pods. */
static bool add_pod(struct history *history, const struct kube_object *pod, fsim_error *error)
{
    struct kube_pod_times times;
    if (!kube_pod_times(pod, &times, error))
        return false;
    const char *workload =
        kube_text(json_get(pod->metadata, "annotations"), "kueue.x-k8s.io/workload");
    int number =
        *workload ? subject_of_name(history, pod->space, workload) : owner_of(history, pod);
    if (number < 0)
        return true;
    struct subject *subject = &history->subjects.items[number];
    subject->first_pod_created = time_min(subject->first_pod_created, times.created);
    subject->last_pod_ended =
        time_max(subject->last_pod_ended, times.ended == TIME_UNKNOWN ? FSIM_NEVER : times.ended);
    return true;
}

static int64_t count_evictions(const cJSON *status)
{
    int64_t evictions = 0;
    const cJSON *entry;
    cJSON_ArrayForEach (entry, json_get(json_get(status, "schedulingStats"), "evictions")) {
        int count = 1;
        kube_integer(entry, "count", 0, &count, &(fsim_error){0});
        evictions += count;
    }
    return evictions;
}

/* Kueue names the last preemptor, and its grounds, only in the conditions' messages. */
static int read_preemptor(struct history *history, const cJSON *status)
{
    int preemptor = -1;
    const cJSON *entry;
    cJSON_ArrayForEach (entry, json_get(status, "conditions")) {
        const char *message = kube_text(entry, "message");
        const char *uid = strstr(message, UID_MARK);
        history->shares_fairly |= strcasestr(message, "due to fair sharing") ||
                                  !strcmp(kube_text(entry, "reason"), "InCohortFairSharing");
        if (uid && !strcmp(kube_text(entry, "type"), "Requeued"))
            preemptor =
                subject_for(history, uid + strlen(UID_MARK), strcspn(uid + strlen(UID_MARK), ",)"));
    }
    if (preemptor >= 0)
        history->subjects.items[preemptor].has_preempted = true;
    return count_evictions(status) > 1 ? -1 : preemptor;
}

static void read_admission(struct history *history, const cJSON *admission,
                           struct past_workload *workload)
{
    const cJSON *pods, *amount;
    workload->queue = subject_of_name(history, "", kube_text(admission, "clusterQueue"));
    cJSON_ArrayForEach (pods, json_get(admission, "podSetAssignments"))
        cJSON_ArrayForEach (amount, json_get(pods, "resourceUsage"))
            text_append(history->arena, &history->key, " %s", kube_text_of(amount));
    workload->request = subject_for(history, history->key.items, history->key.count);
}

static fsim_time since_true(struct kube_condition condition)
{
    return condition.is_true ? condition.since : TIME_UNKNOWN;
}

static bool add_workload(struct history *history, const struct kube_object *object,
                         fsim_error *error)
{
    enum { RESERVED, ADMITTED, READY, EVICTED, REQUEUED, FINISHED, CONDITIONS };
    static const char *const TYPES[CONDITIONS] = {"QuotaReserved", "Admitted", "PodsReady",
                                                  "Evicted",       "Requeued", "Finished"};
    struct kube_condition conditions[CONDITIONS];
    for (int i = 0; i < CONDITIONS; i++)
        if (!kube_condition(object->status, TYPES[i], &conditions[i], error))
            return false;
    struct past_workload workload = {.reserved = since_true(conditions[RESERVED]),
                                     .admitted = since_true(conditions[ADMITTED]),
                                     .finished = since_true(conditions[FINISHED]),
                                     .evicted = TIME_UNKNOWN,
                                     .requeued = since_true(conditions[REQUEUED])};
    if (!kube_time(object->metadata, "creationTimestamp", &workload.created, error))
        return false;
    if (conditions[EVICTED].is_true && !conditions[RESERVED].is_true) {
        workload.evicted = conditions[EVICTED].since;
        workload.requeued = conditions[RESERVED].since;
    }
    workload.uid = subject_of_uid(history, object->uid);
    workload.name = subject_of_name(history, object->space, object->name);
    workload.owner = owner_of(history, object);
    workload.preemptor = read_preemptor(history, object->status);
    read_admission(history, json_get(object->status, "admission"), &workload);
    if (workload.uid >= 0)
        history->subjects.items[workload.uid].created = workload.created;
    history->has_admissions |= conditions[ADMITTED].is_true;
    history->waits_for_pods |= conditions[READY].since != TIME_UNKNOWN;
    PUSH(history->arena, history->workloads, workload);
    return true;
}

bool history_add(struct history *history, const struct kube_object *object, fsim_error *error)
{
    return strcmp(object->kind, "Pod") ? add_workload(history, object, error)
                                       : add_pod(history, object, error);
}
