#include "study/capacity/size.h"
#include "study/capacity/sizing.h"
#include "study/results/envelope.h"
#include "study/results/results.h"
#include "study/validate/validate.h"

static double cost_of(const struct sizing *sizing, const struct trial *trial)
{
    return trial ? resize_yearly_cost(&sizing->group, trial->at, sizing->price) + trial->added_cost
                 : (double)NAN;
}

static double load_on(const struct sizing *sizing, double gpus)
{
    double installed = figure_number(sizing->today, "cluster.gpus");
    return figure_number(sizing->today, "window.offered_load") * installed / gpus;
}

static void add_size(const struct sizing *sizing, const struct trial *trial, cJSON *object)
{
    json_add_number(object, "nodes", trial ? trial->nodes : (double)NAN);
    json_add_number(object, "gpus", trial ? trial->gpus : (double)NAN);
    json_add_number(object, "size", trial ? trial->at : (double)NAN);
    json_add_number(object, "yearly_cost", cost_of(sizing, trial));
    json_add_number(object, "offered_load", trial ? load_on(sizing, trial->gpus) : (double)NAN);
}

static void add_difference(cJSON *parent, const char *key, const cJSON *size, const cJSON *other)
{
    static const char *const KEYS[] = {"nodes", "gpus", "yearly_cost"};
    cJSON *difference = json_add_object(parent, key);
    for (size_t i = 0; i < COUNT_OF(KEYS); i++)
        json_add_number(difference, KEYS[i],
                        json_number(size, KEYS[i]) - json_number(other, KEYS[i]));
}

static const char *reason_for_none(const struct sizing *sizing, const curve *tried)
{
    const struct trial *largest = &tried->items[tried->count - 1];
    text_list figures = {0};
    if (largest->fault)
        return arena_format(sizing->arena, "even at size %d %s", largest->at, largest->fault);
    for (size_t i = 0; i < sizing->targets.count; i++) {
        const char *path = sizing->targets.items[i].pattern;
        PUSH(sizing->arena, figures,
             arena_format(
                 sizing->arena, "%s is %s", path,
                 measure_format(figure_find(&sizing->modules, path)->unit, largest->values[i])
                     .text));
    }
    return arena_format(sizing->arena, "even at size %d, the largest tried, %s%s%s", largest->at,
                        text_join(sizing->arena, &figures, " and "),
                        largest->held_by ? ", and most waiting is for the reason " : "",
                        largest->held_by ? largest->held_by : "");
}

static void add_curve(const struct sizing *sizing, const curve *tried, cJSON *policy)
{
    const struct trial *first = curve_first_pass(tried);
    cJSON *relapses = json_add_array(policy, "misses_again");
    cJSON *points = json_add_array(policy, "curve");
    for (const struct trial *trial = tried->items; trial < tried->items + tried->count; trial++) {
        cJSON *point = json_add_object(points, NULL);
        add_size(sizing, trial, point);
        trial_describe(trial, &sizing->targets, point);
        if (first && trial > first && !trial->met)
            json_add_number(relapses, NULL, trial->at);
    }
}

static void add_policy(const struct sizing *sizing, const cJSON *today, const curve *tried,
                       cJSON *document)
{
    cJSON *policies = json_get(document, "policies");
    cJSON *policy = json_add_object(policies, NULL);
    const struct trial *first = curve_first_pass(tried);
    json_add_text(policy, "label", json_text(today, "label"));
    json_add_text(policy, "stack", json_text(today, "stack"));
    add_size(sizing, first, policy);
    json_add_text(policy, "why_none", first ? NULL : reason_for_none(sizing, tried));
    add_size(sizing, curve_steady_pass(tried), json_add_object(policy, "steady"));
    add_difference(policy, "versus_baseline", policy, policies->child);
    add_difference(policy, "versus_installed", policy, json_get(document, "installed"));
    add_curve(sizing, tried, policy);
}

