/* `nodes`, and the domains that their locations name. */
#include "base/error.h"
#include "base/hostlist.h"
#include "base/limits.h"
#include "base/number.h"
#include "cluster/models.h"
#include "cluster/sections.h"

#include <math.h>

static const char *const KEYS[] = {"names",           "gpus",       "model",       "cpus",
                                   "mem_gb",          "partitions", "location",    "mig",
                                   "devices_per_gpu", "features",   "description", NULL};

#define LARGEST_NODE_FIGURE 1e9

struct node_reading {
    const struct json_reader *reader;
    struct cluster *cluster;
    struct names *paths; /* numbered as the domains: a parent's index and a name */
    int64_t gpus;
};

bool cluster_read_hosts(const struct json_reader *reader, struct arena *arena, const cJSON *item,
                        text_list *hosts)
{
    text_list lists = {0};
    if (!json_read_texts(reader, item, &lists))
        return false;
    for (size_t i = 0; i < lists.count; i++) {
        if (!hostlist_expand(arena, lists.items[i], hosts, reader->error))
            return json_blame(reader, item);
        if (hosts->count > MAX_NODES)
            return json_refuse(reader, item, "passes the limit of %d nodes", MAX_NODES);
    }
    return hosts->count || json_refuse(reader, item, "names no node");
}

static bool read_location(struct node_reading *reading, const cJSON *group, fsim_node *node)
{
    const struct json_reader *reader = reading->reader;
    struct cluster *cluster = reading->cluster;
    const cJSON *item = json_get(group, "location");
    text_list location = {0};
    if (!json_read_texts(reader, item, &location))
        return false;
    if (location.count != cluster->levels.count) {
        json_refuse(reader, item ? item : group, "the location has %zu names, and 'levels' has %zu",
                    location.count, cluster->levels.count);
        return error_remedy(reader->error, "with \"levels\": [\"pod\", \"rack\"], give all nodes a "
                                           "\"location\" such as [\"pod1\", \"rack2\"]");
    }
    for (size_t level = 0; level < location.count; level++) {
        fsim_domain domain = {location.items[level], (int)level, node->domain};
        node->domain = names_add(reading->paths,
                                 arena_format(reader->arena, "%d %s", domain.parent, domain.name));
        if ((size_t)node->domain == cluster->domains.count)
            PUSH(reader->arena, cluster->domains, domain);
    }
    return true;
}

static bool read_model(const struct node_reading *reading, const cJSON *group, fsim_node *node)
{
    const char *name = "";
    if (!json_read_text(reading->reader, json_get(group, "model"), &name))
        return false;
    node->model = cluster_add_model(reading->reader, reading->cluster, group, name);
    return node->model >= 0;
}

static bool read_mig(const struct node_reading *reading, const cJSON *item, fsim_node *node)
{
    const struct json_reader *reader = reading->reader;
    text_list profiles = {0};
    if (!json_read_texts(reader, item, &profiles))
        return false;
    if (!profiles.count)
        return true;
    if (cJSON_IsString(item))
        profiles = text_split(reader->arena, item->valuestring, '/');
    fsim_layout *layout = NEW(reader->arena, fsim_layout);
    node->mig = layout;
    return layout_arrange(&reading->cluster->models.items[node->model], &profiles, layout,
                          reader->error) ||
           json_blame(reader, item);
}

/* A list, or one text with commas. */
static bool read_names(const struct json_reader *reader, const cJSON *item,
                       const char *const **names, int *count)
{
    text_list list = {0};
    if (!json_read_texts(reader, item, &list))
        return false;
    if (cJSON_IsString(item))
        list = text_split(reader->arena, item->valuestring, ',');
    *names = list.items;
    *count = (int)list.count;
    return true;
}

static bool add_nodes(struct node_reading *reading, const cJSON *names, fsim_node node)
{
    const struct json_reader *reader = reading->reader;
    struct cluster *cluster = reading->cluster;
    text_list hosts = {0};
    if (!cluster_read_hosts(reader, reader->arena, names, &hosts))
        return false;
    if (cluster->nodes.count + hosts.count > MAX_NODES)
        return json_refuse(reader, names, "the cluster passes the limit of %d nodes", MAX_NODES);
    reading->gpus += (int64_t)hosts.count * node.gpus;
    if (reading->gpus > GPU_LIMIT)
        return json_refuse(reader, names, "the cluster passes the limit of %d GPUs", GPU_LIMIT);
    for (size_t i = 0; i < hosts.count; i++) {
        node.name = hosts.items[i];
        if ((size_t)names_add(cluster->node_names, node.name) != cluster->nodes.count) {
            json_refuse(reader, names, "the node '%s' is named twice", node.name);
            return error_remedy(reader->error, "name it once, with all of its partitions");
        }
        PUSH(reader->arena, cluster->nodes, node);
    }
    return true;
}

static bool read_group(struct node_reading *reading, cJSON *group)
{
    const struct json_reader *reader = reading->reader;
    fsim_node node = {
        .domain = -1, .cpus = (double)NAN, .mem_gb = (double)NAN, .devices_per_gpu = 1};
    return json_read_object(reader, group, KEYS, 2) &&
           json_read_integer(reader, json_get(group, "gpus"), 0, GPU_LIMIT, &node.gpus) &&
           json_read_number(reader, json_get(group, "cpus"), 0, LARGEST_NODE_FIGURE, &node.cpus) &&
           json_read_number(reader, json_get(group, "mem_gb"), 0, LARGEST_NODE_FIGURE,
                            &node.mem_gb) &&
           json_read_integer(reader, json_get(group, "devices_per_gpu"), 1, MOST_DEVICES_PER_GPU,
                             &node.devices_per_gpu) &&
           read_model(reading, group, &node) && read_mig(reading, json_get(group, "mig"), &node) &&
           read_names(reader, json_get(group, "partitions"), &node.partitions,
                      &node.partition_count) &&
           read_names(reader, json_get(group, "features"), &node.features, &node.feature_count) &&
           read_location(reading, group, &node) &&
           add_nodes(reading, json_get(group, "names"), node);
}

bool cluster_read_nodes(const struct json_reader *reader, struct cluster *cluster)
{
    struct node_reading reading = {reader, cluster, names_create(reader->arena), 0};
    const cJSON *groups = json_get(reader->root, "nodes");
    if (!json_read_array(reader, groups))
        return false;
    cJSON *group;
    cJSON_ArrayForEach (group, groups)
        if (!read_group(&reading, group))
            return false;
    if (cluster->nodes.count)
        return true;
    json_refuse(reader, groups, "the list is empty");
    return error_remedy(reader->error, "add nodes, as in {\"names\": \"gpu[01-16]\", \"gpus\": 8}");
}
