#include "traces/formats/kube/pods.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/number.h"
#include "traces/formats/kube/resources.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

static const char *const NAMESPACE_LABELS[] = {"exported_namespace", "namespace", NULL};
static const char *const POD_LABELS[] = {"exported_pod", "pod", NULL};
static const char *const CONTAINER_LABELS[] = {"exported_container", "container", NULL};
static const char *const NODE_LABELS[] = {"exported_node", "node", NULL};

enum fact {
    FACT_REQUEST,
    FACT_INIT_REQUEST,
    FACT_INIT_INFO,
    FACT_CPU_OVERHEAD,
    FACT_MEMORY_OVERHEAD,
    FACT_OWNER,
    FACT_CREATED,
    FACT_SCHEDULED,
    FACT_ACKNOWLEDGED,
    FACT_COMPLETED,
    FACT_PHASE,
    FACT_INFO,
    FACT_LABELS,
    /* These are not of a pod. */
    FACT_JOB_CREATED,
    FACT_JOB_LABELS,
    FACT_NAMESPACE_LABELS,
    FACT_COUNT
};

static const char *const METRICS[FACT_COUNT] = {
    [FACT_REQUEST] = "kube_pod_container_resource_requests",
    [FACT_INIT_REQUEST] = "kube_pod_init_container_resource_requests",
    [FACT_INIT_INFO] = "kube_pod_init_container_info",
    [FACT_CPU_OVERHEAD] = "kube_pod_overhead_cpu_cores",
    [FACT_MEMORY_OVERHEAD] = "kube_pod_overhead_memory_bytes",
    [FACT_OWNER] = "kube_pod_owner",
    [FACT_CREATED] = "kube_pod_created",
    [FACT_SCHEDULED] = "kube_pod_status_scheduled_time",
    [FACT_ACKNOWLEDGED] = "kube_pod_start_time",
    [FACT_COMPLETED] = "kube_pod_completion_time",
    [FACT_PHASE] = "kube_pod_status_phase",
    [FACT_INFO] = "kube_pod_info",
    [FACT_LABELS] = "kube_pod_labels",
    [FACT_JOB_CREATED] = "kube_job_created",
    [FACT_JOB_LABELS] = "kube_job_labels",
    [FACT_NAMESPACE_LABELS] = "kube_namespace_labels",
};

static const double MOST_REQUESTED[RESOURCE_COUNT] = {1e6, 1e18, 1e6};

/* kube-state-metrics writes example.com/costCenter as label_example_com_cost_center. */
static const char *label_in_series(struct arena *arena, const char *label)
{
    text_buffer spelt = {0};
    text_append(arena, &spelt, "%s", text_starts_with(label, "label_") ? "" : "label_");
    for (unsigned char last = 0, at; (at = (unsigned char)*label++); last = at)
        text_append(arena, &spelt, "%s%c",
                    isupper(at) && (islower(last) || isdigit(last)) ? "_" : "",
                    isalnum(at) ? tolower(at) : '_');
    return spelt.items;
}

struct pods *pods_create(struct arena *arena, const char *const labels[ROLE_COUNT])
{
    struct pods *pods = NEW(arena, struct pods);
    *pods = (struct pods){.arena = arena,
                          .seen = {FSIM_NEVER, TIME_UNKNOWN},
                          .texts = names_create(arena),
                          .pod_keys = names_create(arena),
                          .parent_keys = names_create(arena),
                          .container_keys = names_create(arena)};
    for (int role = 0; role < ROLE_COUNT; role++)
        pods->role_labels[role] = labels[role] ? label_in_series(arena, labels[role]) : NULL;
    return pods;
}

static const char *intern(struct pods *pods, const char *text)
{
    return names_text(pods->texts, names_add(pods->texts, text));
}

static void keep_stated(struct pods *pods, const char **kept, const char *text)
{
    if (*text)
        *kept = intern(pods, text);
}

static size_t number_key(struct pods *pods, struct names *keys, const char *a, const char *b,
                         const char *c)
{
    pods->key.count = 0;
    text_append(pods->arena, &pods->key, "%s\n%s\n%s", a, b, c);
    return (size_t)names_add(keys, pods->key.items);
}