static void assume_resizing(const struct sizing *sizing, text_list *notes)
{
    const struct cluster *cluster = sizing->group.cluster;
    if (!cluster->is_pool)
        text_note(sizing->arena, notes,
                  "The group %.300s shrinks from its last node, and grows by copies of its "
                  "nodes%s.",
                  sizing->group.names,
                  cluster->levels.count ? ", which share no switch with today's" : "");
    if (cluster->teams.count)
        text_note(sizing->arena, notes,
                  "Teams' floors, and their limits on borrowing and lending, scale with the GPUs, "
                  "rounded down. Every other limit stays as it is.");
    if (!isnan(sizing->price))
        text_note(sizing->arena, notes, "A GPU-hour costs %s, all year round.",
                  number_format(sizing->price).text);
    text_note(sizing->arena, notes,
              "A trace holds no demand that users withheld: with shorter waits they may ask for "
              "more. --load tests that.");
}

/* A short trace ends before its queue has grown long, so far too few nodes can pass. */
static void warn_of_overload(const struct sizing *sizing, const cJSON *document,
                             text_list *warnings)
{
    const cJSON *policy;
    cJSON_ArrayForEach (policy, json_get(document, "policies"))
        if (json_number(policy, "offered_load") > 1)
            text_note(sizing->arena, warnings,
                      "At the fewest size for %s, the jobs ask for %.0f%% of the GPUs. Unless the "
                      "policy cuts that demand, the queue grows without end there, and a longer "
                      "trace would need more.",
                      json_text(policy, "label"), 100 * json_number(policy, "offered_load"));
}

static void add_notes(const struct sizing *sizing, cJSON *document)
{
    text_list assumptions = json_texts(sizing->arena, sizing->today, "assumptions");
    text_list warnings = json_texts(sizing->arena, sizing->today, "warnings");
    double hours = sizing->excused.unserved_gpu_hours;
    assume_resizing(sizing, &assumptions);
    warn_of_overload(sizing, document, &warnings);
    const char *caution = validation_caution(sizing->arena, json_get(document, "validation"));
    if (caution)
        PUSH(sizing->arena, warnings, caution);
    if (sizing->excused.unserved_jobs > 0)
        text_note(sizing->arena, &warnings,
                  "The baseline leaves %s of the jobs (%s GPU-hours) unserved at any size. A stack "
                  "may leave as much, up to 1%% of the GPU-hours; a target on unserved_share "
                  "allows more. 'fleetsim compare' gives the causes.",
                  number_grouped(sizing->excused.unserved_jobs, 0).text,
                  number_grouped(hours, hours < 1 ? 2 : 0).text);
    json_add_texts(document, "assumptions", &assumptions);
    json_add_texts(document, "warnings", &warnings);
}

static void add_terms(const struct sizing *sizing, cJSON *document)
{
    static const char *const KEPT[] = {
        "seed",         "replicas", "shake",      "overrun", "load",
        "inputs",       "trace",    "cluster",    "window",  "baseline_guessed",
        "baseline_fit", "skipped",  "validation", NULL};
    const struct cluster *cluster = sizing->group.cluster;
    document_copy_keys(sizing->today, KEPT, document);
    scan_describe_targets(&sizing->targets, &sizing->modules, document);
    json_add_text(document, "group", sizing->group.names);
    json_add_text(document, "unit", cluster->is_pool ? "units" : "nodes");
    struct trial installed = {sizing->group.size, .gpus = (double)cluster_gpu_count(cluster),
                              .nodes = (double)cluster->nodes.count};
    add_size(sizing, &installed, json_add_object(document, "installed"));
}

const cJSON *sizing_document(const struct sizing *sizing)
{
    cJSON *document = document_create(sizing->arena, SIZE_FORMAT);
    add_terms(sizing, document);
    json_add_array(document, "policies");
    const curve *tried = sizing->curves;
    const cJSON *today;
    cJSON_ArrayForEach (today, json_get(sizing->today, "policies"))
        add_policy(sizing, today, tried++, document);
    add_notes(sizing, document);
    return document;
}
