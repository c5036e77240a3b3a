#include "traces/formats/kube/pods.h"

#include "base/error.h"
#include "base/limits.h"
#include "cluster/models.h"
#include "traces/formats/kube/constraints.h"
#include "traces/formats/kube/objects.h"

const char *const POD_LABELS[POD_LABEL_COUNT] = {
    [LABEL_JOBSET] = "jobset.sigs.k8s.io/jobset-name",
    [LABEL_KUBEFLOW_JOB] = "training.kubeflow.org/job-name",
    [LABEL_LEADER_WORKER_SET] = "leaderworkerset.sigs.k8s.io/name",
    [LABEL_LEADER_WORKER_GROUP] = "leaderworkerset.sigs.k8s.io/group-index",
    [LABEL_POD_GROUP] = "kueue.x-k8s.io/pod-group-name",
    [LABEL_CLUSTER_QUEUE] = "kueue.x-k8s.io/cluster-queue-name",
    [LABEL_NOTEBOOK] = "notebook-name", /* Kubeflow's */
    [LABEL_COMPONENT] = "component",    /* JupyterHub's */
};

struct pods *pods_create(struct reading *reading)
{
    struct arena *arena = reading->scratch;
    struct pods *pods = NEW(arena, struct pods);
    *pods =
        (struct pods){.arena = arena,
                      .reading = reading,
                      .role_labels = {[ROLE_TEAM] = settings_text(reading->given, "team-label"),
                                      [ROLE_USER] = settings_text(reading->given, "user-label")},
                      .node_labels = node_labels_of(arena, reading->cluster),
                      .opens = TIME_UNKNOWN,
                      .texts = names_create(arena),
                      .pod_keys = names_create(arena),
                      .owner_keys = names_create(arena)};
    pods->none = pods_intern(pods, "");
    return pods;
}

const char *pods_intern(struct pods *pods, const char *text)
{
    return names_text(pods->texts, names_add(pods->texts, text));
}

void pods_keep_stated(struct pods *pods, const char **kept, const char *text)
{
    if (*text)
        *kept = pods_intern(pods, text);
}

const char *pods_key(struct pods *pods, const char *a, const char *b, const char *c)
{
    pods->key.count = 0;
    text_append(pods->arena, &pods->key, "%s\n%s\n%s", a, b, c);
    return pods->key.items;
}

size_t pods_number(struct pods *pods, struct names *keys, const char *a, const char *b,
                   const char *c)
{
    return (size_t)names_add(keys, pods_key(pods, a, b, c));
}

struct pod pod_blank(struct pods *pods, const char *space, const char *name)
{
    const char *none = pods->none;
    struct pod pod = {.space = pods_intern(pods, space),
                      .name = pods_intern(pods, name),
                      .roles = {none, none},
                      .owner = {none, none, none},
                      .time_limit = FSIM_NEVER,
                      .placement = {none, none},
                      .requests = {NAN, NAN, NAN},
                      .created = TIME_UNKNOWN,
                      .run = {TIME_UNKNOWN, TIME_UNKNOWN}};
    pod.uid = pod.node = pod.priority_class = pod.cluster_queue = none;
    pod.gang = pod.group = pod.workload = pod.profile = pod.outcome = none;
    return pod;
}

struct pod *pods_named(struct pods *pods, const char *space, const char *name, const char *uid,
                       fsim_error *error)
{
    if (pods->all.count > MAX_JOBS) {
        error_input(error, "the trace passes the limit of %d pods", MAX_JOBS);
        return NULL;
    }
    size_t number = pods_number(pods, pods->pod_keys, space, name, uid);
    if (number == pods->all.count) {
        struct pod pod = pod_blank(pods, space, name);
        pod.uid = pods_intern(pods, uid);
        PUSH(pods->arena, pods->all, pod);
    }
    return &pods->all.items[number];
}

