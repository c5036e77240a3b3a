#include "engine/workload/add_nodes.h"

#include "base/error.h"
#include "base/json.h"
#include "base/limits.h"
#include "cluster/models.h"
#include "cluster/quotas.h"

#include <string.h>

static bool is_prefix_in_use(const struct cluster *cluster, const char *prefix)
{
    for (size_t i = 0; i < cluster->nodes.count; i++)
        if (text_starts_with(cluster->nodes.items[i].name, prefix))
            return true;
    for (size_t i = 0; i < cluster->domains.count; i++)
        if (text_starts_with(cluster->domains.items[i].name, prefix))
            return true;
    return false;
}

/* The nodes of the largest domain at a level. */
static int largest_domain(struct arena *arena, const struct cluster *cluster, int level)
{
    int *nodes = NEW_ARRAY(arena, int, cluster->domains.count);
    int largest = 1;
    for (size_t i = 0; i < cluster->nodes.count; i++) {
        int domain = cluster->nodes.items[i].domain;
        while (cluster->domains.items[domain].level > level)
            domain = cluster->domains.items[domain].parent;
        largest = ++nodes[domain] > largest ? nodes[domain] : largest;
    }
    return largest;
}

static cJSON *add_node(cJSON *groups, const fsim_purchase *purchase, const char *name)
{
    cJSON *group = json_add_object(groups, NULL);
    json_add_text(group, "names", name);
    json_add_number(group, "gpus", purchase->gpus);
    if (*purchase->model)
        json_add_text(group, "model", purchase->model);
    if (!isnan(purchase->cpus))
        json_add_number(group, "cpus", purchase->cpus);
    if (!isnan(purchase->mem_gb))
        json_add_number(group, "mem_gb", purchase->mem_gb);
    return group;
}

/* The last GPU node whose jobs the new model takes; or NULL. */
static const fsim_node *forerunner(const struct cluster *cluster, const char *name)
{
    int model = cluster_find_model(cluster, name);
    for (size_t i = cluster->nodes.count; model >= 0 && i--;) {
        const fsim_node *node = &cluster->nodes.items[i];
        const char *own = cluster->models.items[node->model].name;
        if (node->gpus &&
            (node->model == model || (*own && model_serves(&cluster->models.items[model], own))))
            return node;
    }
    return NULL;
}

/* New nodes fill new domains, as large as the largest of each level. */
static void add_nodes(struct arena *arena, const struct cluster *cluster,
                      const fsim_purchase *purchase, cJSON *groups)
{
    const char *prefix = "added";
    while (is_prefix_in_use(cluster, prefix))
        prefix = arena_format(arena, "%s-", prefix);
    text_list partitions = text_split(arena, purchase->partitions, '/');
    const fsim_node *like = forerunner(cluster, purchase->model);
    text_list features = {0};
    for (int i = 0; like && i < like->feature_count; i++)
        PUSH(arena, features, like->features[i]);
    int sizes[MAX_LEVELS];
    for (size_t level = 0; level < cluster->levels.count; level++)
        sizes[level] = largest_domain(arena, cluster, (int)level);
    for (int i = 0; i < purchase->nodes; i++) {
        cJSON *group = add_node(groups, purchase, arena_format(arena, "%s%d", prefix, i + 1));
        if (*purchase->partitions)
            json_add_texts(group, "partitions", &partitions);
        if (features.count)
            json_add_texts(group, "features", &features);
        cJSON *location = json_add_array(group, "location");
        for (size_t level = 0; level < cluster->levels.count; level++)
            json_add_text(location, NULL,
                          arena_format(arena, "%s%d", prefix, i / sizes[level] + 1));
    }
}

static bool suits_pool(const struct cluster *pool, const fsim_purchase *purchase)
{
    return !*purchase->partitions &&
           !strcmp(purchase->model, pool->models.items[pool->nodes.items[0].model].name);
}

static bool is_installed(const struct cluster *cluster, const char *name)
{
    int model = cluster_find_model(cluster, name);
    for (size_t i = 0; i < cluster->nodes.count; i++)
        if (cluster->nodes.items[i].model == model)
            return true;
    return false;
}

/* Its name may be in any letter case. */
static cJSON *member_or_new(cJSON *object, const char *name)
{
    cJSON *member = cJSON_GetObjectItem(object, name);
    return member ? member : json_add_object(object, name);
}

/* A new model would otherwise run at the speed of the GPUs that it is bought to outdo. */
static bool settle_speed(const struct cluster *before, const fsim_purchase *purchase,
                         cJSON *document, fsim_error *error)
{
    if (is_installed(before, purchase->model)) {
        return !purchase->speed ||
               error_input(error, "speed is for a model that the cluster does not have") ||
               error_remedy(error,
                            "name one, or set \"speed\" under the cluster file's \"models\"");
    }
    cJSON *entry = member_or_new(member_or_new(document, "models"), purchase->model);
    if (purchase->speed) {
        cJSON_DeleteItemFromObject(entry, "speed");
        json_add_number(entry, "speed", purchase->speed);
    }
    if (cJSON_IsNumber(json_get(entry, "speed")))
        return true;
    error_input(error, "the cluster has no %.100s, so its speed is not known", purchase->model);
    return error_remedy(error,
                        "give add:speed=N, or \"speed\" under the cluster file's \"models\"; "
                        "the installed GPUs run at 1 unless stated");
}

static void raise_floors(struct arena *arena, const struct cluster *before,
                         const fsim_purchase *purchase, cJSON *document)
{
    double gpus[MAX_MODELS + 1] = {0};
    int model = cluster_find_model(before, purchase->model);
    for (size_t i = 0; i < before->nodes.count; i++)
        gpus[before->nodes.items[i].model] += before->nodes.items[i].gpus;
    gpus[is_installed(before, purchase->model) ? model : MAX_MODELS] +=
        (double)purchase->nodes * purchase->gpus;
    quotas_scale(arena, before, document, gpus);
}

const struct workload *add_nodes_apply(struct arena *arena, const struct workload *workload,
                                       const fsim_purchase *purchase, fsim_error *error)
{
    const struct cluster *before = workload->cluster;
    if (before->is_pool && !suits_pool(before, purchase)) {
        error_input(error, "a pool can only grow: another model or a partition needs nodes, from a "
                           "cluster file");
        return NULL;
    }
    cJSON *document = json_own(arena, cJSON_Duplicate(before->document, true));
    if (!settle_speed(before, purchase, document, error))
        return NULL;
    cJSON *groups = json_get(document, "nodes");
    cJSON *pool = before->is_pool ? json_get(groups->child, "gpus") : NULL;
    if (pool)
        cJSON_SetNumberHelper(pool, pool->valuedouble + (double)purchase->nodes * purchase->gpus);
    else
        add_nodes(arena, before, purchase, groups);
    if (purchase->raises_floors)
        raise_floors(arena, before, purchase, document);
    struct cluster *cluster = cluster_build(arena, document, error);
    if (!cluster)
        return NULL;
    cluster->is_pool = before->is_pool;
    struct workload *larger =
        workload_create(arena, workload->trace, cluster, workload->signal, workload->cut_overruns);
    larger->wishes = workload->wishes; /* the jobs were recorded on the old hardware */
    return larger;
}
