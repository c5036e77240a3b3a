/* Kubernetes keeps no history of jobs, but a site's Prometheus does, from kube-state-metrics. */
#include "traces/reader.h"

#include "base/error.h"
#include "traces/formats/kube/jobs.h"
#include "traces/formats/kube/shares.h"
#include "traces/telemetry/series.h"

#include <string.h>
#include <sys/stat.h>

struct file_reader {
    struct pods *pods;
    bool has_telemetry;
};

static bool detect(const struct reading *reading, const char *path, const char *head)
{
    (void)reading;
    (void)path;
    return prometheus_detect(head);
}

static bool wants(void *context, const char *name)
{
    struct file_reader *reader = context;
    reader->has_telemetry |= name && series_source_named(name);
    return !name || pods_use_metric(name);
}

static bool visit(void *context, const struct series *series, fsim_error *error)
{
    struct file_reader *reader = context;
    if (series->name)
        return pods_add_series(reader->pods, series, error);
    error_input(error, "a series has no __name__, so what it tells is unknown");
    return error_remedy(error, "query the bare metrics, as fleetsim-prometheus does");
}

static bool can_be_read_again(const struct input *input)
{
    struct stat status;
    return !stat(input_name(input), &status) && S_ISREG(status.st_mode);
}

static bool read_file(struct reading *reading, struct input *input, fsim_error *error)
{
    struct trace *trace = reading->trace;
    const char *const labels[ROLE_COUNT] = {
        [ROLE_TEAM] = settings_text(reading->given, "team-label"),
        [ROLE_USER] = settings_text(reading->given, "user-label")};
    if (!reading->state)
        reading->state = pods_create(reading->scratch, labels);
    struct file_reader reader = {reading->state};
    struct series_visitor visitor = {&reader, wants, visit, trace->arena, &trace->warnings};
    if (!prometheus_read(reading->file_scratch, input, &visitor, error))
        return false;
    if (reader.has_telemetry && !can_be_read_again(input))
        text_note(trace->arena, &trace->warnings,
                  "the GPU telemetry in %s is not joined, since a pipe can be read only once; save "
                  "it as a file",
                  input_name(input));
    else if (reader.has_telemetry)
        PUSH(reading->scratch, reading->telemetry, arena_text(reading->scratch, input_name(input)));
    return true;
}

static bool any_pod(const struct pods *pods, bool (*has)(const struct pod *))
{
    for (size_t i = 0; i < pods->all.count; i++)
        if (has(&pods->all.items[i]))
            return true;
    return false;
}

static bool has_request(const struct pod *pod)
{
    bool stated = false;
    for (int resource = 0; resource < RESOURCE_COUNT; resource++)
        stated |= !isnan(pod->requests[resource]);
    return stated;
}

static bool has_start(const struct pod *pod)
{
    return pod->scheduled != TIME_UNKNOWN || pod->acknowledged != TIME_UNKNOWN;
}

static bool has_profile(const struct pod *pod)
{
    return *pod->profile;
}

static bool has_owner(const struct pod *pod)
{
    return *pod->owner_kind;
}

static bool has_end(const struct pod *pod)
{
    return pod->completed != TIME_UNKNOWN || *pod->outcome || pod->last_running != TIME_UNKNOWN;
}

/* NULL unless all the node's slices are of one size. */
static const char *sole_profile(const struct cluster *cluster, const char *node)
{
    int number = names_find(cluster->node_names, node);
    const fsim_layout *layout = number < 0 ? NULL : cluster->nodes.items[number].mig;
    for (int i = 1; layout && i < layout->count; i++)
        if (layout->slices[i].profile != layout->slices[0].profile)
            return NULL;
    return layout ? layout->slices[0].profile->name : NULL;
}

/* Under the MIG strategy `single` a slice is called nvidia.com/gpu, and only its node tells. */
static void find_slices(struct pods *pods, const struct cluster *cluster, struct trace *trace)
{
    if (!cluster || any_pod(pods, has_profile))
        return;
    for (size_t i = 0; i < pods->all.count; i++) {
        struct pod *pod = &pods->all.items[i];
        const char *profile = sole_profile(cluster, pod->node);
        if (!profile || !(pod->requests[RESOURCE_GPUS] > 0))
            continue;
        pod->profile = names_text(pods->texts, names_add(pods->texts, profile));
        text_note(trace->arena, &trace->assumptions,
                  "On the nodes that the cluster file has carved, nvidia.com/gpu means a slice.");
    }
}

static void warn_of_other_gangs(const struct pods *pods, struct trace *trace)
{
    for (size_t i = 0; i < pods->all.count; i++) {
        const char *kind = pods->all.items[i].owner_kind;
        if (strcmp(kind, "Job") != 0 &&
            (text_ends_with(kind, "Job") || !strcmp(kind, "RayCluster")))
            text_note(trace->arena, &trace->warnings,
                      "each pod of a %.60s is a job of its own, so a replay may start them apart",
                      kind);
    }
}

static void warn_of_doubts(const struct pods *pods, struct request_doubts doubts,
                           struct trace *trace)
{
    if (doubts.of_kind)
        text_note(trace->arena, &trace->warnings,
                  "the series lack kube_pod_init_container_info for init containers with GPUs, so "
                  "those are not taken for sidecars, whose GPUs would add to their pod's");
    if (doubts.of_order)
        text_note(trace->arena, &trace->assumptions,
                  "An init container with GPUs ends before its pod's sidecars start. The series do "
                  "not give their order.");
    if (pods->clashing_label)
        text_note(trace->arena, &trace->warnings,
                  "several labels with different values come to the name %.100s, so it is not read "
                  "where they meet; keep one in --metric-labels-allowlist",
                  pods->clashing_label);
}

static bool finish(struct reading *reading, fsim_error *error)
{
    struct pods *pods = reading->state;
    struct trace *trace = reading->trace;
    warn_of_doubts(pods, pods_add_up(pods), trace);
    const char *missing = !any_pod(pods, has_request) ? "kube_pod_container_resource_requests"
                          : !any_pod(pods, has_start) ? "kube_pod_status_scheduled_time"
                                                      : NULL;
    if (missing) {
        error_input(error, "these series hold no jobs: they lack %s", missing);
        return error_remedy(error, "'fleetsim-prometheus --kube' fetches all that is needed; GPU "
                                   "telemetry for another trace goes after --usage");
    }
    if (!any_pod(pods, has_owner))
        text_note(trace->arena, &trace->warnings,
                  "the series lack kube_pod_owner, so each pod is a job, and none is serving");
    if (!any_pod(pods, has_end))
        text_note(trace->arena, &trace->warnings,
                  "the series lack kube_pod_completion_time, so each pod runs until its last "
                  "sample, though a finished pod stays until it is deleted");
    warn_of_other_gangs(pods, trace);
    find_slices(pods, reading->cluster, trace);
    trace->has_dates = true;
    return pods_find_shares(pods, reading, error) && kube_add_jobs(pods, trace, error);
}

const struct reader kubernetes_reader = {"kubernetes", detect, read_file, finish};