void pod_read_labels(struct pods *pods, struct pod *pod, const cJSON *labels,
                     const char *const keys[POD_LABEL_COUNT])
{
    const char *values[POD_LABEL_COUNT];
    for (int label = 0; label < POD_LABEL_COUNT; label++)
        values[label] = kube_text(labels, keys[label]);
    pods_keep_stated(pods, &pod->gang, values[LABEL_KUBEFLOW_JOB]);
    pods_keep_stated(pods, &pod->gang, values[LABEL_JOBSET]);
    pods_keep_stated(pods, &pod->group, values[LABEL_POD_GROUP]);
    pods_keep_stated(pods, &pod->cluster_queue, values[LABEL_CLUSTER_QUEUE]);
    if (*values[LABEL_LEADER_WORKER_SET] && *values[LABEL_LEADER_WORKER_GROUP]) {
        pod->job_class = FSIM_SERVING;
        pod->gang = pods_intern(pods, arena_format(pods->reading->file_scratch, "%s-%s",
                                                   values[LABEL_LEADER_WORKER_SET],
                                                   values[LABEL_LEADER_WORKER_GROUP]));
    }
    if (*values[LABEL_NOTEBOOK] || !strcmp(values[LABEL_COMPONENT], "singleuser-server"))
        pod->job_class = FSIM_INTERACTIVE;
}

const char *outcome_of_phase(const char *phase)
{
    return !strcmp(phase, "Succeeded") ? "COMPLETED" : !strcmp(phase, "Failed") ? "FAILED" : "";
}

void pod_note_gpu(struct pods *pods, struct pod *pod, const struct gpu_resource *gpu)
{
    const char *profile = pods_intern(pods, gpu->profile);
    pod->mixes_sizes |=
        pod->asks_for_gpus && (pod->profile != profile || pod->partitions != gpu->partitions);
    pod->asks_for_gpus = true;
    pod->shares_gpu |= gpu->is_shared;
    pod->partitions = gpu->partitions;
    pod->profile = profile;
}

double pod_gpu_hours(const struct trace *trace, const struct pod *pod, fsim_span run)
{
    if (run.from == TIME_UNKNOWN)
        return 0;
    double each =
        *pod->profile ? gpus_as_number(catalogue_fraction(&trace->catalogue, pod->profile)) : 1;
    return fmax(pod->requests[RESOURCE_GPUS], 0) * pod_count(pod) * each *
           time_in_hours(run.to - run.from);
}

struct owner *owners_named(struct pods *pods, const char *space, const char *name)
{
    int number = names_find(pods->owner_keys, pods_key(pods, space, name, ""));
    return number < 0 ? NULL : pods->first_owners.items[number];
}

struct owner *owner_find(struct pods *pods, const char *space, struct reference reference,
                         fsim_time time)
{
    struct owner *latest = NULL;
    for (struct owner *each = owners_named(pods, space, reference.name); each;
         each = each->namesake) {
        bool by_uid = *reference.uid && *each->self.uid;
        if (!owner_is(each, reference.kind))
            continue;
        if (by_uid && !strcmp(each->self.uid, reference.uid))
            return each;
        if (!by_uid && each->created <= time && (!latest || each->created > latest->created))
            latest = each;
    }
    return latest;
}

struct owner *owner_add(struct pods *pods, const char *space, struct reference self)
{
    const char *none = pods->none;
    size_t number = pods_number(pods, pods->owner_keys, space, self.name, "");
    if (number == pods->first_owners.count)
        PUSH(pods->arena, pods->first_owners, NULL);
    struct owner *owner = NEW(pods->arena, struct owner);
    *owner = (struct owner){.space = pods_intern(pods, space),
                            .self = {pods_intern(pods, self.kind), pods_intern(pods, self.name),
                                     pods_intern(pods, self.uid)},
                            .parent = {none, none, none},
                            .roles = {none, none},
                            .created = TIME_UNKNOWN,
                            .namesake = pods->first_owners.items[number]};
    pods->first_owners.items[number] = owner;
    PUSH(pods->arena, pods->owners, owner);
    return owner;
}
