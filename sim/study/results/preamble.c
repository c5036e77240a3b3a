#include "study/results/preamble.h"

#include "study/validate/validate.h"

#include <string.h>

static double sum_of(const cJSON *numbers)
{
    double sum = 0;
    const cJSON *number;
    cJSON_ArrayForEach (number, numbers)
        sum += number->valuedouble;
    return sum;
}

/* Gives the rows of that fate in all. */
static double read_fate(struct arena *arena, const cJSON *json, const char *fate,
                        struct trace_result *trace)
{
    const cJSON *hours = json_get(json_get(json, "gpu_hours_by_cause"), fate);
    const cJSON *cause;
    cJSON_ArrayForEach (cause, json_get(json, fate))
        PUSH(arena, trace->fates,
             (struct fate_result){fate, cause->string, cause->valuedouble,
                                  json_number(hours, cause->string)});
    return sum_of(json_get(json, fate));
}

static struct trace_result trace_of(struct arena *arena, const cJSON *json)
{
    const cJSON *usage = json_get(json, "usage");
    struct trace_result trace = {
        .synthetic = json_flag(json, "synthetic"),
        .rows = json_number(json, "rows"),
        .jobs = json_number(json, "jobs"),
        .replayed_jobs = json_number(json, "replayed_jobs"),
        .gpu_hours = json_number(json, "gpu_hours"),
        .signal = json_text(json, "signal"),
        .samples = json_number(usage, "samples"),
        .unused_samples = sum_of(json_get(usage, "dropped")) + sum_of(json_get(usage, "unmatched")),
    };
    trace.coverage = json_number(json, "measured_gpu_hours") / trace.gpu_hours;
    read_fate(arena, json, "merged", &trace);
    trace.dropped_rows = read_fate(arena, json, "dropped", &trace);
    trace.repaired_rows = read_fate(arena, json, "repaired", &trace);
    const cJSON *signal;
    cJSON_ArrayForEach (signal, json_get(json, "signals"))
        PUSH(arena, trace.signals,
             (struct signal_result){signal->string, json_number(signal, "gpu_hours"),
                                    json_number(signal, "coverage"), json_number(signal, "mean")});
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
    const char *format = json_text(trace, "format");
    struct preamble *about = NEW(arena, struct preamble);
    *about = (struct preamble){
        .version = json_text(document, "version"),
        .unit = format && !strcmp(format, "swf") ? "processor" : "GPU",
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
