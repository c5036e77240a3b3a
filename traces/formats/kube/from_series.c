#include "traces/formats/kube/from_series.h"

#include "base/error.h"
#include "traces/formats/kube/constraints.h"
#include "traces/formats/kube/scrapes.h"
#include "traces/telemetry/prometheus.h"
#include "traces/telemetry/series.h"

#include <ctype.h>
#include <sys/stat.h>

static const char *const NAMESPACE_LABELS[] = {"exported_namespace", "namespace", NULL};
static const char *const POD_NAME_LABELS[] = {"exported_pod", "pod", NULL};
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
    FACT_ANNOTATIONS,
    FACT_SELECTORS,
    FACT_TOLERATION,
    /* These are not of a pod. */
    FACT_JOB_CREATED,
    FACT_JOB_OWNER,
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
    [FACT_ANNOTATIONS] = "kube_pod_annotations",
    [FACT_SELECTORS] = "kube_pod_nodeselectors",
    [FACT_TOLERATION] = "kube_pod_tolerations",
    [FACT_JOB_CREATED] = "kube_job_created",
    [FACT_JOB_OWNER] = "kube_job_owner",
    [FACT_JOB_LABELS] = "kube_job_labels",
    [FACT_NAMESPACE_LABELS] = "kube_namespace_labels",
};

const char *series_spelling(struct arena *arena, const char *prefix, const char *key)
{
    text_buffer spelt = {0};
    text_append(arena, &spelt, "%s", text_starts_with(key, prefix) ? "" : prefix);
    for (unsigned char last = 0, at; (at = (unsigned char)*key++); last = at)
        text_append(arena, &spelt, "%s%c",
                    isupper(at) && (islower(last) || isdigit(last)) ? "_" : "",
                    isalnum(at) ? tolower(at) : '_');
    return spelt.items;
}

struct scrapes *scrapes_create(struct pods *pods)
{
    struct arena *arena = pods->arena;
    struct scrapes *scrapes = NEW(arena, struct scrapes);
    *scrapes = (struct scrapes){.pods = pods,
                                .seen = {FSIM_NEVER, TIME_UNKNOWN},
                                .step = FSIM_NEVER,
                                .pod_keys = names_create(arena),
                                .parent_keys = names_create(arena),
                                .container_keys = names_create(arena),
                                .node_keys = node_label_keys(pods)};
    for (int role = 0; role < ROLE_COUNT; role++)
        if (pods->role_labels[role])
            scrapes->role_labels[role] = series_spelling(arena, "label_", pods->role_labels[role]);
    for (int label = 0; label < POD_LABEL_COUNT; label++)
        scrapes->pod_labels[label] = series_spelling(arena, "label_", POD_LABELS[label]);
    scrapes->workload_annotation = series_spelling(arena, "annotation_", WORKLOAD_ANNOTATION);
    for (size_t i = 0; i < scrapes->node_keys.count; i++)
        PUSH(arena, scrapes->selector_keys,
             series_spelling(arena, "nodeselector_", scrapes->node_keys.items[i]));
    return scrapes;
}

static struct scraped_parent *parent_of(struct scrapes *scrapes, const struct series *series)
{
    struct pods *pods = scrapes->pods;
    const char *space = series_any_label(series, NAMESPACE_LABELS), *none = pods->none;
    const char *job = series_label(series, "job_name");
    size_t number = pods_number(pods, scrapes->parent_keys, space, job, "");
    if (number == scrapes->parents.count)
        PUSH(pods->arena, scrapes->parents,
             (struct scraped_parent){pods_intern(pods, space),
                                     pods_intern(pods, job),
                                     {none, none},
                                     {none, none, none}});
    return &scrapes->parents.items[number];
}

static struct scraped_pod *pod_of(struct scrapes *scrapes, const struct series *series)
{
    struct pods *pods = scrapes->pods;
    const char *space = series_any_label(series, NAMESPACE_LABELS);
    const char *name = series_any_label(series, POD_NAME_LABELS),
               *uid = series_label(series, "uid");
    size_t number = pods_number(pods, scrapes->pod_keys, space, name, uid);
    if (number == scrapes->all.count) {
        struct scraped_pod scraped = {pod_blank(pods, space, name), .first_ended = FSIM_NEVER};
        scraped.pod.uid = pods_intern(pods, uid);
        scraped.scheduled = scraped.acknowledged = scraped.completed = TIME_UNKNOWN;
        scraped.last_seen = scraped.last_running = TIME_UNKNOWN;
        PUSH(pods->arena, scrapes->all, scraped);
    }
    return &scrapes->all.items[number];
}

