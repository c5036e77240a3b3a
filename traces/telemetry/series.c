#include "traces/telemetry/series.h"

#include "base/error.h"
#include "traces/telemetry/prometheus.h"

#include <string.h>
#include <strings.h>

/* The list is in fleetsim-prometheus. */
static const struct series_source SOURCES[] = {
#define METRIC(name, metric, scale) {#name, METRIC_##metric, scale},
#include "metrics.def"
#undef METRIC
};

/* Prometheus' own `job` is the scrape job, and never a batch job. */
static const char *const JOB_LABELS[] = {"hpc_job",    "jobid",        "job_id", "jobId",
                                         "slurmjobid", "slurm_job_id", NULL};
static const char *const HOST_LABELS[] = {"Hostname",        "hostname", "host",     "node",
                                          "kubernetes_node", "nodename", "instance", NULL};
static const char *const UUID_LABELS[] = {"UUID", "uuid", NULL};
static const char *const INDEX_LABELS[] = {"gpu", "minor_number", NULL};

/* Where the scrape has labels of these names too, the exporter's are renamed exported_. */
static const char *const POD_LABELS[] = {"exported_pod", "pod", "pod_name", NULL};
static const char *const NAMESPACE_LABELS[] = {"exported_namespace", "namespace", "pod_namespace",
                                               NULL};

/* Those that a scrape, or the exporter itself, names after the exporter's pod. */
static const char *const TARGET_LABELS[] = {"job", "service", "app", "Hostname", "hostname"};

struct series_reader {
    struct telemetry *telemetry;
    struct arena *arena;
    const char *path;
    text_buffer pod;
};

const struct series_source *series_source_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(SOURCES); i++)
        if (!strcasecmp(name, SOURCES[i].name))
            return &SOURCES[i];
    return NULL;
}

bool series_is_metrics_page(const char *head)
{
    for (const char *line = head; *line; line += strspn(line, "\n")) {
        for (size_t i = 0; i < COUNT_OF(SOURCES); i++)
            if (text_starts_with(line, SOURCES[i].name) && line[strlen(SOURCES[i].name)] == '{')
                return true;
        if (text_starts_with(line, "# TYPE ") || text_starts_with(line, "# HELP "))
            return true;
        line += strcspn(line, "\n");
    }
    return false;
}

/* FB_USED_RATIO and FB_USED_PERCENT are other metrics than FB_USED. */
static const struct series_source *source_in_file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    for (size_t i = 0; i < COUNT_OF(SOURCES); i++) {
        const char *name = strcasestr(slash ? slash : path, SOURCES[i].name);
        const char *rest = name ? name + strlen(SOURCES[i].name) : NULL;
        if (rest && strncasecmp(rest, "_RATIO", 6) != 0 && strncasecmp(rest, "_PERCENT", 8) != 0)
            return &SOURCES[i];
    }
    return NULL;
}

static int label_of_job(struct holders *holders, const char *id)
{
    int label = holders_label(holders, id);
    return !strcmp(id, "0") && !holders_of_label(holders, label)->count ? LABEL_NOBODY : label;
}

/* A GPU with no pod gets the scrape's own label: the exporter's pod, under whatever name. */
static bool is_exporter(const struct series *series, const char *pod)
{
    if (*series_label(series, "exported_pod"))
        return false;
    for (size_t i = 0; i < COUNT_OF(TARGET_LABELS); i++) {
        const char *target = series_label(series, TARGET_LABELS[i]);
        if (*target &&
            text_starts_with(pod, strchr(target, '/') ? strchr(target, '/') + 1 : target))
            return true;
    }
    return strstr(pod, "dcgm") || strstr(pod, "exporter") ||
           strstr(series_label(series, "container"), "exporter");
}