struct pod_parent *pods_parent(struct pods *pods, const char *space, const char *job)
{
    size_t number = number_key(pods, pods->parent_keys, space, job, "");
    if (number == pods->parents.count)
        PUSH(pods->arena, pods->parents, (struct pod_parent){0});
    return &pods->parents.items[number];
}

static struct pod *pod_of(struct pods *pods, const struct series *series)
{
    const char *space = series_any_label(series, NAMESPACE_LABELS);
    const char *name = series_any_label(series, POD_LABELS);
    size_t number = number_key(pods, pods->pod_keys, space, name, series_label(series, "uid"));
    if (number == pods->all.count) {
        const char *none = intern(pods, "");
        struct pod pod = {.space = intern(pods, space),
                          .name = intern(pods, name),
                          .roles = {none, none},
                          .requests = {NAN, NAN, NAN},
                          .first_ended = FSIM_NEVER};
        pod.node = pod.owner_kind = pod.owner = pod.priority_class = none;
        pod.profile = pod.outcome = none;
        pod.created = pod.scheduled = pod.acknowledged = pod.completed = TIME_UNKNOWN;
        pod.last_seen = pod.last_running = TIME_UNKNOWN;
        PUSH(pods->arena, pods->all, pod);
    }
    return &pods->all.items[number];
}

static bool refuse_value(const struct series *series, double value, fsim_error *error)
{
    return error_input(error, "%s of %.100s/%.100s cannot be %s", series->name,
                       series_any_label(series, NAMESPACE_LABELS),
                       *series_label(series, "job_name") ? series_label(series, "job_name")
                                                         : series_any_label(series, POD_LABELS),
                       number_format(value).text);
}

/* A value that is itself a time. NaN and 0 mean none. */
static bool time_at(const struct series *series, size_t at, fsim_time *time, fsim_error *error)
{
    double value = series->points[at].value;
    *time = TIME_UNKNOWN;
    return isnan(value) || value == 0 || (value > 0 && time_from_seconds(value, time)) ||
           refuse_value(series, value, error);
}

static bool keep_latest(const struct series *series, fsim_time *kept, fsim_error *error)
{
    for (size_t i = 0; i < series->count; i++) {
        fsim_time time;
        if (!time_at(series, i, &time, error))
            return false;
        *kept = time_max(*kept, time);
    }
    return true;
}

static bool read_created(struct pod *pod, const struct series *series, fsim_error *error)
{
    for (size_t i = 0; i < series->count; i++) {
        fsim_time time;
        if (!time_at(series, i, &time, error))
            return false;
        if (time != TIME_UNKNOWN && pod->created != TIME_UNKNOWN && time != pod->created) {
            error_input(error, "two pods named %.100s/%.100s cannot be told apart", pod->space,
                        pod->name);
            return error_remedy(error, "export series that keep their uid label");
        }
        pod->created = time_max(pod->created, time);
    }
    return true;
}

static void note_gpu_size(struct pods *pods, struct pod *pod, const struct gpu_resource *gpu)
{
    const char *profile = intern(pods, gpu->profile);
    pod->mixes_sizes |=
        pod->asks_for_gpus && (pod->profile != profile || pod->partitions != gpu->partitions);
    pod->asks_for_gpus = true;
    pod->partitions = gpu->partitions;
    pod->profile = profile;
}

/* `kind` is for one that is new. */
static struct container *container_of(struct pods *pods, struct pod *pod,
                                      const struct series *series, enum container_kind kind)
{
    bool is_init = kind == CONTAINER_UNTOLD;
    size_t number = number_key(pods, pods->container_keys,
                               names_text(pods->pod_keys, (int)(pod - pods->all.items)),
                               is_init                  ? "init"
                               : kind == CONTAINER_MAIN ? "main"
                                                        : "",
                               series_any_label(series, CONTAINER_LABELS));
    if (number == pods->containers.count) {
        struct container *container = NEW(pods->arena, struct container);
        *container = (struct container){kind, .next = pod->containers};
        pod->containers = container;
        PUSH(pods->arena, pods->containers, container);
    }
    return pods->containers.items[number];
}

