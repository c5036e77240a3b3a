#include "study/check/baseline.h"

#include "base/error.h"
#include "base/json_reader.h"
#include "study/results/measure.h"
#include "study/results/results.h"

#include <string.h>

/* What must be the same, and what to call it. */
static const struct {
    const char *path, *name;
} TERMS[] = {
    {"trace.jobs", "count of jobs"},
    {"trace.replayed_jobs", "count of jobs"},
    {"trace.gpu_hours", "count of GPU-hours"},
    {"window.all", "window"},
    {"window.from", "window"},
    {"window.to", "window"},
    {"seed", "seed"},
    {"load", "load"},
    {"shake", "shake"},
    {"overrun", "rule for overruns"},
    {"trace.signal", "signal"},
};

/* A figure that is not a number would pass for an unknown one, and go unchecked. */
static bool check_figures(const struct json_reader *reader, const cJSON *policy)
{
    for (enum headline figure = 0; figure < HEADLINES; figure++) {
        const cJSON *item = figure_at(policy, FIGURES[figure].path);
        if (item && !cJSON_IsNumber(item) && !cJSON_IsNull(item))
            return json_refuse(reader, item, "this is not a number");
    }
    if (!cJSON_IsObject(json_get(policy, "wait")))
        return json_refuse(reader, policy, "this policy has no waits");
    return module_figures_check(reader, policy);
}

static bool check_policies(const struct json_reader *reader)
{
    const cJSON *policies = json_get(reader->root, "policies");
    const cJSON *policy;
    if (!cJSON_IsArray(policies) || !policies->child)
        return json_refuse(reader, reader->root, "it holds no policies");
    cJSON_ArrayForEach (policy, policies) {
        const char *label = json_text(policy, "label");
        if (!label || results_policy(reader->root, label) != policy)
            return json_refuse(reader, policy, "a policy needs a label of its own");
        if (!check_figures(reader, policy))
            return false;
    }
    return true;
}

bool document_is_trend(const cJSON *document)
{
    return cJSON_IsArray(json_get(document, "periods"));
}

const cJSON *baseline_load(struct arena *arena, const char *path, fsim_error *error)
{
    struct json_reader reader = {.arena = arena, .error = error};
    if (!json_reader_load(&reader, path) || !results_check_format(&reader))
        return NULL;
    if (json_number(reader.root, "format") >= 1
            ? document_is_trend(reader.root) || check_policies(&reader)
            : json_refuse(&reader, reader.root, "it has no format"))
        return reader.root;
    error_remedy(error, "give the results.json of 'fleetsim compare', or a baseline made of one");
    return NULL;
}

static const char *trace_checksums(struct arena *arena, const cJSON *results)
{
    text_list checksums = {0};
    const cJSON *input;
    cJSON_ArrayForEach (input, json_get(results, "inputs")) {
        const char *role = json_text(input, "role");
        bool has_jobs = role && (!strcmp(role, "trace") || !strcmp(role, "usage"));
        if (has_jobs && json_text(input, "checksum"))
            PUSH(arena, checksums, json_text(input, "checksum"));
    }
    return text_join(arena, &checksums, " ");
}

static bool refuse_unlike(const char *name, const char *before, const char *after,
                          fsim_error *error)
{
    error_input(error, "the baseline is of another %s: it has %.300s, and the results have %.300s",
                name, before, after);
    return error_remedy(error,
                        "replay with the baseline's inputs and options, or --save a new one");
}

/* A window that reaches to the last end moves with the schedule. */
static bool is_free_to_differ(const char *path, const cJSON *baseline, const cJSON *results)
{
    if (!strcmp(path, "shake"))
        return !(json_number(baseline, "replicas") > 0 && json_number(results, "replicas") > 0);
    return !strcmp(path, "window.to") && cJSON_IsTrue(figure_at(baseline, "window.all"));
}

static bool is_same(const cJSON *before, const cJSON *after)
{
    if (cJSON_IsNumber(before) && cJSON_IsNumber(after))
        return fabs(before->valuedouble - after->valuedouble) <= 1e-14 * fabs(before->valuedouble);
    return before == after || cJSON_Compare(before, after, true);
}

/* What fleetsim works out from the files may change between releases. What a user states may not.
 */