static int label_of(struct series_reader *reader, const struct series *series)
{
    struct holders *holders = reader->telemetry->holders;
    const char *job = series_any_label(series, JOB_LABELS);
    if (*job)
        return label_of_job(holders, job);
    const char *pod = series_any_label(series, POD_LABELS);
    if (!*pod)
        return NO_LABEL;
    reader->pod.count = 0;
    text_append(reader->arena, &reader->pod, "%s/%s", series_any_label(series, NAMESPACE_LABELS),
                pod);
    const run_list *runs = holders_of_name(holders, reader->pod.items);
    if (!(runs && runs->count) && (!holders_name_pods(holders) || is_exporter(series, pod)))
        return NO_LABEL;
    return holders_label(holders, reader->pod.items);
}

/* In Kubernetes `Hostname` may be the exporter's pod, and another label the node. */
static int host_of(struct holders *holders, const struct series *series)
{
    for (const char *const *label = HOST_LABELS; *label; label++) {
        const char *name = series_label(series, *label);
        if (*name && holders_find_host(holders, name) >= 0)
            return holders_host(holders, name);
    }
    const char *name = series_any_label(series, HOST_LABELS);
    return *name ? holders_host(holders, name) : -1;
}

static int device_of(struct telemetry *telemetry, const struct series *series, int label)
{
    struct device_name name = {.host = host_of(telemetry->holders, series),
                               .label = label,
                               .uuid = series_any_label(series, UUID_LABELS),
                               .index = series_any_label(series, INDEX_LABELS),
                               .instance = series_label(series, "GPU_I_ID"),
                               .profile = series_label(series, "GPU_I_PROFILE")};
    if (!*name.instance && text_starts_with(name.uuid, "MIG-"))
        name.instance = name.uuid;
    name.pooled = !*name.uuid && !*name.index;
    return devices_number(telemetry->devices, &name);
}

/* jobstats gives the job as the value. */
static void add_owners(struct telemetry *telemetry, const struct series *series, int device)
{
    int label = NO_LABEL;
    for (size_t i = 0; i < series->count; i++) {
        const struct point *point = &series->points[i];
        if (isnan(point->value))
            label = NO_LABEL;
        else if (!i || point->value != point[-1].value)
            label = label_of_job(telemetry->holders, number_format(point->value).text);
        telemetry_add(telemetry, device, METRIC_OWNER, point->time, 0, label);
    }
}

static void add_values(struct telemetry *telemetry, const struct series *series,
                       const struct series_source *source, int device, int label)
{
    for (size_t i = 0; i < series->count; i++)
        telemetry_add(telemetry, device, source->metric, series->points[i].time,
                      scaled(series->points[i].value, source->scale), label);
}

static bool visit(void *context, const struct series *series, fsim_error *error)
{
    struct series_reader *reader = context;
    struct telemetry *telemetry = reader->telemetry;
    const struct series_source *source =
        series->name ? series_source_named(series->name) : source_in_file_name(reader->path);
    if (!source && !series->name) {
        error_input(error, "a series has no __name__, so what it measures is unknown");
        return error_remedy(error, "query the bare metric, or name the file after it, as in "
                                   "DCGM_FI_DEV_GPU_UTIL.json");
    }
    if (!source) {
        account_add(telemetry->account, SAMPLE_OTHER_METRIC, series->count, series->name);
        return true;
    }
    int label = label_of(reader, series);
    int device = device_of(telemetry, series, label);
    telemetry_note_clock(telemetry, device, false);
    if (source->metric == METRIC_OWNER)
        add_owners(telemetry, series, device);
    else
        add_values(telemetry, series, source, device, label);
    return true;
}

bool series_read(struct telemetry *telemetry, struct arena *arena, struct input *input,
                 fsim_error *error)
{
    struct series_reader reader = {telemetry, arena, input_name(input)};
    struct series_visitor visitor = {.context = &reader,
                                     .visit = visit,
                                     .warnings_arena = telemetry->trace->arena,
                                     .warnings = &telemetry->trace->warnings};
    return prometheus_read(arena, input, &visitor, error);
}