static void read_init_info(struct pods *pods, struct pod *pod, const struct series *series)
{
    struct container *container = container_of(pods, pod, series, CONTAINER_UNTOLD);
    if (!strcmp(series_label(series, "restart_policy"), "Always"))
        container->kind = CONTAINER_SIDECAR;
    else if (container->kind == CONTAINER_UNTOLD)
        container->kind = CONTAINER_INIT;
}

/* One container's request comes in several series: before and after it has a node, from each
 * replica of the exporter, and on each page. */
static bool read_request(struct pods *pods, struct pod *pod, const struct series *series,
                         enum container_kind kind, const char *name, fsim_error *error)
{
    struct gpu_resource gpu = gpu_resource_named(name);
    enum resource resource = gpu.is_gpu                ? RESOURCE_GPUS
                             : !strcmp(name, "cpu")    ? RESOURCE_CPUS
                             : !strcmp(name, "memory") ? RESOURCE_BYTES
                                                       : RESOURCE_COUNT;
    keep_stated(pods, &pod->node, series_any_label(series, NODE_LABELS));
    double amount = 0;
    for (size_t i = 0; resource != RESOURCE_COUNT && i < series->count; i++) {
        double value = series->points[i].value;
        if (!(value >= 0 && value <= MOST_REQUESTED[resource]) ||
            (gpu.is_gpu && value != floor(value)))
            return refuse_value(series, value, error);
        amount = fmax(amount, value);
    }
    if (amount <= 0)
        return true;
    if (gpu.is_gpu)
        note_gpu_size(pods, pod, &gpu);
    pod->shares_gpu |= gpu.is_shared;
    double *request = &container_of(pods, pod, series, kind)->requests[resource];
    *request = fmax(*request, amount);
    return true;
}

static void read_owner(struct pods *pods, struct pod *pod, const struct series *series)
{
    if (!*pod->owner_kind || !strcmp(series_label(series, "owner_is_controller"), "true")) {
        keep_stated(pods, &pod->owner_kind, series_label(series, "owner_kind"));
        keep_stated(pods, &pod->owner, series_label(series, "owner_name"));
    }
}

static void read_phase(struct pod *pod, const struct series *series)
{
    const char *phase = series_label(series, "phase");
    bool running = !strcmp(phase, "Running");
    const char *outcome = !strcmp(phase, "Succeeded") ? "COMPLETED"
                          : !strcmp(phase, "Failed")  ? "FAILED"
                                                      : NULL;
    for (size_t i = 0; i < series->count; i++) {
        const struct point *point = &series->points[i];
        if (point->value == 1 && running)
            pod->last_running = time_max(pod->last_running, point->time);
        if (point->value == 1 && outcome) {
            pod->first_ended = time_min(pod->first_ended, point->time);
            pod->outcome = outcome;
        }
    }
}

/* Labels that come to one spelling, as costCenter and cost-center do, are numbered instead. */
static const char *role_in(struct pods *pods, const struct series *series, const char *label)
{
    const char *value = series_label(series, label);
    for (int number = 1; !*series_label(series, label); number++) {
        pods->key.count = 0;
        text_append(pods->arena, &pods->key, "%s_conflict%d", label, number);
        const char *twin = series_label(series, pods->key.items);
        if (!*twin)
            break;
        if (*value && strcmp(value, twin) != 0) {
            pods->clashing_label = label;
            return "";
        }
        value = twin;
    }
    return value;
}

static void read_roles(struct pods *pods, const char **roles, const struct series *series)
{
    for (int role = 0; role < ROLE_COUNT; role++)
        if (pods->role_labels[role])
            keep_stated(pods, &roles[role], role_in(pods, series, pods->role_labels[role]));
}

