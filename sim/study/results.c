#include "study/results.h"

#include "study/results_policy.h"
#include "study/validation.h"
#include "traces/fit.h"
#include "traces/summary.h"

#include <stdlib.h>
#include <string.h>

static void add_input(cJSON *inputs, const char *role, const char *path, const char *checksum)
{
    cJSON *input = json_add_object(inputs, NULL);
    json_add_text(input, "role", role);
    json_add_text(input, "path", path);
    json_add_text(input, "checksum", checksum);
}

static void add_terms(const struct study *study, cJSON *results)
{
    json_add_number(results, "format", RESULTS_FORMAT);
    json_add_text(results, "version", FSIM_VERSION);
    json_add_number(results, "seed", (double)study->seed);
    json_add_number(results, "replicas", (double)study->replicas);
    json_add_number(results, "shake", time_in_seconds(study->shake));
    json_add_text(results, "overrun", study->cut_overruns ? "cut" : "keep");
    json_add_texts(results, "load", &study->loads);
    cJSON *inputs = json_add_array(results, "inputs");
    for (size_t i = 0; i < study->trace->inputs.count; i++)
        add_input(inputs, "trace", study->trace->inputs.items[i].path,
                  study->trace->inputs.items[i].checksum);
    if (study->cluster->path)
        add_input(inputs, "cluster", study->cluster->path, study->cluster->checksum);
}

static void add_setting(const struct comparison *comparison, cJSON *results)
{
    const struct cluster *cluster = comparison->study->cluster;
    const struct trace *trace = comparison->study->trace;
    double gpus = (double)cluster_gpu_count(cluster);
    cJSON *object = json_add_object(results, "cluster");
    json_add_bool(object, "inferred", !cluster->path);
    json_add_number(object, "nodes", (double)cluster->nodes.count);
    json_add_number(object, "gpus", gpus);
    json_add_texts(object, "not_modelled", &cluster->not_modelled);
    cJSON *window = json_add_object(results, "window");
    json_add_number(window, "from", time_in_seconds(comparison->window.from));
    json_add_number(window, "to", time_in_seconds(comparison->window.to));
    json_add_bool(window, "all", comparison->to_last_end);
    json_add_bool(window, "unix_time", trace->has_dates);
    json_add_number(window, "offered_load", trace_offered_load(trace, gpus, comparison->window));
}

static void note_all(struct arena *arena, text_list *notes, const text_list *more)
{
    for (size_t i = 0; i < more->count; i++)
        text_note(arena, notes, "%s", more->items[i]);
}

static void assume_restarts(struct arena *arena, const struct comparison *comparison,
                            text_list *notes)
{
    for (size_t i = 0; i < comparison->lineup->stacks.count; i++) {
        const size_t *counts = comparison_replay(comparison, i, 0)->totals->all.counts;
        if (counts[COUNT_EVICTIONS] + counts[COUNT_INTERRUPTIONS] &&
            !comparison->study->cluster->restart_cost)
            text_note(
                arena, notes,
                "Interrupted jobs restart at no cost; restart_cost in the cluster file sets one.");
    }
}

static void assume_warm_start(struct arena *arena, const struct study *study, text_list *notes)
{
    for (size_t i = 0; study->window_kind == WINDOW_STATED && i < study->trace->jobs.count; i++) {
        const struct job *job = &study->trace->jobs.items[i];
        if (job_arrival(job) < study->window.from && job->start > job_arrival(job)) {
            text_note(arena, notes,
                      "Jobs from before the window arrive when they were recorded to start, or as "
                      "it opens.");
            return;
        }
    }
}

static bool has_format(const struct comparison *comparison, const char *format)
{
    const char *own = comparison->study->trace->format;
    return own && !strcmp(own, format);
}

/* Kueue orders by priority, and no export of its jobs can supply one: no cause for a warning. */
static bool lacks_kube_priorities(const struct comparison *comparison, const struct remark *idle)
{
    return has_format(comparison, "kubernetes") &&
           text_starts_with(idle->text, "every job has the same priority");
}

static void assume_of_policy(struct arena *arena, const struct comparison *comparison, size_t stack,
                             text_list *notes)
{
    const struct findings *findings = &comparison_replay(comparison, stack, 0)->findings;
    note_all(arena, notes, &findings->assumptions);
    for (size_t i = 0; i < findings->powerless.count; i++)
        if (lacks_kube_priorities(comparison, &findings->powerless.items[i]))
            text_note(arena, notes,
                      "Kubernetes' series hold no priorities, so all jobs have the same.");
}

