#include "traces/cluster/kube/queues.h"

#include "base/error.h"
#include "base/guard.h"
#include "base/limits.h"
#include "base/number.h"
#include "traces/cluster/kube/flavors.h"
#include "traces/formats/kube/resources.h"

#include <math.h>

/* Sites write a huge quota to mean no limit. */
#define MOST_QUOTA 1e19
#define MOST_WEIGHT 1e9

enum { MOST_COHORT_LEVELS = MAX_NESTING - 2 }; /* a queue and a namespace lie below */

struct queue_reading {
    struct inventory *inventory;
    struct queues *queues;
    struct names *cohort_names, *flavor_names;
    VECTOR(int) cohorts;           /* numbered as their names: places among the queues */
    VECTOR(struct flavor) flavors; /* numbered as their names */
};

static struct flavor flavor_for(struct queue_reading *reading, const char *name)
{
    size_t number = (size_t)names_add(reading->flavor_names, name);
    if (number >= reading->flavors.count)
        PUSH(reading->inventory->arena, reading->flavors, flavor_named(reading->inventory, name));
    ENSURE(reading->flavors.items);
    return reading->flavors.items[number];
}

static bool read_gpus(const struct object *object, const cJSON *resource, const char *key,
                      double unit, double *gpus)
{
    bool read = object_amount(object, json_get(resource, key), MOST_QUOTA, gpus);
    *gpus = *gpus * unit > GPU_LIMIT ? GPU_LIMIT : *gpus * unit;
    return read;
}

static bool read_grant(const struct object *object, const cJSON *resource, double unit,
                       struct grant *grant)
{
    return read_gpus(object, resource, "nominalQuota", unit, &grant->nominal) &&
           read_gpus(object, resource, "borrowingLimit", unit, &grant->borrowing) &&
           read_gpus(object, resource, "lendingLimit", unit, &grant->lending) &&
           (!isnan(grant->nominal) || json_refuse(object->file, resource, "has no nominalQuota"));
}

static bool add_grant(struct queue_reading *reading, const struct object *object,
                      const char *flavor_name, const cJSON *resource, struct kueue_queue *queue)
{
    struct inventory *inventory = reading->inventory;
    const char *name = object_text(resource, "name");
    struct gpu_resource gpu = gpu_resource_named(name);
    if (!gpu.is_gpu) {
        inventory_omit(inventory, name, "quotas of other resources than GPUs");
        return true;
    }
    struct flavor flavor = flavor_for(reading, flavor_name);
    struct grant grant = {flavor.model};
    double unit = flavor_unit(inventory, flavor, &gpu);
    if (!read_grant(object, resource, unit, &grant))
        return false;
    if (unit < 1)
        inventory_omit(inventory, object->name,
                       "quotas of slices apart from whole GPUs: each counts as its fraction");
    if (flavor.has_gpus)
        PUSH(inventory->arena, queue->grants, grant);
    else
        inventory_omit(inventory, flavor_name, "quotas of flavors that no GPU node has");
    return true;
}

static bool read_quotas(struct queue_reading *reading, const struct object *object,
                        struct kueue_queue *queue)
{
    const cJSON *group, *flavor, *resource;
    cJSON_ArrayForEach (group, json_get(object->spec, "resourceGroups"))
        cJSON_ArrayForEach (flavor, json_get(group, "flavors"))
            cJSON_ArrayForEach (resource, json_get(flavor, "resources"))
                if (!add_grant(reading, object, object_text(flavor, "name"), resource, queue))
                    return false;
    const cJSON *sharing = json_get(object->spec, "fairSharing");
    bool read = object_amount(object, json_get(sharing, "weight"), MOST_WEIGHT, &queue->weight);
    queue->weight = sharing && isnan(queue->weight) ? 1 : queue->weight; /* the API's default */
    return read;
}