static bool read_of_pod(struct pods *pods, struct pod *pod, enum fact fact,
                        const struct series *series, fsim_error *error)
{
    switch (fact) {
    case FACT_REQUEST:
        return read_request(pods, pod, series, CONTAINER_MAIN, series_label(series, "resource"),
                            error);
    case FACT_INIT_REQUEST:
        return read_request(pods, pod, series, CONTAINER_UNTOLD, series_label(series, "resource"),
                            error);
    case FACT_CPU_OVERHEAD:
        return read_request(pods, pod, series, CONTAINER_OVERHEAD, "cpu", error);
    case FACT_MEMORY_OVERHEAD:
        return read_request(pods, pod, series, CONTAINER_OVERHEAD, "memory", error);
    case FACT_INIT_INFO:
        read_init_info(pods, pod, series);
        return true;
    case FACT_CREATED:
        return read_created(pod, series, error);
    case FACT_SCHEDULED:
        return keep_latest(series, &pod->scheduled, error);
    case FACT_ACKNOWLEDGED:
        return keep_latest(series, &pod->acknowledged, error);
    case FACT_COMPLETED:
        return keep_latest(series, &pod->completed, error);
    case FACT_OWNER:
        read_owner(pods, pod, series);
        return true;
    case FACT_PHASE:
        read_phase(pod, series);
        return true;
    case FACT_INFO:
        keep_stated(pods, &pod->node, series_any_label(series, NODE_LABELS));
        keep_stated(pods, &pod->priority_class, series_label(series, "priority_class"));
        return true;
    default:
        read_roles(pods, pod->roles, series);
        return true;
    }
}

static bool read_of_parent(struct pods *pods, enum fact fact, const struct series *series,
                           fsim_error *error)
{
    struct pod_parent *parent = pods_parent(pods, series_any_label(series, NAMESPACE_LABELS),
                                            series_label(series, "job_name"));
    read_roles(pods, parent->roles, series);
    for (size_t i = 0; fact == FACT_JOB_CREATED && i < series->count; i++) {
        fsim_time time;
        size_t count = parent->created.count;
        if (!time_at(series, i, &time, error))
            return false;
        if (time != TIME_UNKNOWN && (!count || parent->created.items[count - 1] != time))
            PUSH(pods->arena, parent->created, time);
    }
    return true;
}

static enum fact fact_named(const char *name)
{
    enum fact fact = 0;
    while (fact < FACT_COUNT && strcmp(METRICS[fact], name) != 0)
        fact++;
    return fact;
}

bool pods_use_metric(const char *name)
{
    return fact_named(name) != FACT_COUNT;
}

bool pods_add_series(struct pods *pods, const struct series *series, fsim_error *error)
{
    enum fact fact = fact_named(series->name);
    if (fact >= FACT_JOB_CREATED)
        return read_of_parent(pods, fact, series, error);
    if (!*series_any_label(series, POD_LABELS))
        return error_input(error, "a series of %s has no pod label", series->name);
    if (pods->all.count > MAX_JOBS)
        return error_input(error, "the trace passes the limit of %d pods", MAX_JOBS);
    struct pod *pod = pod_of(pods, series);
    for (size_t i = 0; i < series->count; i++) {
        pod->last_seen = time_max(pod->last_seen, series->points[i].time);
        pods->seen.from = time_min(pods->seen.from, series->points[i].time);
    }
    pods->seen.to = time_max(pods->seen.to, pod->last_seen);
    return read_of_pod(pods, pod, fact, series, error);
}

struct request_doubts pods_add_up(struct pods *pods)
{
    struct request_doubts doubts[RESOURCE_COUNT] = {{0}};
    for (size_t i = 0; i < pods->all.count; i++) {
        struct pod *pod = &pods->all.items[i];
        bool has_run = pod->scheduled != TIME_UNKNOWN || pod->acknowledged != TIME_UNKNOWN;
        for (enum resource resource = 0; resource < RESOURCE_COUNT; resource++)
            pod->requests[resource] =
                request_of_pod(pod->containers, resource,
                               has_run ? &doubts[resource] : &(struct request_doubts){0});
    }
    return doubts[RESOURCE_GPUS];
}