static void add_assumptions(struct arena *arena, const struct comparison *comparison,
                            cJSON *results)
{
    const struct study *study = comparison->study;
    text_list notes = {0};
    note_all(arena, &notes, &study->cluster->assumptions);
    note_all(arena, &notes, &comparison->lineup->assumptions);
    note_all(arena, &notes, &study->trace->assumptions);
    note_all(arena, &notes, &comparison->workload->assumptions);
    assume_restarts(arena, comparison, &notes);
    assume_warm_start(arena, study, &notes);
    for (size_t i = 0; i < comparison->lineup->stacks.count; i++)
        assume_of_policy(arena, comparison, i, &notes);
    text_note(arena, &notes, "Users submit the same jobs at the same times under every policy.");
    json_add_texts(results, "assumptions", &notes);
}

static bool uses_priorities(struct arena *arena, const struct stack *stack)
{
    const char *spelt = stack_spell(arena, stack);
    const char *weight = strstr(spelt, ",priority=");
    return stack_has(stack, "priority") || strstr(spelt, "by=priority") ||
           (weight && strtod(weight + strlen(",priority="), NULL) > 0);
}

static void warn_of_policy(struct arena *arena, const struct comparison *comparison, size_t stack,
                           text_list *notes)
{
    const struct findings *findings = &comparison_replay(comparison, stack, 0)->findings;
    note_all(arena, notes, &findings->warnings);
    if (has_format(comparison, "sacct") &&
        uses_priorities(arena, &comparison->lineup->stacks.items[stack]))
        text_note(arena, notes,
                  "sacct's Priority is an outcome of the site's policy, with age and fair share in "
                  "it, and no input; import-slurm models what it came from");
    for (size_t i = 0; i < findings->powerless.count; i++)
        if (!lacks_kube_priorities(comparison, &findings->powerless.items[i]))
            text_note(arena, notes, "%s has little to act on: %s",
                      findings->powerless.items[i].subject, findings->powerless.items[i].text);
}

static void add_warnings(struct arena *arena, const struct comparison *comparison, cJSON *results)
{
    const struct study *study = comparison->study;
    text_list notes = {0};
    note_all(arena, &notes, &study->trace->warnings);
    note_all(arena, &notes, &study->cluster->warnings);
    note_all(arena, &notes, &comparison->lineup->warnings);
    trace_check_fit(arena, study->trace, study->cluster, comparison->window, &notes);
    for (size_t i = 0; i < comparison->lineup->stacks.count; i++)
        warn_of_policy(arena, comparison, i, &notes);
    json_add_texts(results, "warnings", &notes);
}

cJSON *results_document(struct arena *arena, const struct comparison *comparison)
{
    const struct study *study = comparison->study;
    const struct lineup *lineup = comparison->lineup;
    cJSON *results = json_document(arena);
    add_terms(study, results);
    trace_summarize(arena, study->trace, study->signal, json_add_object(results, "trace"));
    add_setting(comparison, results);
    cJSON *policies = json_add_array(results, "policies");
    for (size_t i = 0; i < lineup->stacks.count; i++)
        results_describe_policy(arena, comparison, i, json_add_object(policies, NULL));
    cJSON *skipped = json_add_object(results, "skipped");
    for (size_t i = 0; i < lineup->skipped.count; i++)
        json_add_text(skipped, lineup->skipped.items[i].subject, lineup->skipped.items[i].text);
    validation_summarize(arena, comparison, results);
    add_assumptions(arena, comparison, results);
    add_warnings(arena, comparison, results);
    return results;
}

const cJSON *results_policy(const cJSON *results, const char *label)
{
    const cJSON *policy;
    cJSON_ArrayForEach (policy, json_get(results, "policies"))
        if (json_text(policy, "label") && !strcmp(json_text(policy, "label"), label))
            return policy;
    return NULL;
}

text_list results_notes(struct arena *arena, const cJSON *results, const char *key)
{
    text_list notes = {0};
    const cJSON *note;
    cJSON_ArrayForEach (note, json_get(results, key))
        if (cJSON_IsString(note))
            PUSH(arena, notes, note->valuestring);
    return notes;
}