/* Each version of the API has its own name for it. */
static const char *parent_name(const cJSON *spec)
{
    static const char *const KEYS[] = {"cohortName", "cohort", "parentName", "parent"};
    for (size_t i = 0; i < COUNT_OF(KEYS); i++)
        if (*object_text(spec, KEYS[i]))
            return object_text(spec, KEYS[i]);
    return NULL;
}

static bool add_queue(struct queue_reading *reading, const struct object *child,
                      struct kueue_queue queue, int depth);

/* A cohort is listed before its members, so one that is named and not yet listed is on a cycle. */
static bool find_cohort(struct queue_reading *reading, const struct object *child, const char *name,
                        int depth, int *place)
{
    size_t number = (size_t)names_add(reading->cohort_names, name);
    if (depth >= MOST_COHORT_LEVELS)
        return json_refuse(child->file, child->item, "the cohorts pass the limit of %d levels",
                           MOST_COHORT_LEVELS);
    if (number >= reading->cohorts.count) {
        const struct object *object = inventory_find(reading->inventory, KIND_COHORT, name);
        struct kueue_queue cohort = {name, object ? object->spec : NULL, true, -1, NAN};
        PUSH(reading->inventory->arena, reading->cohorts, -1);
        if ((object && !read_quotas(reading, object, &cohort)) ||
            !add_queue(reading, object ? object : child, cohort, depth + 1))
            return false;
        reading->cohorts.items[number] = (int)reading->queues->all.count - 1;
    }
    ENSURE(reading->cohorts.items);
    *place = reading->cohorts.items[number];
    return *place >= 0 ||
           json_refuse(child->file, child->item, "the cohort '%.200s' is its own ancestor", name);
}

static bool add_queue(struct queue_reading *reading, const struct object *child,
                      struct kueue_queue queue, int depth)
{
    const char *parent = parent_name(queue.spec);
    if (parent && !find_cohort(reading, child, parent, depth, &queue.parent))
        return false;
    PUSH(reading->inventory->arena, reading->queues->all, queue);
    return true;
}

static bool read_queue(struct queue_reading *reading, const struct object *object)
{
    struct kueue_queue queue = {object->name, object->spec, .parent = -1};
    if (!read_quotas(reading, object, &queue))
        return false;
    if (queue.grants.count)
        return add_queue(reading, object, queue, 0);
    inventory_omit(reading->inventory, object->name, "ClusterQueues with no quota of GPUs");
    return true;
}

static void choose_pools(const struct queue_reading *reading)
{
    struct inventory *inventory = reading->inventory;
    bool by_model = names_count(inventory->models) > 1 && names_find(inventory->models, "") < 0;
    for (size_t i = 0; i < reading->flavors.count; i++)
        by_model &= reading->flavors.items[i].model != SEVERAL_MODELS;
    bool taken[MAX_MODELS] = {false};
    for (size_t i = 0; i < reading->flavors.count; i++) {
        const struct flavor *flavor = &reading->flavors.items[i];
        int pool = by_model ? flavor->model : 0;
        if (flavor->has_gpus && taken[pool])
            inventory_omit(inventory, NULL,
                           by_model ? "flavors of one GPU model: their quotas are added up"
                                    : "flavors: their quotas are added up, and hold on any node");
        taken[pool] |= flavor->has_gpus;
    }
    reading->queues->by_model = by_model;
}

bool queues_read(struct inventory *inventory, struct queues *queues)
{
    const object_list *objects = &inventory->objects[KIND_CLUSTER_QUEUE];
    const object_list *cohorts = &inventory->objects[KIND_COHORT];
    struct queue_reading reading = {inventory, queues, names_create(inventory->arena),
                                    names_create(inventory->arena)};
    *queues = (struct queues){0};
    for (size_t i = 0; i < objects->count; i++)
        if (!read_queue(&reading, &objects->items[i]))
            return false;
    /* A cohort with no member still lends its quota to its parent. */
    for (size_t i = 0; queues->all.count && i < cohorts->count; i++)
        if (!find_cohort(&reading, &cohorts->items[i], cohorts->items[i].name, 0, &(int){0}))
            return false;
    choose_pools(&reading);
    return true;
}
