#include "study/results/preamble.h"

#include "study/validate/validate.h"
#include "traces/summary.h"

#include <string.h>

/* Gives the rows of that fate in all. */
static double read_fate(struct arena *arena, const cJSON *json, const char *fate,
                        fate_results *fates)
{
    const cJSON *hours = json_get(json_get(json, "gpu_hours_by_cause"), fate);
    double rows = 0;
    const cJSON *cause;
    cJSON_ArrayForEach (cause, json_get(json, fate)) {
        PUSH(arena, *fates,
             (struct fate_result){fate, cause->string, cause->valuedouble,
                                  json_number(hours, cause->string)});
        rows += cause->valuedouble;
    }
    return rows;
}

signal_results signals_read(struct arena *arena, const cJSON *parent)
{
    signal_results signals = {0};
    const cJSON *signal;
    cJSON_ArrayForEach (signal, json_get(parent, "signals"))
        PUSH(arena, signals,
             (struct signal_result){signal->string, json_number(signal, "gpu_hours"),
                                    json_number(signal, "coverage"), json_number(signal, "mean")});
    return signals;
}

static struct telemetry_result telemetry_of(struct arena *arena, const cJSON *json)
{
    struct telemetry_result telemetry = {
        .samples = json_number(json, "samples"),
        .joined = json_number(json, "joined"),
        .duplicate = json_number(json, "duplicate"),
        .ambiguous = json_number(json, "ambiguous"),
        .jobs = json_number(json, "jobs"),
        .job_gpu_hours = json_number(json, "job_gpu_hours"),
        .covered_gpu_hours = json_number(json, "covered_gpu_hours"),
    };
    telemetry.unused = read_fate(arena, json, "dropped", &telemetry.fates);
    telemetry.unused += read_fate(arena, json, "unmatched", &telemetry.fates);
    return telemetry;
}

static struct trace_result trace_of(struct arena *arena, const cJSON *json)
{
    struct trace_result trace = {
        .format = json_text(json, "format"),
        .synthetic = json_flag(json, "synthetic"),
        .rows = json_number(json, "rows"),
        .jobs = json_number(json, "jobs"),
        .replayed_jobs = json_number(json, "replayed_jobs"),
        .left_waiting_jobs = json_number(json, "left_waiting_jobs"),
        .gpu_hours = json_number(json, "gpu_hours"),
        .signal = json_text(json, "signal"),
        .signals = signals_read(arena, json),
        .telemetry = telemetry_of(arena, json_get(json, "usage")),
    };
    trace.coverage = json_number(json, "measured_gpu_hours") / trace.gpu_hours;
    read_fate(arena, json, "merged", &trace.fates);
    trace.dropped_rows = read_fate(arena, json, "dropped", &trace.fates);
    trace.repaired_rows = read_fate(arena, json, "repaired", &trace.fates);
    return trace;
}

static struct waits_result waits_of(const cJSON *json)
{
    struct waits_result waits = {json_number(json, "jobs")};
    for (enum headline figure = 0; figure < HEADLINES; figure++)
        waits.figures[figure] = figure_number(json, FIGURES[figure].path);
    return waits;
}

const struct preamble *preamble_read(struct arena *arena, const cJSON *document)
{
    const cJSON *trace = json_get(document, "trace");
    const cJSON *cluster = json_get(document, "cluster");
    const cJSON *window = json_get(document, "window");
    const cJSON *check = json_get(document, "validation");
    struct preamble *about = NEW(arena, struct preamble);
    *about = (struct preamble){
        .version = json_text(document, "version"),
        .unit = trace_unit(json_text(trace, "format")),
        .currency = json_text(document, "currency"),
        .replicas = json_number(document, "replicas"),
        .trace = trace_of(arena, trace),
        .cluster = {json_number(cluster, "gpus"), json_flag(cluster, "inferred"),
                    json_texts(arena, cluster, "not_modelled")},
        .window = {json_number(window, "from"), json_number(window, "to"),
                   json_number(window, "offered_load"), json_flag(window, "unix_time")},
        .validation = {json_text(check, "verdict"), json_text(check, "label"),
                       validation_caution(arena, check), waits_of(json_get(check, "recorded")),
                       waits_of(json_get(check, "simulated"))},
        .baseline_guessed = json_flag(document, "baseline_guessed"),
        .baseline_fitted = json_get(document, "baseline_fit"),
        .assumptions = json_texts(arena, document, "assumptions"),
        .warnings = json_texts(arena, document, "warnings"),
    };
    const cJSON *item;
    cJSON_ArrayForEach (item, json_get(document, "inputs"))
        PUSH(arena, about->inputs,
             (struct input_result){json_text(item, "path"), json_text(item, "checksum")});
    cJSON_ArrayForEach (item, json_get(document, "targets"))
        PUSH(arena, about->targets, json_text(item, "text"));
    cJSON_ArrayForEach (item, json_get(document, "skipped"))
        PUSH(arena, about->skipped, (struct remark){item->string, item->valuestring});
    return about;
}
