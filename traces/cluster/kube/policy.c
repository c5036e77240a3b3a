#include "traces/cluster/kube/policy.h"

#include <string.h>

/* The time that Kubernetes gives a pod to end, unless the pod asks for another. */
#define GRACE_PERIOD "30s"

struct setting_name {
    const char *section; /* of the spec, or NULL */
    const char *key;
    const char *value;
};

/* Each has its default, which is all that is modelled. */
static const struct setting_name UNMODELLED[] = {
    {"preemption", "withinClusterQueue", "Never"},
    {"flavorFungibility", "whenCanPreempt", "TryNextFlavor"},
    {"admissionScope", "admissionMode", "NoAdmissionFairSharing"},
    {NULL, "stopPolicy", "None"},
};

static const struct setting_name STRICT = {NULL, "queueingStrategy", "StrictFIFO"};
static const struct setting_name RECLAIMS = {"preemption", "reclaimWithinCohort", "Any"};

static const char *value_of(const struct kueue_queue *queue, const struct setting_name *setting)
{
    return object_text(setting->section ? json_get(queue->spec, setting->section) : queue->spec,
                       setting->key);
}

static void note_unless(struct inventory *inventory, const struct kueue_queue *queue,
                        const char *key, const char *value, const char *modelled)
{
    if (*value && strcmp(value, modelled) != 0)
        inventory_omit(inventory, queue->name,
                       arena_format(inventory->arena, "%s: %s", key, value));
}

static void note_settings(struct inventory *inventory, const struct kueue_queue *queue)
{
    const cJSON *spec = queue->spec;
    const cJSON *borrowing = json_get(json_get(spec, "preemption"), "borrowWithinCohort");
    for (size_t i = 0; i < COUNT_OF(UNMODELLED); i++)
        note_unless(inventory, queue, UNMODELLED[i].key, value_of(queue, &UNMODELLED[i]),
                    UNMODELLED[i].value);
    note_unless(inventory, queue, "borrowWithinCohort", object_text(borrowing, "policy"), "Never");
    if (json_get(spec, "admissionChecks") || json_get(spec, "admissionChecksStrategy"))
        inventory_omit(inventory, queue->name, "admission checks");
    if (json_get(spec, "fairSharing"))
        inventory_omit(inventory, queue->name,
                       "fair sharing: the weights become shares, which only fairshare uses");
}

/* A stack has one setting for all queues, so it takes that of most of them. */
static bool most_have(struct inventory *inventory, const struct queues *queues,
                      const struct setting_name *setting, const char *usual)
{
    int lead = 0;
    for (size_t i = 0; i < queues->all.count; i++)
        if (!queues->all.items[i].is_cohort)
            lead += strcmp(value_of(&queues->all.items[i], setting), setting->value) ? -1 : 1;
    for (size_t i = 0; i < queues->all.count; i++) {
        const struct kueue_queue *queue = &queues->all.items[i];
        const char *value = value_of(queue, setting);
        if (!queue->is_cohort)
            note_unless(inventory, queue, setting->key, *value ? value : usual,
                        lead > 0 ? setting->value : usual);
    }
    return lead > 0;
}

static const char *gate_of(struct inventory *inventory, const struct queues *queues,
                           bool overbooked)
{
    bool has_cohort = false;
    for (size_t i = 0; i < queues->all.count; i++) {
        has_cohort |= queues->all.items[i].is_cohort;
        note_settings(inventory, &queues->all.items[i]);
    }
    inventory_omit(inventory, NULL,
                   "pods that bypass Kueue: a team that is not listed borrows what is left");
    bool strict = most_have(inventory, queues, &STRICT, "BestEffortFIFO");
    if (!has_cohort && !overbooked) {
        text_note(inventory->arena, &inventory->warnings,
                  "no ClusterQueue is in a cohort, so each has a borrow_limit of 0; raise those "
                  "to see what lending would give");
        return strict ? "+quota:strict=true" : "+quota";
    }
    bool reclaims = has_cohort && most_have(inventory, queues, &RECLAIMS, "Never");
    return arena_format(inventory->arena, "+lend:reclaim=%s%s", reclaims ? GRACE_PERIOD : "never",
                        strict ? ",strict=true" : "");
}

static const char *placer_of(struct inventory *inventory)
{
    const object_list *flavors = &inventory->objects[KIND_FLAVOR];
    for (size_t i = 0; i < flavors->count; i++) {
        const char *topology = object_text(flavors->items[i].spec, "topologyName");
        if (*topology && inventory_find(inventory, KIND_TOPOLOGY, topology)) {
            inventory_omit(inventory, NULL,
                           "each workload's topology request: all are taken as preferred");
            return "topology";
        }
        if (*topology)
            inventory_omit(inventory, topology, "topologies whose object is not given");
    }
    inventory_omit(inventory, NULL,
                   "kube-scheduler's profile: its default, which spreads pods, is assumed");
    return "spread";
}

const char *stack_of_site(struct inventory *inventory, const struct queues *queues, bool overbooked)
{
    const char *gate = queues->all.count ? gate_of(inventory, queues, overbooked) : "";
    const char *placer = placer_of(inventory);
    inventory_omit(inventory, NULL, "pods' selectors, affinities and preemption by priority class");
    return arena_format(inventory->arena, "priority+skip+%s%s", placer, gate);
}
