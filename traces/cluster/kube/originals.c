#include "traces/cluster/kube/originals.h"

#include "traces/formats/kube/resources.h"

/* The fields of a spec that a patch may change. */
static const char *const FIELDS[] = {
    "cohortName",        "cohort",      "parentName",    "parent", "queueingStrategy", "preemption",
    "flavorFungibility", "fairSharing", "resourceGroups"};

static cJSON *member(cJSON *parent, const char *key)
{
    return json_get(parent, key) ? json_get(parent, key) : json_add_object(parent, key);
}

/* How many GPUs one of a resource is, where that is not 1. It is 0 if no node has the flavor. */
static void write_unit(const struct inventory *inventory, const struct queues *queues,
                       const char *flavor_name, const char *resource, cJSON *entry)
{
    struct gpu_resource gpu = gpu_resource_named(resource);
    if (!gpu.is_gpu)
        return;
    struct flavor flavor = queues->flavors.items[names_find(queues->flavor_names, flavor_name)];
    double unit = flavor.has_gpus ? flavor_unit(inventory, flavor, &gpu) : 0;
    if (unit != 1)
        json_add_number(member(member(entry, "units"), flavor_name), resource, unit);
}

void originals_write(const struct inventory *inventory, const struct queues *queues,
                     const char *const *teams, cJSON *document)
{
    cJSON *list = json_add_array(document, "kueue_objects");
    for (size_t i = 0; i < queues->all.count; i++) {
        const struct kueue_queue *queue = &queues->all.items[i];
        const struct object *object = inventory_find(
            inventory, queue->is_cohort ? KIND_COHORT : KIND_CLUSTER_QUEUE, queue->name);
        cJSON *entry = json_add_object(list, NULL);
        json_add_text(entry, "team", teams[i]);
        json_add_text(entry, "kind", queue->is_cohort ? "Cohort" : "ClusterQueue");
        json_add_text(entry, "name", queue->name);
        if (!object) /* a cohort need be no more than a name in its queues */
            continue;
        if (*object_text(object->item, "apiVersion"))
            json_add_text(entry, "apiVersion", object_text(object->item, "apiVersion"));
        cJSON *spec = json_add_object(entry, "spec");
        for (size_t field = 0; field < COUNT_OF(FIELDS); field++)
            if (json_get(object->spec, FIELDS[field]))
                json_add_copy(spec, FIELDS[field], json_get(object->spec, FIELDS[field]));
        const cJSON *group, *flavor, *resource;
        cJSON_ArrayForEach (group, json_get(spec, "resourceGroups"))
            cJSON_ArrayForEach (flavor, json_get(group, "flavors"))
                cJSON_ArrayForEach (resource, json_get(flavor, "resources"))
                    write_unit(inventory, queues, object_text(flavor, "name"),
                               object_text(resource, "name"), entry);
    }
}
