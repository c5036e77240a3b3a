/* Which nodes resize.h acts on, and what they cost. */
#include "base/error.h"
#include "base/hostlist.h"
#include "base/limits.h"
#include "base/number.h"
#include "study/capacity/resize.h"
#include "study/results/measure.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_GROWTH = 16, MOST_EXTRA = 256, MOST_STEPS = 200 };

static const char *hardware_of(struct arena *arena, const fsim_node *node)
{
    return arena_format(arena, "%d %d %d", node->gpus, node->model, node->mig != NULL);
}

static const char *kind_of(struct arena *arena, const fsim_node *node)
{
    text_list partitions = {(const char **)node->partitions, (size_t)node->partition_count};
    return arena_format(arena, "%s %s", hardware_of(arena, node),
                        text_join(arena, &partitions, ","));
}

static void pick_commonest(struct arena *arena, struct elastic_group *group)
{
    const struct cluster *cluster = group->cluster;
    struct names *kinds = names_create(arena);
    int *kind = NEW_ARRAY(arena, int, cluster->nodes.count);
    int64_t *gpus = NEW_ARRAY(arena, int64_t, cluster->nodes.count);
    int commonest = 0;
    for (size_t i = 0; i < cluster->nodes.count; i++) {
        kind[i] = names_add(kinds, kind_of(arena, &cluster->nodes.items[i]));
        gpus[kind[i]] += cluster->nodes.items[i].gpus;
        commonest = gpus[kind[i]] > gpus[commonest] ? kind[i] : commonest;
    }
    for (size_t i = 0; i < cluster->nodes.count; i++)
        if (kind[i] == commonest)
            PUSH(arena, group->nodes, (int)i);
}

static bool lists_partition(const fsim_node *node, const char *name)
{
    for (int i = 0; i < node->partition_count; i++)
        if (!strcmp(node->partitions[i], name))
            return true;
    return false;
}

static void pick_by_label(struct arena *arena, struct elastic_group *group, const char *text)
{
    const struct cluster *cluster = group->cluster;
    int model = cluster_find_model(cluster, text);
    for (size_t i = 0; i < cluster->nodes.count; i++) {
        const fsim_node *node = &cluster->nodes.items[i];
        if (model >= 0 ? node->model == model : lists_partition(node, text))
            PUSH(arena, group->nodes, (int)i);
    }
}

static bool refuse_name(struct arena *arena, const struct cluster *cluster, const char *name,
                        fsim_error *error)
{
    text_list known = {0};
    for (size_t i = 0; i < cluster->nodes.count; i++) {
        const fsim_node *node = &cluster->nodes.items[i];
        PUSH(arena, known, node->name);
        PUSH(arena, known, cluster->models.items[node->model].name);
        for (int j = 0; j < node->partition_count; j++)
            PUSH(arena, known, node->partitions[j]);
    }
    return text_unknown(error, "node, GPU model or partition", name, &known);
}

static bool pick_by_name(struct arena *arena, struct elastic_group *group, const char *text,
                         fsim_error *error)
{
    const struct cluster *cluster = group->cluster;
    bool *named = NEW_ARRAY(arena, bool, cluster->nodes.count);
    text_list hosts = {0};
    if (!hostlist_expand(arena, text, &hosts, error))
        return false;
    for (size_t i = 0; i < hosts.count; i++) {
        int node = names_find(cluster->node_names, hosts.items[i]);
        if (node < 0)
            return refuse_name(arena, cluster, hosts.items[i], error);
        named[node] = true;
    }
    for (size_t i = 0; i < cluster->nodes.count; i++)
        if (named[i])
            PUSH(arena, group->nodes, (int)i);
    return group->nodes.count || error_input(error, "it names no node");
}

static void measure_group(struct arena *arena, struct elastic_group *group)
{
    const struct cluster *cluster = group->cluster;
    text_list names = {0};
    int64_t gpus = 0;
    for (size_t i = 0; i < group->nodes.count; i++) {
        PUSH(arena, names, cluster->nodes.items[group->nodes.items[i]].name);
        gpus += cluster->nodes.items[group->nodes.items[i]].gpus;
    }
    int64_t whole = cluster->is_pool ? gpus : (int64_t)cluster->nodes.count;
    int64_t limit = cluster->is_pool ? GPU_LIMIT : MAX_NODES / 2;
    group->names = hostlist_compress(arena, &names);
    group->size = cluster->is_pool ? (int)gpus : (int)group->nodes.count;
    group->least = gpus == cluster_gpu_count(cluster);
    group->most = (int)time_max(group->size, time_min(limit, MOST_GROWTH * whole + MOST_EXTRA));
}