static bool refuse_value(const struct series *series, double value, fsim_error *error)
{
    return error_input(error, "%s of %.100s/%.100s cannot be %s", series->name,
                       series_any_label(series, NAMESPACE_LABELS),
                       *series_label(series, "job_name")
                           ? series_label(series, "job_name")
                           : series_any_label(series, POD_NAME_LABELS),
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

/* `kind` is for one that is new. */
static struct container *container_of(struct scrapes *scrapes, struct scraped_pod *scraped,
                                      const struct series *series, enum container_kind kind)
{
    struct pods *pods = scrapes->pods;
    size_t number = pods_number(pods, scrapes->container_keys,
                                names_text(scrapes->pod_keys, (int)(scraped - scrapes->all.items)),
                                kind == CONTAINER_UNTOLD ? "init"
                                : kind == CONTAINER_MAIN ? "main"
                                                         : "",
                                series_any_label(series, CONTAINER_LABELS));
    if (number == scrapes->containers.count) {
        struct container *container = NEW(pods->arena, struct container);
        *container = (struct container){kind, .next = scraped->containers};
        scraped->containers = container;
        PUSH(pods->arena, scrapes->containers, container);
    }
    return scrapes->containers.items[number];
}

static void read_init_info(struct container *container, const struct series *series)
{
    if (!strcmp(series_label(series, "restart_policy"), "Always"))
        container->kind = CONTAINER_SIDECAR;
    else if (container->kind == CONTAINER_UNTOLD)
        container->kind = CONTAINER_INIT;
}

/* One container's request comes in several series: before and after it has a node, from each
 * replica of the exporter, and on each page. */
static bool read_request(struct scrapes *scrapes, struct scraped_pod *scraped,
                         const struct series *series, enum container_kind kind, const char *name,
                         fsim_error *error)
{
    struct gpu_resource gpu = gpu_resource_named(name);
    enum resource resource = resource_named(name, &gpu);
    pods_keep_stated(scrapes->pods, &scraped->pod.node, series_any_label(series, NODE_LABELS));
    double amount = 0;
    for (size_t i = 0; resource != RESOURCE_COUNT && i < series->count; i++) {
        if (!request_is_sound(resource, series->points[i].value))
            return refuse_value(series, series->points[i].value, error);
        amount = fmax(amount, series->points[i].value);
    }
    if (amount <= 0)
        return true;
    if (gpu.is_gpu)
        pod_note_gpu(scrapes->pods, &scraped->pod, &gpu);
    double *request = &container_of(scrapes, scraped, series, kind)->requests[resource];
    *request = fmax(*request, amount);
    return true;
}

static void read_owner(struct pods *pods, struct reference *owner, const struct series *series)
{
    if (!*owner->kind || !strcmp(series_label(series, "owner_is_controller"), "true")) {
        pods_keep_stated(pods, &owner->kind, series_label(series, "owner_kind"));
        pods_keep_stated(pods, &owner->name, series_label(series, "owner_name"));
    }
}

static void read_phase(struct scraped_pod *scraped, const struct series *series)
{
    const char *phase = series_label(series, "phase");
    bool running = !strcmp(phase, "Running");
    const char *outcome = outcome_of_phase(phase);
    for (size_t i = 0; i < series->count; i++) {
        const struct point *point = &series->points[i];
        if (point->value == 1 && running)
            scraped->last_running = time_max(scraped->last_running, point->time);
        if (point->value == 1 && *outcome) {
            scraped->first_ended = time_min(scraped->first_ended, point->time);
            scraped->pod.outcome = outcome;
        }
    }
}

/* Labels that come to one spelling, as costCenter and cost-center do, are numbered instead. */
static const char *role_in(struct scrapes *scrapes, const struct series *series, const char *label)
{
    struct pods *pods = scrapes->pods;
    const char *value = series_label(series, label);
    for (int number = 1; !*series_label(series, label); number++) {
        pods->key.count = 0;
        text_append(pods->arena, &pods->key, "%s_conflict%d", label, number);
        const char *twin = series_label(series, pods->key.items);
        if (!*twin)
            break;
        if (*value && strcmp(value, twin) != 0) {
            scrapes->clashing_label = label;
            return "";
        }
        value = twin;
    }
    return value;
}

static void read_roles(struct scrapes *scrapes, const char **roles, const struct series *series)
{
    for (int role = 0; role < ROLE_COUNT; role++)
        if (scrapes->role_labels[role])
            pods_keep_stated(scrapes->pods, &roles[role],
                             role_in(scrapes, series, scrapes->role_labels[role]));
}

/* Only the cluster's features tell which label a series' spelling stands for. */
static void read_selector(const struct scrapes *scrapes, struct pod *pod,
                          const struct series *series)
{
    struct arena *scratch = arena_child(scrapes->pods->arena);
    cJSON *spec = json_document(scratch), *selector = json_add_object(spec, "nodeSelector");
    for (size_t i = 0; i < scrapes->node_keys.count; i++) {
        const char *value = series_label(series, scrapes->selector_keys.items[i]);
        if (*value)
            json_add_text(selector, scrapes->node_keys.items[i], value);
    }
    pod->placement.selector = placement_of(scrapes->pods, spec).selector;
    arena_destroy(scratch);
}

static void read_trait(struct scrapes *scrapes, struct pod *pod, enum fact fact,
                       const struct series *series)
{
    struct pods *pods = scrapes->pods;
    switch (fact) {
    case FACT_OWNER:
        read_owner(pods, &pod->owner, series);
        break;
    case FACT_INFO:
        pods_keep_stated(pods, &pod->node, series_any_label(series, NODE_LABELS));
        pods_keep_stated(pods, &pod->priority_class, series_label(series, "priority_class"));
        break;
    case FACT_ANNOTATIONS:
        pods_keep_stated(pods, &pod->workload, series_label(series, scrapes->workload_annotation));
        break;
    case FACT_SELECTORS:
        read_selector(scrapes, pod, series);
        break;
    case FACT_TOLERATION:
        placement_tolerate(pods, &pod->placement, series->labels);
        break;
    default:
        read_roles(scrapes, pod->roles, series);
        pod_read_labels(pods, pod, series->labels, scrapes->pod_labels);
    }
}

static bool read_of_pod(struct scrapes *scrapes, struct scraped_pod *scraped, enum fact fact,
                        const struct series *series, fsim_error *error)
{
    const char *resource = series_label(series, "resource");
    switch (fact) {
    case FACT_REQUEST:
        return read_request(scrapes, scraped, series, CONTAINER_MAIN, resource, error);
    case FACT_INIT_REQUEST:
        return read_request(scrapes, scraped, series, CONTAINER_UNTOLD, resource, error);
    case FACT_CPU_OVERHEAD:
        return read_request(scrapes, scraped, series, CONTAINER_OVERHEAD, "cpu", error);
    case FACT_MEMORY_OVERHEAD:
        return read_request(scrapes, scraped, series, CONTAINER_OVERHEAD, "memory", error);
    case FACT_INIT_INFO:
        read_init_info(container_of(scrapes, scraped, series, CONTAINER_UNTOLD), series);
        return true;
    case FACT_CREATED:
        return read_created(&scraped->pod, series, error);
    case FACT_SCHEDULED:
        return keep_latest(series, &scraped->scheduled, error);
    case FACT_ACKNOWLEDGED:
        return keep_latest(series, &scraped->acknowledged, error);
    case FACT_COMPLETED:
        return keep_latest(series, &scraped->completed, error);
    case FACT_PHASE:
        read_phase(scraped, series);
        return true;
    default:
        read_trait(scrapes, &scraped->pod, fact, series);
        return true;
    }
}

static bool read_of_parent(struct scrapes *scrapes, enum fact fact, const struct series *series,
                           fsim_error *error)
{
    struct scraped_parent *parent = parent_of(scrapes, series);
    read_roles(scrapes, parent->roles, series);
    if (fact == FACT_JOB_OWNER)
        read_owner(scrapes->pods, &parent->owner, series);
    for (size_t i = 0; fact == FACT_JOB_CREATED && i < series->count; i++) {
        fsim_time time;
        size_t count = parent->created.count;
        if (!time_at(series, i, &time, error))
            return false;
        if (time != TIME_UNKNOWN && (!count || parent->created.items[count - 1] != time))
            PUSH(scrapes->pods->arena, parent->created, time);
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

static bool wants(void *context, const char *name)
{
    struct scrapes *scrapes = context;
    scrapes->has_telemetry |= name && series_source_named(name);
    return !name || fact_named(name) != FACT_COUNT;
}

static bool visit(void *context, const struct series *series, fsim_error *error)
{
    struct scrapes *scrapes = context;
    if (!series->name)
        return error_input(error, "a series has no __name__, so what it tells is unknown") ||
               error_remedy(error, "query the bare metrics, as fleetsim-prometheus does");
    enum fact fact = fact_named(series->name);
    if (fact >= FACT_JOB_CREATED)
        return read_of_parent(scrapes, fact, series, error);
    if (!*series_any_label(series, POD_NAME_LABELS))
        return error_input(error, "a series of %s has no pod label", series->name);
    struct scraped_pod *scraped = pod_of(scrapes, series);
    for (size_t i = 0; i < series->count; i++) {
        fsim_time time = series->points[i].time;
        scraped->last_seen = time_max(scraped->last_seen, time);
        scrapes->seen.from = time_min(scrapes->seen.from, time);
        if (i && time > series->points[i - 1].time)
            scrapes->step = time_min(scrapes->step, time - series->points[i - 1].time);
    }
    scrapes->seen.to = time_max(scrapes->seen.to, scraped->last_seen);
    return read_of_pod(scrapes, scraped, fact, series, error);
}

static bool can_be_read_again(const struct input *input)
{
    struct stat status;
    return !stat(input_name(input), &status) && S_ISREG(status.st_mode);
}

bool scrapes_read(struct scrapes *scrapes, struct input *input, fsim_error *error)
{
    struct reading *reading = scrapes->pods->reading;
    struct trace *trace = reading->trace;
    struct series_visitor visitor = {scrapes, wants, visit, trace->arena, &trace->warnings};
    scrapes->has_telemetry = false;
    if (!prometheus_read(reading->file_scratch, input, &visitor, error))
        return false;
    if (scrapes->has_telemetry && !can_be_read_again(input))
        text_note(trace->arena, &trace->warnings,
                  "the GPU telemetry in %s is not joined, since a pipe can be read only once; save "
                  "it as a file",
                  input_name(input));
    else if (scrapes->has_telemetry)
        PUSH(reading->scratch, reading->telemetry, arena_text(reading->scratch, input_name(input)));
    return true;
}
