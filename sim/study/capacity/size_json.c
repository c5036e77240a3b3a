#include "study/capacity/size.h"
#include "study/results/envelope.h"

static cJSON *add_point(cJSON *object, const struct size_point *point)
{
    json_add_number(object, "nodes", point->nodes);
    json_add_number(object, "gpus", point->gpus);
    json_add_number(object, "size", point->size);
    json_add_number(object, "yearly_cost", point->yearly_cost);
    json_add_number(object, "offered_load", point->offered_load);
    return object;
}

static void add_difference(cJSON *object, const struct size_point *own,
                           const struct size_point *other)
{
    json_add_number(object, "nodes", own->nodes - other->nodes);
    json_add_number(object, "gpus", own->gpus - other->gpus);
    json_add_number(object, "yearly_cost", own->yearly_cost - other->yearly_cost);
}

static void add_policy(const struct sizes *sizes, const struct sized_policy *policy, cJSON *object)
{
    json_add_text(object, "label", policy->label);
    json_add_text(object, "stack", policy->stack);
    add_point(object, &policy->fewest);
    json_add_text(object, "why_none", policy->why_none);
    add_point(json_add_object(object, "steady"), &policy->steady);
    add_difference(json_add_object(object, "versus_baseline"), &policy->fewest,
                   &sizes->policies.items->fewest);
    add_difference(json_add_object(object, "versus_installed"), &policy->fewest, &sizes->installed);
    cJSON *relapses = json_add_array(object, "misses_again");
    for (size_t i = 0; i < policy->misses_again.count; i++)
        json_add_number(relapses, NULL, policy->misses_again.items[i]);
    cJSON *points = json_add_array(object, "curve");
    for (size_t i = 0; i < policy->curve.count; i++)
        trial_describe(policy->curve.items[i].trial, &sizes->targets,
                       add_point(json_add_object(points, NULL), &policy->curve.items[i]));
}

const cJSON *size_document(struct arena *arena, const struct sizes *sizes)
{
    static const char *const KEPT[] = {
        "seed",         "replicas", "shake",      "overrun",  "load",
        "inputs",       "trace",    "cluster",    "window",   "baseline_guessed",
        "baseline_fit", "skipped",  "validation", "currency", NULL};
    cJSON *document = document_create(arena, SIZE_FORMAT);
    document_copy_keys(sizes->today->json, KEPT, document);
    scan_describe_targets(&sizes->targets, &sizes->today->modules, document);
    json_add_text(document, "group", sizes->group);
    json_add_text(document, "unit", arena_format(arena, "%ss", sizes->unit));
    add_point(json_add_object(document, "installed"), &sizes->installed);
    cJSON *policies = json_add_array(document, "policies");
    EACH_SIZED (sizes, policy)
        add_policy(sizes, policy, json_add_object(policies, NULL));
    json_add_texts(document, "assumptions", &sizes->assumptions);
    json_add_texts(document, "warnings", &sizes->warnings);
    return document;
}