static bool may_follow_release(const char *path, const cJSON *baseline, const cJSON *results)
{
    if (is_same(json_get(baseline, "version"), json_get(results, "version")))
        return false;
    if (strcmp(path, "window.from") != 0 && strcmp(path, "window.to") != 0)
        return !strcmp(path, "shake") ||
               (text_starts_with(path, "trace.") && strcmp(path, "trace.signal") != 0);
    bool lies_within =
        figure_number(results, "window.from") >= figure_number(baseline, "window.from") &&
        figure_number(results, "window.to") <= figure_number(baseline, "window.to");
    return lies_within && cJSON_IsFalse(figure_at(results, "window.stated")) &&
           !cJSON_IsTrue(figure_at(baseline, "window.stated"));
}

/* Release 1.0 replayed every recorded attempt as a job. */
static const cJSON *term_of(const cJSON *document, const char *path)
{
    const cJSON *term = figure_at(document, path);
    return term || strcmp(path, "trace.replayed_jobs") != 0 ? term
                                                            : figure_at(document, "trace.jobs");
}

static const char *term_text(struct arena *arena, const cJSON *document, const char *path)
{
    const cJSON *term = term_of(document, path);
    return !term ? "none" : cJSON_IsString(term) ? term->valuestring : json_print(arena, term);
}

bool baseline_check_alike(struct arena *arena, const cJSON *baseline, const cJSON *results,
                          text_list *notes, fsim_error *error)
{
    const char *checksums[] = {trace_checksums(arena, baseline), trace_checksums(arena, results)};
    if (strcmp(checksums[0], checksums[1]) != 0)
        return refuse_unlike("trace, by its checksum", checksums[0], checksums[1], error);
    for (size_t i = 0; i < COUNT_OF(TERMS); i++) {
        const char *path = TERMS[i].path;
        if (is_same(term_of(baseline, path), term_of(results, path)) ||
            is_free_to_differ(path, baseline, results))
            continue;
        const char *before = term_text(arena, baseline, path);
        const char *after = term_text(arena, results, path);
        if (!may_follow_release(path, baseline, results))
            return refuse_unlike(TERMS[i].name, before, after, error);
        text_note(arena, notes,
                  "The %s has changed with the release, for the same files: %s was %s in fleetsim "
                  "%s, and is %s now. That may move the figures: --save a new baseline.",
                  TERMS[i].name, path, before, term_text(arena, baseline, "version"), after);
    }
    return true;
}

/* Copies what stands at `path`, with the objects on the way to it. */
static void copy_path(const cJSON *from, const char *path, cJSON *to)
{
    const cJSON *wanted = figure_at(from, path);
    for (const cJSON *child = wanted ? from->child : NULL; child; child = child->next) {
        size_t length = strlen(child->string);
        cJSON *copy = json_get(to, child->string);
        if (child == wanted && !copy)
            json_add_copy(to, child->string, child);
        else if (text_starts_with(path, child->string) && path[length] == '.')
            copy_path(child, path + length + 1, copy ? copy : json_add_object(to, child->string));
    }
}

static void copy_policy(struct arena *arena, const cJSON *policy, const text_list *figures,
                        cJSON *copy)
{
    static const char *const KEPT[] = {
        "label", "stack", "gpus", "incomplete", "unserved_share", "wait", MODULE_FIGURES_KEY};
    for (size_t i = 0; i < COUNT_OF(KEPT); i++)
        copy_path(policy, KEPT[i], copy);
    for (size_t i = 0; i < figures->count; i++) {
        text_list paths = measure_expand(arena, policy, figures->items[i]);
        for (size_t j = 0; j < paths.count; j++) {
            copy_path(policy, paths.items[j], copy);
            copy_path(policy, measure_replicas_path(arena, paths.items[j]), copy);
        }
    }
}

const cJSON *baseline_of(struct arena *arena, const cJSON *results, const text_list *figures)
{
    static const char *const KEPT[] = {"format",  "version",       "replicas",          "inputs",
                                       "cluster", "window.stated", "validation.verdict"};
    cJSON *baseline = json_document(arena);
    for (size_t i = 0; i < COUNT_OF(KEPT); i++)
        copy_path(results, KEPT[i], baseline);
    for (size_t i = 0; i < COUNT_OF(TERMS); i++)
        copy_path(results, TERMS[i].path, baseline);
    cJSON *policies = json_add_array(baseline, "policies");
    const cJSON *policy;
    cJSON_ArrayForEach (policy, json_get(results, "policies"))
        copy_policy(arena, policy, figures, json_add_object(policies, NULL));
    return baseline;
}
