#include "traces/formats/kube/pod_spec.h"

#include "base/error.h"
#include "traces/formats/kube/constraints.h"
#include "traces/formats/kube/objects.h"

struct amounts {
    double of[RESOURCE_COUNT];
};

/* Adds those of `list` that `unless` lacks. */
static bool add_amounts(struct pods *pods, struct pod *pod, const cJSON *list, const cJSON *unless,
                        struct amounts *sum, fsim_error *error)
{
    const cJSON *entry;
    cJSON_ArrayForEach (entry, list) {
        const char *name = entry->string ? entry->string : "";
        struct gpu_resource gpu = gpu_resource_named(name);
        enum resource resource = resource_named(name, &gpu);
        double amount;
        if (resource == RESOURCE_COUNT || json_get(unless, name))
            continue;
        if (!quantity_read(entry, &amount, error))
            return false;
        if (isnan(amount) || amount == 0)
            continue;
        if (!request_is_sound(resource, amount))
            return error_input(error, "it cannot ask for %s of %.100s", number_format(amount).text,
                               name);
        if (gpu.is_gpu)
            pod_note_gpu(pods, pod, &gpu);
        sum->of[resource] += amount;
    }
    return true;
}

/* A limit with no request is the request too. A template often has only that. */
static bool add_requests(struct pods *pods, struct pod *pod, const cJSON *container,
                         struct amounts *sum, fsim_error *error)
{
    const cJSON *resources = json_get(container, "resources");
    const cJSON *requests = json_get(resources, "requests");
    return add_amounts(pods, pod, requests, NULL, sum, error) &&
           add_amounts(pods, pod, json_get(resources, "limits"), requests, sum, error);
}

/* An init container runs beside the sidecars that stand before it. */
static bool read_requests(struct pods *pods, struct pod *pod, const cJSON *spec, fsim_error *error)
{
    struct amounts running = {0}, peak = {0}, of_pod = {0}, overhead = {0};
    const cJSON *container;
    cJSON_ArrayForEach (container, json_get(spec, "initContainers")) {
        struct amounts beside = running;
        if (!add_requests(pods, pod, container, &beside, error))
            return false;
        if (!strcmp(kube_text(container, "restartPolicy"), "Always"))
            running = beside;
        for (int resource = 0; resource < RESOURCE_COUNT; resource++)
            peak.of[resource] = fmax(peak.of[resource], beside.of[resource]);
    }
    cJSON_ArrayForEach (container, json_get(spec, "containers"))
        if (!add_requests(pods, pod, container, &running, error))
            return false;
    if (!add_amounts(pods, pod, json_get(json_get(spec, "resources"), "requests"), NULL, &of_pod,
                     error) ||
        !add_amounts(pods, pod, json_get(spec, "overhead"), NULL, &overhead, error))
        return false;
    for (int resource = 0; resource < RESOURCE_COUNT; resource++) {
        double amount = overhead.of[resource] +
                        fmax(of_pod.of[resource], fmax(peak.of[resource], running.of[resource]));
        pod->requests[resource] = amount > 0 ? amount : (double)NAN;
    }
    return true;
}

void roles_read(struct pods *pods, const char **roles, const cJSON *labels)
{
    for (int role = 0; role < ROLE_COUNT; role++)
        if (pods->role_labels[role])
            pods_keep_stated(pods, &roles[role], kube_text(labels, pods->role_labels[role]));
}

bool time_limit_read(const cJSON *spec, const char *key, fsim_time *limit, fsim_error *error)
{
    double seconds;
    if (!quantity_read(json_get(spec, key), &seconds, error))
        return false;
    if (seconds >= 1 && seconds < time_in_seconds(TIME_LIMIT))
        *limit = time_min(*limit, (fsim_time)seconds * FSIM_SECOND);
    return true;
}

bool pod_read_spec(struct pods *pods, struct pod *pod, const cJSON *item, fsim_error *error)
{
    struct trace *trace = pods->reading->trace;
    const cJSON *metadata = json_get(item, "metadata"), *spec = json_get(item, "spec");
    const cJSON *labels = json_get(metadata, "labels");
    const cJSON *annotations = json_get(metadata, "annotations");
    if (!cJSON_IsArray(json_get(spec, "containers")))
        return error_input(error, "it has no list of containers");
    roles_read(pods, pod->roles, labels);
    pod_read_labels(pods, pod, labels, POD_LABELS);
    pods_keep_stated(pods, &pod->group, kube_text(annotations, POD_LABELS[LABEL_POD_GROUP]));
    pods_keep_stated(pods, &pod->workload, kube_text(annotations, WORKLOAD_ANNOTATION));
    pods_keep_stated(pods, &pod->priority_class, kube_text(spec, "priorityClassName"));
    if (!read_requests(pods, pod, spec, error))
        return false;
    if (pod->asks_for_gpus || !json_get(item, "status")) /* and not for each of the system's pods */
        pod->placement = placement_of(pods, spec);
    if (*pod->workload) /* Kueue may have chosen it */
        pod->placement.host = pods->none;
    if (!pod->asks_for_gpus && cJSON_GetArraySize(json_get(spec, "resourceClaims")))
        text_note(trace->arena, &trace->warnings,
                  "some pods claim devices by dynamic resource allocation, which is not read, so "
                  "any GPUs among those are missing");
    return kube_integer(spec, "priority", INT32_MIN, &pod->priority, error) &&
           time_limit_read(spec, "activeDeadlineSeconds", &pod->time_limit, error);
}
