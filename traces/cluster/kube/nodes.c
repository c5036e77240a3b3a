#include "traces/cluster/kube/nodes.h"

#include "base/error.h"
#include "base/hostlist.h"
#include "base/limits.h"
#include "traces/cluster/kube/allocatable.h"
#include "traces/cluster/kube/features.h"

#include <math.h>
#include <string.h>

static const char NAME_CHARACTERS[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._";

/* Nodes that are alike. */
struct group {
    cJSON *traits;
    text_list names;
};

struct grouping {
    struct inventory *inventory;
    text_list level_labels;
    struct names *keys; /* numbered as the groups */
    VECTOR(struct group) groups;
};

static void read_levels(struct grouping *grouping, cJSON *document)
{
    struct inventory *inventory = grouping->inventory;
    const object_list *topologies = &inventory->objects[KIND_TOPOLOGY];
    for (size_t i = 1; i < topologies->count; i++)
        inventory_omit(inventory, topologies->items[i].name, "every Topology but the first");
    const cJSON *levels = topologies->count ? json_get(topologies->items->spec, "levels") : NULL;
    const cJSON *level;
    cJSON_ArrayForEach (level, levels) {
        const char *label = object_text(level, "nodeLabel");
        if (*label && strcmp(label, "kubernetes.io/hostname") != 0)
            PUSH(inventory->arena, grouping->level_labels, label);
    }
    if (grouping->level_labels.count)
        json_add_texts(document, "levels", &grouping->level_labels);
}

static void add_location(const struct grouping *grouping, const struct object *node, cJSON *traits)
{
    cJSON *location = grouping->level_labels.count ? json_add_array(traits, "location") : NULL;
    for (size_t i = 0; i < grouping->level_labels.count; i++) {
        const char *domain = object_text(node->labels, grouping->level_labels.items[i]);
        json_add_text(location, NULL, *domain ? domain : "unlabelled");
        if (!*domain)
            inventory_omit(grouping->inventory, node->name,
                           "the place of nodes that lack a Topology's label: they share one");
    }
}

/* In thousandths, since nodes of one type differ by a few KiB. */
static void add_share(cJSON *traits, const char *key, double amount)
{
    if (!isnan(amount))
        json_add_number(traits, key, floor(amount * 1000 + 1e-6) / 1000);
}

static cJSON *traits_of(const struct grouping *grouping, const struct object *node,
                        const struct offer *offer, const struct carving *part)
{
    cJSON *traits = json_document(grouping->inventory->arena);
    double share = offer->gpus ? (double)part->gpus / offer->gpus : 1;
    json_add_number(traits, "gpus", part->gpus);
    if (*offer->model)
        json_add_text(traits, "model", offer->model);
    add_share(traits, "cpus", offer->cpus * share);
    add_share(traits, "mem_gb", offer->mem_gb * share);
    if (part->profiles.count)
        json_add_texts(traits, "mig", &part->profiles);
    else if (offer->devices_per_gpu > 1)
        json_add_number(traits, "devices_per_gpu", offer->devices_per_gpu);
    add_location(grouping, node, traits);
    text_list features = features_of_node(grouping->inventory, node);
    json_add_texts(traits, "features", &features);
    return traits;
}

static void add_to_group(struct grouping *grouping, const char *name, cJSON *traits)
{
    struct arena *arena = grouping->inventory->arena;
    size_t number = (size_t)names_add(grouping->keys, json_print(arena, traits));
    if (number == grouping->groups.count)
        PUSH(arena, grouping->groups, (struct group){traits});
    PUSH(arena, grouping->groups.items[number].names, name);
}

/* A node of the cluster file has one layout for all its GPUs. */
static void add_parts(struct grouping *grouping, const struct object *node,
                      const struct offer *offer)
{
    struct inventory *inventory = grouping->inventory;
    if (!offer->parts.count)
        add_to_group(grouping, node->name, traits_of(grouping, node, offer, &(struct carving){0}));
    for (size_t i = 0; i < offer->parts.count; i++)
        add_to_group(grouping,
                     i ? arena_format(inventory->arena, "%s-mig%zu", node->name, i) : node->name,
                     traits_of(grouping, node, offer, &offer->parts.items[i]));
    if (offer->parts.count > 1)
        inventory_omit(inventory, node->name,
                       "several MIG layouts in one node: each becomes a node, NAME-mig1 and so on");
}

static void note_cordon(struct inventory *inventory, const struct object *node)
{
    bool is_cordoned = !strcmp(object_text(node->spec, "unschedulable"), "true");
    const cJSON *taint;
    cJSON_ArrayForEach (taint, json_get(node->spec, "taints"))
        is_cordoned |= text_starts_with(object_text(taint, "key"), "node.kubernetes.io/");
    if (is_cordoned)
        inventory_omit(inventory, node->name, "cordons and faults: those nodes count as up");
}

static bool is_control_plane(const struct object *node)
{
    const cJSON *taint;
    cJSON_ArrayForEach (taint, json_get(node->spec, "taints"))
        if (!strcmp(object_text(taint, "key"), "node-role.kubernetes.io/control-plane") ||
            !strcmp(object_text(taint, "key"), "node-role.kubernetes.io/master"))
            return true;
    return false;
}

static bool add_node(struct grouping *grouping, const struct object *node)
{
    struct inventory *inventory = grouping->inventory;
    struct offer offer;
    if (node->name[strspn(node->name, NAME_CHARACTERS)])
        return json_refuse(node->file, node->item, "'%.200s' is no name of a node", node->name);
    if (!offer_read(inventory, node, &offer))
        return false;
    if (!offer.gpus && is_control_plane(node)) {
        inventory_omit(inventory, node->name, "the control plane's nodes");
        return true;
    }
    note_cordon(inventory, node);
    add_parts(grouping, node, &offer);
    if (offer.gpus)
        PUSH(inventory->arena, inventory->machines,
             (struct machine){node->labels, names_add(inventory->models, offer.model), offer.gpus,
                              offer.units, offer.unit_gpus});
    return names_count(inventory->models) < MAX_MODELS ||
           json_refuse(node->file, node->item, "passes the limit of %d GPU models", MAX_MODELS - 1);
}

static void write_group(struct arena *arena, const struct group *group, cJSON *nodes)
{
    cJSON *entry = json_add_object(nodes, NULL);
    json_add_text(entry, "names", hostlist_compress(arena, &group->names));
    const cJSON *trait;
    cJSON_ArrayForEach (trait, group->traits)
        json_add_copy(entry, trait->string, trait);
}

bool nodes_import(struct inventory *inventory, cJSON *document)
{
    const object_list *objects = &inventory->objects[KIND_NODE];
    struct grouping grouping = {inventory, .keys = names_create(inventory->arena)};
    read_levels(&grouping, document);
    features_choose(inventory, objects);
    for (size_t i = 0; i < objects->count; i++)
        if (!add_node(&grouping, &objects->items[i]))
            return false;
    if (!inventory->machines.count) {
        error_input(inventory->error, "no node offers nvidia.com/gpu, amd.com/gpu or a MIG slice");
        error_remedy(inventory->error, "GPUs are read from a device plugin's resources; for those "
                                       "of dynamic resource allocation, write the file by hand");
        return error_locate(inventory->error, objects->items->file->path, 0);
    }
    cJSON *nodes = json_add_array(document, "nodes");
    for (size_t i = 0; i < grouping.groups.count; i++)
        write_group(inventory->arena, &grouping.groups.items[i], nodes);
    return true;
}
