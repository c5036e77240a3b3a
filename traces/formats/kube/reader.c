/* Kubernetes has the objects that it has not yet deleted, and a site's Prometheus has their
 * history, from kube-state-metrics. Either is a trace, and so are both together. */
#include "traces/reader.h"

#include "base/error.h"
#include "traces/attempts.h"
#include "traces/formats/kube/families.h"
#include "traces/formats/kube/from_objects.h"
#include "traces/formats/kube/from_series.h"
#include "traces/formats/kube/jobs.h"
#include "traces/formats/kube/objects.h"
#include "traces/formats/kube/retention.h"
#include "traces/formats/kube/scrapes.h"
#include "traces/formats/kube/shares.h"
#include "traces/telemetry/prometheus.h"

struct sources {
    struct pods *pods;
    struct scrapes *scrapes; /* each is NULL until a file of its kind is read */
    struct snapshots *snapshots;
};

/* A folder may hold a site's nodes and queues beside a trace of another format. */
static bool detect(const struct reading *reading, const char *path, const char *head)
{
    static const char *const SIGNS[] = {"containers", "podSets", "Namespace"};
    (void)path;
    if (!kube_objects_detect(head))
        return prometheus_detect(head);
    bool has_jobs = reading->is_named;
    for (size_t i = 0; i < COUNT_OF(SIGNS); i++)
        has_jobs |= strstr(head, SIGNS[i]) != NULL;
    return has_jobs;
}

static bool holds_series(const char *head)
{
    const char *first = head + strspn(head, " \t\n");
    return !kube_objects_detect(head) && (*first == '{' || *first == '[') &&
           (prometheus_detect(head) || !strstr(head, "\"metadata\""));
}

static bool read_file(struct reading *reading, struct input *input, fsim_error *error)
{
    struct sources *sources = reading->state;
    if (!sources) {
        reading->state = sources = NEW(reading->scratch, struct sources);
        sources->pods = pods_create(reading);
    }
    if (holds_series(input_peek(input, INPUT_HEAD_BYTES))) {
        sources->scrapes = sources->scrapes ? sources->scrapes : scrapes_create(sources->pods);
        return scrapes_read(sources->scrapes, input, error);
    }
    sources->snapshots = sources->snapshots ? sources->snapshots : snapshots_create(sources->pods);
    return snapshots_read(sources->snapshots, input, error);
}

static void note_unknown_kinds(const struct pods *pods, struct trace *trace)
{
    for (size_t i = 0; i < pods->all.count; i++) {
        const struct pod *pod = &pods->all.items[i];
        if (!pod->family && pod->asks_for_gpus && text_ends_with(pod->owner.kind, "Job"))
            text_note(trace->arena, &trace->warnings,
                      "each pod of a %.60s is a job of its own, so a replay may start them apart",
                      pod->owner.kind);
    }
}

static void count_jobs_without_pods(const struct pods *pods, struct trace *trace)
{
    for (size_t i = 0; i < pods->owners.count; i++) {
        const struct owner *owner = pods->owners.items[i];
        if (owner_is(owner, "Job") && owner->created != TIME_UNKNOWN && !*owner->self.uid &&
            !owner->plan && !owner->pods && !owner->workload)
            trace_tally(trace, ROW_DROPPED, "a Job with no pod in the series", 0);
    }
}

static bool finish(struct reading *reading, fsim_error *error)
{
    const struct sources *sources = reading->state;
    struct pods *pods = sources->pods;
    struct trace *trace = reading->trace;
    if (sources->snapshots)
        snapshots_finish(sources->snapshots);
    if (sources->scrapes && !scrapes_finish(sources->scrapes, !sources->snapshots, error))
        return false;
    families_find(pods);
    if (!pods->all.count && !reading->bad_rows) {
        error_input(error, "these objects hold no Workload, Job or Pod");
        return error_remedy(error, "save what 'kubectl get workloads,jobs,pods -A -o json' prints; "
                                   "nodes and queues are for import-kube");
    }
    note_unknown_kinds(pods, trace);
    count_jobs_without_pods(pods, trace);
    trace->has_dates = true;
    if (!pods_find_shares(pods, error) || !kube_add_jobs(pods, error))
        return false;
    if (pods->opens == TIME_UNKNOWN)
        retention_check(reading->scratch, trace);
    return attempts_link(trace, error);
}

const struct reader kubernetes_reader = {"kubernetes", detect, read_file, finish};
