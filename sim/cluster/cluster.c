#include "cluster/cluster.h"

#include "base/error.h"
#include "base/number.h"
#include "cluster/sections.h"

#include <strings.h>

static const char *const KEYS[] = {
    "nodes",        "description",  "levels",          "slowdown", "models",
    "teams",        "restart_cost", "timezone",        "outages",  "failures",
    "reservations", "policies",     "classes",         "pool",     "not_modelled",
    "partitions",   "qos",          "max_switch_wait", "flavors",  "kueue_objects",
    "currency",     NULL,
};

static bool read_policies(const struct json_reader *reader, struct cluster *cluster)
{
    cJSON *policies = json_get(reader->root, "policies");
    if (!json_read_map(reader, policies))
        return false;
    const cJSON *entry;
    cJSON_ArrayForEach (entry, policies) {
        const char *stack = NULL;
        if (!json_read_text(reader, entry, &stack))
            return false;
        bool is_baseline = !strcasecmp(entry->string, "today") && !json_get(policies, "today");
        settings_add(reader->arena, &cluster->policies, is_baseline ? "today" : entry->string,
                     stack);
    }
    return true;
}

static bool read_restart_cost(const struct json_reader *reader, struct cluster *cluster)
{
    if (!json_read_duration(reader, json_get(reader->root, "restart_cost"), &cluster->restart_cost))
        return false;
    if (cluster->restart_cost)
        text_note(reader->arena, &cluster->assumptions, "An interrupted job takes %s to restart.",
                  duration_format(cluster->restart_cost).text);
    return true;
}

static bool read_pool(const struct json_reader *reader, struct cluster *cluster)
{
    const cJSON *pool = json_get(reader->root, "pool");
    if (!json_read_bool(reader, pool, &cluster->is_pool))
        return false;
    return !cluster->is_pool || cluster->nodes.count == 1 ||
           json_refuse(reader, pool, "a pool is one node, not %zu", cluster->nodes.count);
}

static bool read_not_modelled(const struct json_reader *reader, struct cluster *cluster)
{
    if (!json_read_texts(reader, json_get(reader->root, "not_modelled"), &cluster->not_modelled))
        return false;
    if (cluster->not_modelled.count)
        text_note(reader->arena, &cluster->assumptions, "Not modelled: %s",
                  text_join(reader->arena, &cluster->not_modelled, "; "));
    return true;
}

static struct cluster *read_cluster(const struct json_reader *reader)
{
    struct cluster *cluster = NEW(reader->arena, struct cluster);
    *cluster = (struct cluster){.document = reader->root,
                                .path = reader->path,
                                .checksum = reader->checksum,
                                .node_names = names_create(reader->arena),
                                .node_slowdown = 1,
                                .max_switch_wait = USUAL_SWITCH_WAIT};
    bool read = json_read_object(reader, reader->root, KEYS, 1) &&
                cluster_read_catalogue(reader, &cluster->described) &&
                cluster_read_levels(reader, cluster) && cluster_read_nodes(reader, cluster) &&
                cluster_read_models(reader, cluster) && cluster_read_flavors(reader, cluster) &&
                cluster_read_teams(reader, cluster) && cluster_read_rules(reader, cluster) &&
                read_pool(reader, cluster) && cluster_read_calendar(reader, cluster) &&
                read_restart_cost(reader, cluster) && read_policies(reader, cluster) &&
                json_read_timer(reader, json_get(reader->root, "max_switch_wait"),
                                &cluster->max_switch_wait) &&
                read_not_modelled(reader, cluster) && cluster_read_currency(reader, cluster);
    return read ? cluster : NULL;
}

const struct cluster *cluster_load(struct arena *arena, const char *path, fsim_error *error)
{
    struct json_reader reader = {.arena = arena, .error = error};
    return json_reader_load(&reader, path) ? read_cluster(&reader) : NULL;
}

struct cluster *cluster_build(struct arena *arena, const cJSON *document, fsim_error *error)
{
    cJSON *copy = json_own(arena, cJSON_Duplicate(document, true));
    return read_cluster(&(struct json_reader){.arena = arena, .error = error, .root = copy});
}

bool cluster_adopt_models(struct arena *arena, const char *path, struct catalogue *catalogue,
                          cJSON *document, fsim_error *error)
{
    if (!path)
        return true;
    struct json_reader reader = {.arena = arena, .error = error};
    if (!json_reader_load(&reader, path) || !json_read_object(&reader, reader.root, KEYS, 0) ||
        !cluster_read_catalogue(&reader, catalogue))
        return false;
    if (!catalogue->own_count)
        return json_refuse(&reader, reader.root, "it describes no \"models\"");
    json_add_copy(document, "models", json_get(reader.root, "models"));
    return true;
}

struct catalogue cluster_catalogue(const struct cluster *cluster)
{
    return cluster ? (struct catalogue){cluster->models.items, cluster->models.count}
                   : (struct catalogue){0};
}

int64_t cluster_gpu_count(const struct cluster *cluster)
{
    int64_t count = 0;
    for (size_t i = 0; i < cluster->nodes.count; i++)
        count += cluster->nodes.items[i].gpus;
    return count;
}

size_t cluster_inferred_outages(const struct cluster *cluster)
{
    size_t count = 0;
    for (size_t i = 0; i < cluster->outages.count; i++)
        count += cluster->outages.items[i].inferred;
    return count;
}

int cluster_find_model(const struct cluster *cluster, const char *name)
{
    for (size_t i = 0; i < cluster->models.count; i++)
        if (!strcasecmp(cluster->models.items[i].name, name))
            return (int)i;
    return -1;
}
