#include "engine/resource/inventory.h"

#include "engine/resource/allocation.h"

#include <math.h>
#include <string.h>

void site_init(struct site *site, struct arena *arena, const struct cluster *cluster)
{
    *site = (struct site){.arena = arena, .cluster = cluster};
    for (size_t i = 0; i < cluster->nodes.count; i++)
        PUSH(arena, site->nodes, cluster->nodes.items[i]);
    for (size_t i = 0; i < cluster->models.count; i++)
        PUSH(arena, site->models, cluster->models.items[i]);
}

static void locate_nodes(struct site *site)
{
    const struct cluster *cluster = site->cluster;
    site->domain_of = NEW_ARRAY(site->arena, int, site->nodes.count * cluster->levels.count);
    site->domain_range = NEW_ARRAY(site->arena, struct node_range, cluster->domains.count);
    for (size_t i = 0; i < cluster->domains.count; i++)
        site->domain_range[i] = (struct node_range){site->node_count, -1, 0};
    for (int node = 0; node < site->node_count; node++) {
        for (int domain = site->nodes.items[node].domain; domain >= 0;
             domain = cluster->domains.items[domain].parent) {
            site->domain_of[node * site->level_count + cluster->domains.items[domain].level] =
                domain;
            struct node_range *range = &site->domain_range[domain];
            *range = (struct node_range){range->first < node ? range->first : node, node,
                                         range->count + 1};
        }
    }
}

static void find_runs(struct site *site)
{
    const fsim_node *nodes = site->nodes.items;
    site->ends_of_runs = NEW_ARRAY(site->arena, uint64_t, bitmap_words(site->nodes.count));
    for (int node = 0; node < site->node_count; node++) {
        bool ends = node + 1 < site->node_count && nodes[node + 1].domain != nodes[node].domain;
        site->ends_of_runs[node >> 6] |= (ends ? bit_at(node) : 0) | bit_at(63);
    }
}

void site_finish(struct site *site)
{
    site->node_count = (int)site->nodes.count;
    site->level_count = (int)site->cluster->levels.count;
    site->extras = NEW_ARRAY(site->arena, struct site_node, site->node_count);
    struct membership *no_sets = NEW(site->arena, struct membership);
    for (int i = 0; i < site->node_count; i++) {
        const fsim_node *node = &site->nodes.items[i];
        site->extras[i] = (struct site_node){site->device_count, no_sets, node->mig, node->gpus};
        site->device_count += (size_t)node->gpus;
        site->gpus += node->gpus * FSIM_GPU;
        site->bounds_cpus |= !isnan(node->cpus) || !isnan(node->mem_gb);
    }
    site->has_spare_carved = bitmap_create(site->arena, site->nodes.count);
    site->set_names = names_create(site->arena);
    locate_nodes(site);
    find_runs(site);
}

static struct membership *joined(struct arena *arena, struct membership *sets, int set)
{
    if (!sets->longer || sets->longer->set != set) {
        sets->longer = NEW(arena, struct membership);
        *sets->longer = (struct membership){set, sets};
    }
    return sets->longer;
}

static void add_member(struct site *site, struct node_group *set, int index)
{
    const fsim_node *node = &site->nodes.items[index];
    bitmap_add(set->nodes, index);
    set->count++;
    if (!node->mig && node->gpus > set->largest)
        set->largest = node->gpus;
    if (site_cpus(node) > set->most_cpus)
        set->most_cpus = site_cpus(node);
    if (site_memory(node) > set->most_memory)
        set->most_memory = site_memory(node);
    site->extras[index].sets = joined(site->arena, site->extras[index].sets, set->number);
}

const struct node_group *site_set(struct site *site, const uint64_t *words)
{
    size_t word_count = bitmap_words(site->nodes.count);
    int number = names_add_n(site->set_names, words, word_count * sizeof *words);
    if ((size_t)number < site->sets.count)
        return site->sets.items[number];
    struct node_group *set = NEW(site->arena, struct node_group);
    set->number = number;
    set->nodes = bitmap_create(site->arena, site->nodes.count);
    for (size_t i = 0; i < word_count; i++)
        for (uint64_t word = words[i]; word; word &= word - 1)
            add_member(site, set, (int)i * 64 + lowest_bit(word));
    PUSH(site->arena, site->sets, set);
    return set;
}

bool site_node_serves(const fsim_node *node, const char *partition)
{
    for (int i = 0; i < node->partition_count; i++)
        if (!strcmp(node->partitions[i], partition))
            return true;
    return !node->partition_count || !*partition;
}

int64_t site_cpus(const fsim_node *node)
{
    return isnan(node->cpus) ? AMOUNT_UNBOUNDED : amount_of(node->cpus);
}

int64_t site_memory(const fsim_node *node)
{
    return isnan(node->mem_gb) ? AMOUNT_UNBOUNDED : amount_of(node->mem_gb);
}
