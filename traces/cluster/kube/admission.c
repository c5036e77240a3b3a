#include "traces/cluster/kube/admission.h"

#include "base/number.h"
#include "traces/cluster/kube/features.h"

#include <math.h>
#include <string.h>

/* A value of a ClusterQueue's field, and what it sets in the team's `queue`. A row with no key is
 * Kueue's default. Each version of the API has its own spelling of some. */
static const struct setting_row {
    const char *path, *value;
    const char *key, *word; /* no word stands for true */
} SETTINGS[] = {
    {"queueingStrategy", "BestEffortFIFO"},
    {"queueingStrategy", "StrictFIFO", "strict"},
    {"preemption.reclaimWithinCohort", "Never"},
    {"preemption.reclaimWithinCohort", "LowerPriority", "reclaim", "lower"},
    {"preemption.reclaimWithinCohort", "Any", "reclaim", "any"},
    {"preemption.withinClusterQueue", "Never"},
    {"preemption.withinClusterQueue", "LowerPriority", "within", "lower"},
    {"preemption.withinClusterQueue", "LowerOrNewerEqualPriority", "within", "lower_or_newer"},
    {"preemption.borrowWithinCohort.policy", "Never"},
    {"preemption.borrowWithinCohort.policy", "LowerPriority", "evicts_to_borrow"},
    {"flavorFungibility.whenCanBorrow", "MayStopSearch"},
    {"flavorFungibility.whenCanBorrow", "Borrow"},
    {"flavorFungibility.whenCanBorrow", "TryNextFlavor", "avoids_borrowing"},
    {"flavorFungibility.whenCanPreempt", "TryNextFlavor"},
    {"flavorFungibility.whenCanPreempt", "MayStopSearch", "evicts_at_once"},
    {"flavorFungibility.whenCanPreempt", "Preempt", "evicts_at_once"},
    {"flavorFungibility.preference", "BorrowingOverPreemption"},
    {"flavorFungibility.preference", "PreemptionOverBorrowing", "prefers_evicting"},
    {"admissionScope.admissionMode", "NoAdmissionFairSharing"},
    {"stopPolicy", "None"},
};

static const char *text_at(struct arena *arena, const cJSON *item, const char *path)
{
    text_list keys = text_split(arena, path, '.');
    for (size_t i = 0; i + 1 < keys.count; i++)
        item = json_get(item, keys.items[i]);
    return object_text(item, keys.items[keys.count - 1]);
}

static void write_settings(struct inventory *inventory, const struct kueue_queue *queue, cJSON *to)
{
    struct arena *arena = inventory->arena;
    const struct setting_row *end = SETTINGS + COUNT_OF(SETTINGS);
    bool is_known = false;
    for (const struct setting_row *row = SETTINGS; row < end; row++) {
        const char *value = text_at(arena, queue->spec, row->path);
        bool matches = !strcmp(value, row->value);
        if (matches && row->word)
            json_add_text(to, row->key, row->word);
        else if (matches && row->key)
            json_add_bool(to, row->key, true);
        is_known |= matches || !*value;
        if (row + 1 < end && !strcmp(row[1].path, row->path))
            continue;
        if (!is_known)
            inventory_omit(inventory, queue->name,
                           arena_format(arena, "%s: %.100s", row->path, value));
        is_known = false;
    }
    double threshold;
    if (json_get(to, "evicts_to_borrow") &&
        number_parse(
            text_at(arena, queue->spec, "preemption.borrowWithinCohort.maxPriorityThreshold"),
            &threshold))
        json_add_number(to, "evicts_up_to", threshold);
    if (json_get(queue->spec, "admissionChecks") ||
        json_get(queue->spec, "admissionChecksStrategy"))
        inventory_omit(inventory, queue->name, "admission checks");
}

void admission_write_flavors(struct inventory *inventory, const struct queues *queues,
                             cJSON *document)
{
    cJSON *list = json_add_array(document, "flavors");
    for (size_t i = 0; i < queues->flavors.count; i++) {
        const struct flavor *flavor = &queues->flavors.items[i];
        const char *name = names_text(queues->flavor_names, (int)i);
        const struct object *object = inventory_find(inventory, KIND_FLAVOR, name);
        const cJSON *spec = object ? object->spec : NULL;
        text_list features = features_of_labels(inventory, json_get(spec, "nodeLabels"));
        cJSON *entry = json_add_object(list, NULL);
        json_add_text(entry, "name", name);
        if (flavor->has_gpus && flavor->model != SEVERAL_MODELS &&
            names_count(inventory->models) > 1 && *names_text(inventory->models, flavor->model))
            json_add_text(entry, "model", names_text(inventory->models, flavor->model));
        if (features.count)
            json_add_texts(entry, "features", &features);
        if (*object_text(spec, "topologyName"))
            json_add_bool(entry, "topology", true);
    }
}

static void write_amounts(cJSON *entry, const char *key, struct amounts amounts)
{
    if (isnan(amounts.borrowing) && isnan(amounts.lending)) {
        json_add_number(entry, key, amounts.nominal);
        return;
    }
    cJSON *object = json_add_object(entry, key);
    json_add_number(object, "floor", amounts.nominal);
    if (!isnan(amounts.borrowing))
        json_add_number(object, "borrow_limit", amounts.borrowing);
    if (!isnan(amounts.lending))
        json_add_number(object, "lend_limit", amounts.lending);
}

/* Whether the team's floor in that pool is just this flavor's quota. */
static bool fills_its_pool(const struct queues *queues, const struct kueue_queue *queue,
                           const struct grant *grant)
{
    for (const struct grant *at = queue->grants.items;
         at < queue->grants.items + queue->grants.count; at++)
        if (at != grant && at->covers[GRANT_GPUS] &&
            (!queues->by_model || grant_model(queues, at) == grant_model(queues, grant)))
            return false;
    return true;
}

static void write_grant(const struct queues *queues, const struct kueue_queue *queue,
                        struct grant grant, bool is_floor, cJSON *list)
{
    static const char *const KEYS[GRANT_RESOURCES] = {"gpus", "cpus", "mem_gb"};
    cJSON *entry = json_add_object(list, NULL);
    json_add_text(entry, "name", names_text(queues->flavor_names, grant.flavor));
    if (queue->parent < 0)
        grant.amounts[GRANT_GPUS].borrowing = 0;
    for (int i = 0; i < GRANT_RESOURCES; i++) {
        if (grant.covers[i] && i == GRANT_GPUS && is_floor)
            json_add_text(entry, KEYS[i], "floor");
        else if (grant.covers[i])
            write_amounts(entry, KEYS[i], grant.amounts[i]);
    }
}

void admission_write_queue(struct inventory *inventory, const struct queues *queues,
                           const struct kueue_queue *queue, bool lowered, cJSON *team)
{
    if (!queue->is_cohort)
        write_settings(inventory, queue, json_add_object(team, "queue"));
    if (!queue->grants.count && !lowered)
        return;
    cJSON *list = json_add_array(team, "flavors");
    for (size_t i = 0; i < queue->grants.count; i++) {
        const struct grant *grant = &queue->grants.items[i];
        write_grant(queues, queue, *grant, !lowered && fills_its_pool(queues, queue, grant), list);
    }
    /* Or the borrow_limit that makes up for the lowered floors would count twice. */
    if (!queue->grants.count)
        write_grant(queues, queue, (struct grant){0, {true}, {{0, NAN, NAN}}}, false, list);
}
