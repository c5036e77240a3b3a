#include "study/results/results.h"

#include "base/error.h"
#include "study/results/envelope.h"
#include "study/results/figures.h"
#include "study/results/notes.h"
#include "study/results/policy.h"
#include "traces/cluster_check.h"
#include "traces/summary.h"

#include <string.h>

static void add_terms(const struct study *study, cJSON *results)
{
    json_add_number(results, "seed", (double)study->seed);
    json_add_number(results, "replicas", (double)study->replicas);
    json_add_number(results, "shake", time_in_seconds(study->shake));
    json_add_text(results, "overrun", study->cut_overruns ? "cut" : "keep");
    json_add_texts(results, "load", &study->loads);
    json_add_text(results, "currency", study->currency);
    document_add_inputs(results, study->trace, study->cluster);
    document_add_plugins(results, study->registry);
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
    json_add_bool(window, "stated", comparison->study->window_kind == WINDOW_STATED);
    json_add_bool(window, "unix_time", trace->has_dates);
    json_add_number(window, "offered_load", trace_offered_load(trace, gpus, comparison->window));
}

static void add_guess(const struct guess *guess, cJSON *results)
{
    json_add_bool(results, "baseline_guessed", guess->stack);
    cJSON *tried = guess->tried.count ? json_add_array(results, "baseline_fit") : NULL;
    for (size_t i = 0; i < guess->tried.count; i++) {
        const struct candidate *candidate = &guess->tried.items[i];
        cJSON *object = json_add_object(tried, NULL);
        json_add_text(object, "stack", candidate->stack);
        json_add_bool(object, "chosen", candidate->stack == guess->stack);
        json_add_number(object, "mean_wait", candidate->mean_wait);
        json_add_number(object, "misfit", candidate->misfit);
        json_add_text(object, "verdict", candidate->verdict);
    }
}

cJSON *results_document(struct arena *arena, const struct comparison *comparison)
{
    const struct study *study = comparison->study;
    const struct policy_set *policy_set = comparison->policy_set;
    cJSON *results = document_create(arena, RESULTS_FORMAT);
    add_terms(study, results);
    trace_summarize(arena, study->trace, study->signal, json_add_object(results, "trace"));
    json_add_number(
        json_get(results, "trace"), "replayed_jobs",
        (double)(comparison->workload->trace->jobs.count - comparison->workload->left_waiting));
    add_setting(comparison, results);
    cJSON *policies = json_add_array(results, "policies");
    for (size_t i = 0; i < policy_set->stacks.count; i++)
        results_describe_policy(arena, comparison, i, json_add_object(policies, NULL));
    add_guess(&policy_set->guess, results);
    cJSON *skipped = json_add_object(results, "skipped");
    for (size_t i = 0; i < policy_set->skipped.count; i++)
        json_add_text(skipped, policy_set->skipped.items[i].subject,
                      policy_set->skipped.items[i].text);
    results_add_notes(arena, comparison, results);
    return results;
}

bool results_check_format(const struct json_reader *reader)
{
    if (!(json_number(reader->root, "format") > RESULTS_FORMAT))
        return true;
    json_refuse(reader, json_get(reader->root, "format"), "this fleetsim reads formats up to %d",
                RESULTS_FORMAT);
    return error_remedy(reader->error, "use the later release that wrote it");
}

const cJSON *results_policy(const cJSON *results, const char *label)
{
    const cJSON *policy;
    cJSON_ArrayForEach (policy, json_get(results, "policies"))
        if (json_text(policy, "label") && !strcmp(json_text(policy, "label"), label))
            return policy;
    return NULL;
}
