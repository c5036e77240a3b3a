#include "traces/cluster/slurm/topologies.h"

#include "base/error.h"

#include <string.h>

enum { FIRST_WITH_YAML = 2505 };

/* scontrol gives each block's size, and the larger ones only as those of aggregated blocks. */
static const struct field *sizes_in_dump(const struct slurm_site *site)
{
    const record_list *dumped = site->config->records[SOURCE_DUMP];
    const record_list *larger = &dumped[TOPIC_AGGREGATED_BLOCK];
    const struct field *base = record_field(dumped[TOPIC_BLOCK].items, "BlockSize");
    if (!base)
        return NULL;
    text_list sizes = {0};
    PUSH(site->arena, sizes, base->value);
    for (size_t i = 0; i < larger->count; i++) {
        const char *size = record_text(&larger->items[i], "BlockSize");
        if (strcmp(size, sizes.items[sizes.count - 1]) != 0)
            PUSH(site->arena, sizes, size);
    }
    struct field *field = NEW(site->arena, struct field);
    *field = (struct field){base->key, text_join(site->arena, &sizes, ","), base->path, base->line};
    return field;
}

/* That of topology.conf, or of 'scontrol show topology'. */
static struct topology topology_in(const struct slurm_site *site, enum source source,
                                   const char *plugin)
{
    const record_list *records = site->config->records[source];
    const record_list *switches = &records[TOPIC_SWITCH];
    const record_list *blocks = &records[TOPIC_BLOCK];
    const char *name = source == SOURCE_FILE ? "default" : NULL;
    if (blocks->count && !(switches->count && strcasestr(plugin, "tree")))
        return (struct topology){name, TOPOLOGY_BLOCK, *blocks,
                                 source == SOURCE_DUMP
                                     ? sizes_in_dump(site)
                                     : record_field(site->config->config, "BlockSizes")};
    if (switches->count)
        return (struct topology){name, TOPOLOGY_TREE, *switches};
    bool is_other = records[TOPIC_RING].count || records[TOPIC_TORUS].count;
    return (struct topology){name, is_other ? TOPOLOGY_OTHER : TOPOLOGY_FLAT};
}

/* scontrol shows only a topology that is in use. TopologyPlugin may say topology/flat beside it,
 * since a topology.yaml overrides that setting. */
static struct topology choose_without_yaml(struct slurm_site *site, bool *is_used)
{
    const char *plugin = record_text(site->config->config, "TopologyPlugin");
    enum topology_kind wanted = strcasestr(plugin, "tree")    ? TOPOLOGY_TREE
                                : strcasestr(plugin, "block") ? TOPOLOGY_BLOCK
                                                              : TOPOLOGY_FLAT;
    struct topology stated = topology_in(site, SOURCE_FILE, plugin);
    struct topology shown = topology_in(site, SOURCE_DUMP, plugin);
    bool is_stated = stated.units.count && stated.kind == wanted;
    *is_used = is_stated || shown.units.count;
    if (shown.kind == TOPOLOGY_OTHER)
        config_omit(site->config, NULL, "ring and torus topologies");
    else if (!*is_used && wanted != TOPOLOGY_FLAT)
        config_omit(site->config, NULL, "the topology: add topology.conf");
    for (size_t i = 0; i < site->partitions.count; i++)
        if (record_field(&site->partitions.items[i], "Topology"))
            config_omit(site->config, site->partitions.items[i].fields.items[0].value,
                        "partitions' own topologies: add topology.yaml");
    return is_stated || !shown.units.count ? stated : shown;
}

/* With none marked, Slurm takes the first. */
static size_t find_default(const topology_list *all)
{
    for (size_t i = 0; i < all->count; i++)
        if (all->items[i].is_default)
            return i;
    return 0;
}

static bool find_own(const struct slurm_site *site, const topology_list *all,
                     const struct record *partition, size_t *own)
{
    const struct field *field = record_field(partition, "Topology");
    for (*own = 0; field && *own < all->count; ++*own)
        if (!strcmp(all->items[*own].name, field->value))
            return true;
    *own = find_default(all);
    return !field || error_input(site->error, "'%s' is not in topology.yaml", field->value) ||
           field_blame(field, site->error);
}

/* The GPUs in the partitions that use a topology. `own` has each partition's. */
static double gpus_under(const struct slurm_site *site, const size_t *own, size_t topology)
{
    struct names *users = names_create(site->arena);
    for (size_t i = 0; i < site->partitions.count; i++)
        if (own[i] == topology)
            names_add(users, site->partitions.items[i].fields.items[0].value);
    double gpus = 0;
    for (size_t i = 0; names_count(users) && i < site->machines.count; i++) {
        const struct machine *machine = &site->machines.items[i];
        bool is_under = false;
        for (size_t at = 0; at < machine->partitions.count; at++)
            is_under |= names_find(users, machine->partitions.items[at]) >= 0;
        for (size_t at = 0; is_under && at < machine->gpus.count; at++)
            gpus += machine->gpus.items[at].count;
    }
    return gpus;
}

/* The one that most GPUs run under; of equals, the cluster's default. */
static size_t find_widest(const struct slurm_site *site, const topology_list *all,
                          const size_t *own)
{
    size_t widest = find_default(all);
    double most = gpus_under(site, own, widest);
    for (size_t i = 0; i < all->count; i++) {
        double gpus = gpus_under(site, own, i);
        widest = gpus > most ? i : widest;
        most = gpus > most ? gpus : most;
    }
    return widest;
}

static bool choose_from_yaml(struct slurm_site *site, const topology_list *all,
                             struct topology *chosen, bool *is_used)
{
    size_t *own = NEW_ARRAY(site->arena, size_t, site->partitions.count);
    for (size_t i = 0; i < site->partitions.count; i++)
        if (!find_own(site, all, &site->partitions.items[i], &own[i]))
            return false;
    size_t widest = find_widest(site, all, own);
    *chosen = all->items[widest];
    *is_used = chosen->units.count;
    if (chosen->kind == TOPOLOGY_OTHER)
        config_omit(site->config, chosen->name, "ring and torus topologies");
    for (size_t i = 0; i < site->partitions.count; i++)
        if (own[i] != widest && (all->items[own[i]].kind != TOPOLOGY_FLAT || *is_used))
            config_omit(site->config, site->partitions.items[i].fields.items[0].value,
                        "the topology %s: its partitions are placed as under %s",
                        all->items[own[i]].name, chosen->name);
    for (size_t i = 0; !chosen->units.count && i < all->count; i++)
        *chosen = all->items[i];
    return true;
}

bool slurm_choose_topology(struct slurm_site *site, struct topology *chosen, bool *is_used)
{
    const topology_list *all = &site->config->topologies[SOURCE_FILE];
    all = all->count ? all : &site->config->topologies[SOURCE_DUMP];
    int release = config_release(site->config);
    if (all->count && (!release || release >= FIRST_WITH_YAML))
        return choose_from_yaml(site, all, chosen, is_used);
    if (all->count)
        text_note(site->arena, &site->config->warnings,
                  "topology.yaml is passed over, as it is by a Slurm before 25.05");
    *chosen = choose_without_yaml(site, is_used);
    return true;
}