bool resize_choose_group(struct arena *arena, const struct cluster *cluster, const char *text,
                         struct elastic_group *group, fsim_error *error)
{
    *group = (struct elastic_group){cluster};
    if (text)
        pick_by_label(arena, group, text);
    else
        pick_commonest(arena, group);
    if (text && !group->nodes.count && !pick_by_name(arena, group, text, error))
        return error_prefix(error, "--group %.200s: ", text);
    measure_group(arena, group);
    return true;
}

void resize_widen_group(struct arena *arena, struct elastic_group *group)
{
    const struct cluster *cluster = group->cluster;
    const fsim_node *first = &cluster->nodes.items[group->nodes.items[0]];
    const char *hardware = hardware_of(arena, first);
    if (!first->partition_count)
        return;
    group->nodes = (node_set){0};
    for (size_t i = 0; i < cluster->nodes.count; i++)
        if (!strcmp(hardware_of(arena, &cluster->nodes.items[i]), hardware))
            PUSH(arena, group->nodes, (int)i);
    measure_group(arena, group);
}

struct turn {
    double share; /* of its kind's nodes that come before it */
    int node;
};

static int by_turn(const void *left, const void *right)
{
    const struct turn *a = left;
    const struct turn *b = right;
    return a->share != b->share ? (a->share < b->share ? -1 : 1) : a->node - b->node;
}

/* By Sainte-Laguë's order, so that every size rounds each kind's share to the nearest node. */
void resize_spread_group(struct arena *arena, struct elastic_group *group)
{
    node_set *nodes = &group->nodes;
    struct names *kinds = names_create(arena);
    int *kind = NEW_ARRAY(arena, int, nodes->count);
    int *counts = NEW_ARRAY(arena, int, nodes->count + 1);
    struct turn *turns = NEW_ARRAY(arena, struct turn, nodes->count);
    for (size_t i = 0; i < nodes->count; i++) {
        kind[i] = names_add(kinds, kind_of(arena, &group->cluster->nodes.items[nodes->items[i]]));
        turns[i] = (struct turn){counts[kind[i]]++ + 0.5, nodes->items[i]};
        group->is_spread |= kind[i] != kind[0];
    }
    for (size_t i = 0; i < nodes->count; i++)
        turns[i].share /= counts[kind[i]];
    qsort(turns, nodes->count, sizeof *turns, by_turn);
    for (size_t i = 0; i < nodes->count; i++)
        nodes->items[i] = turns[i].node;
}

const struct cluster *resize_with_floors_of(struct arena *arena, const struct elastic_group *group,
                                            int size, int floors_size, fsim_error *error)
{
    const struct cluster *sized = resize_cluster(arena, group, size, error);
    if (!sized || floors_size == size || !sized->teams.count)
        return sized;
    const struct cluster *owners = resize_cluster(arena, group, floors_size, error);
    if (!owners)
        return NULL;
    /* A model's quotas go with its last node. */
    if (!size || !floors_size)
        return sized;
    cJSON *document = json_own(arena, cJSON_Duplicate(sized->document, true));
    cJSON_DeleteItemFromObjectCaseSensitive(document, "teams");
    json_add_copy(document, "teams", json_get(owners->document, "teams"));
    /* Floors beyond the GPUs come into force once the nodes are added, from the document. */
    struct cluster *both = floors_size < size ? cluster_build(arena, document, error)
                                              : arena_copy(arena, sized, 1, sizeof *sized);
    if (both && floors_size > size)
        both->document = document;
    if (both && size != group->size)
        both->original = group->cluster;
    return both;
}

int resize_usual_step(const struct elastic_group *group)
{
    return 1 + (group->size - 1) / MOST_STEPS;
}

bool resize_read_price(const settings *given, double *price_per_hour, fsim_error *error)
{
    const char *text = settings_text(given, "price");
    *price_per_hour = NAN;
    return !text || (number_parse(text, price_per_hour) && *price_per_hour >= 0) ||
           error_input(error, "--price must be a number, for one GPU-hour, not '%.200s'", text);
}

double resize_yearly_cost(const struct elastic_group *group, int size, double price_per_hour)
{
    const struct cluster *cluster = group->cluster;
    double hourly = 0;
    for (size_t i = 0; i < (cluster->is_pool ? 1 : (size_t)size); i++) {
        const fsim_node *node = &cluster->nodes.items[group->nodes.items[i % group->nodes.count]];
        double price = isnan(price_per_hour) ? cluster->models.items[node->model].price_per_hour
                                             : price_per_hour;
        hourly += price * (cluster->is_pool ? size : node->gpus);
    }
    return hourly * HOURS_A_YEAR;
}
