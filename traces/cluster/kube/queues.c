#include "traces/cluster/kube/queues.h"

#include "base/error.h"
#include "base/guard.h"
#include "base/limits.h"
#include "base/number.h"
#include "traces/formats/kube/resources.h"

#include <math.h>
#include <string.h>

/* Sites write a huge quota to mean no limit. */
#define MOST_QUOTA 1e19
#define MOST_AMOUNT 1e9 /* of CPUs, or gigabytes */
#define MOST_WEIGHT 1e9

enum { MOST_COHORT_LEVELS = MAX_NESTING - 2 }; /* a queue and a namespace lie below */

struct queue_reading {
    struct inventory *inventory;
    struct queues *queues;
    struct names *cohort_names;
    VECTOR(int) cohorts; /* numbered as their names: places among the queues */
};

struct amounts amounts_add(struct amounts first, struct amounts second)
{
    double lending = (isnan(first.lending) ? first.nominal : first.lending) +
                     (isnan(second.lending) ? second.nominal : second.lending);
    return (struct amounts){first.nominal + second.nominal, first.borrowing + second.borrowing,
                            isnan(first.lending) && isnan(second.lending) ? (double)NAN : lending};
}

static int flavor_for(const struct queue_reading *reading, const char *name)
{
    struct queues *queues = reading->queues;
    int number = names_add(queues->flavor_names, name);
    if ((size_t)number >= queues->flavors.count)
        PUSH(reading->inventory->arena, queues->flavors, flavor_named(reading->inventory, name));
    return number;
}

static bool read_amounts(const struct object *object, const cJSON *resource, double unit,
                         double most, struct amounts *amounts)
{
    static const char *const KEYS[] = {"nominalQuota", "borrowingLimit", "lendingLimit"};
    double *values[] = {&amounts->nominal, &amounts->borrowing, &amounts->lending};
    for (size_t i = 0; i < COUNT_OF(KEYS); i++) {
        if (!object_amount(object, json_get(resource, KEYS[i]), MOST_QUOTA, values[i]))
            return false;
        *values[i] = *values[i] * unit > most ? most : *values[i] * unit;
    }
    return !isnan(amounts->nominal) || json_refuse(object->file, resource, "has no nominalQuota");
}

static void enter_grant(struct arena *arena, struct kueue_queue *queue, int flavor,
                        enum grant_resource resource, struct amounts amounts)
{
    size_t at = 0;
    while (at < queue->grants.count && queue->grants.items[at].flavor != flavor)
        at++;
    if (at == queue->grants.count)
        PUSH(arena, queue->grants, (struct grant){flavor});
    struct grant *grant = &queue->grants.items[at];
    grant->amounts[resource] =
        grant->covers[resource] ? amounts_add(grant->amounts[resource], amounts) : amounts;
    grant->covers[resource] = true;
}

static bool add_grant(struct queue_reading *reading, const struct object *object,
                      const char *flavor_name, const cJSON *resource, struct kueue_queue *queue)
{
    struct inventory *inventory = reading->inventory;
    const char *name = object_text(resource, "name");
    struct gpu_resource gpu = gpu_resource_named(name);
    bool is_memory = !strcmp(name, "memory");
    if (!gpu.is_gpu && !is_memory && strcmp(name, "cpu") != 0) {
        inventory_omit(inventory, name, "quotas of other resources than GPUs, CPUs and memory");
        return true;
    }
    if (!flavor_name[strspn(flavor_name, " \t\n\r")])
        return json_refuse(object->file, resource, "is of a flavor with no name");
    int number = flavor_for(reading, flavor_name);
    struct flavor flavor = reading->queues->flavors.items[number];
    double unit = gpu.is_gpu ? flavor_unit(inventory, flavor, &gpu) : is_memory ? 0x1p-30 : 1;
    struct amounts amounts;
    if (!read_amounts(object, resource, unit, gpu.is_gpu ? GPU_LIMIT : MOST_AMOUNT, &amounts))
        return false;
    if (gpu.is_gpu && unit < 1)
        inventory_omit(inventory, object->name,
                       "quotas of slices apart from whole GPUs: each counts as its fraction");
    if (gpu.is_gpu && !flavor.has_gpus)
        inventory_omit(inventory, flavor_name, "quotas of flavors that no GPU node has");
    else
        enter_grant(inventory->arena, queue, number,
                    gpu.is_gpu  ? GRANT_GPUS
                    : is_memory ? GRANT_MEMORY
                                : GRANT_CPUS,
                    amounts);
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
    for (size_t i = 0; i < queue.grants.count; i++)
        if (queue.grants.items[i].covers[GRANT_GPUS])
            return add_queue(reading, object, queue, 0);
    inventory_omit(reading->inventory, object->name, "ClusterQueues with no quota of GPUs");
    return true;
}

static void choose_pools(const struct inventory *inventory, struct queues *queues)
{
    queues->by_model = names_count(inventory->models) > 1 && names_find(inventory->models, "") < 0;
    for (size_t i = 0; i < queues->all.count; i++) {
        const struct kueue_queue *queue = &queues->all.items[i];
        for (size_t at = 0; at < queue->grants.count; at++)
            queues->by_model &= !queue->grants.items[at].covers[GRANT_GPUS] ||
                                grant_model(queues, &queue->grants.items[at]) != SEVERAL_MODELS;
    }
}

bool queues_read(struct inventory *inventory, struct queues *queues)
{
    const object_list *objects = &inventory->objects[KIND_CLUSTER_QUEUE];
    const object_list *cohorts = &inventory->objects[KIND_COHORT];
    struct queue_reading reading = {inventory, queues, names_create(inventory->arena)};
    *queues = (struct queues){.flavor_names = names_create(inventory->arena)};
    for (size_t i = 0; i < objects->count; i++)
        if (!read_queue(&reading, &objects->items[i]))
            return false;
    /* A cohort with no member still lends its quota to its parent. */
    for (size_t i = 0; queues->all.count && i < cohorts->count; i++)
        if (!find_cohort(&reading, &cohorts->items[i], cohorts->items[i].name, 0, &(int){0}))
            return false;
    choose_pools(inventory, queues);
    return true;
}
