/* The site's nodes and partitions, from slurm.conf and scontrol together. */
#include "base/error.h"
#include "base/hostlist.h"
#include "base/limits.h"
#include "traces/cluster/slurm/site.h"

#include <string.h>
#include <strings.h>

static bool add_machine(struct slurm_site *site, const char *name, const struct record *record,
                        enum source source)
{
    size_t number = (size_t)names_add(site->machine_names, name);
    if (number == MAX_NODES)
        return error_input(site->error, "passes the limit of %d nodes", MAX_NODES);
    if (number == site->machines.count) {
        if (source == SOURCE_DUMP && site->config->records[SOURCE_FILE][TOPIC_NODE].count)
            config_omit(site->config, name, "when the nodes that only scontrol lists were there");
        PUSH(site->arena, site->machines, (struct machine){name, *record});
    } else if (source == SOURCE_DUMP) {
        site->machines.items[number].record.under = record;
    } else {
        error_input(site->error, "the node '%s' is defined twice", name);
        return error_remedy(site->error, "keep one of its lines");
    }
    return true;
}

static bool add_machines(struct slurm_site *site, enum source source)
{
    const record_list *records = &site->config->records[source][TOPIC_NODE];
    for (size_t i = 0; i < records->count; i++) {
        const struct field *field = &records->items[i].fields.items[0];
        text_list names = {0};
        if (!hostlist_expand(site->arena, field->value, &names, site->error))
            return field_blame(field, site->error);
        for (size_t at = 0; at < names.count; at++)
            if (!add_machine(site, names.items[at], &records->items[i], source))
                return field_blame(field, site->error);
    }
    return true;
}

static bool add_hosts(const struct slurm_site *site, const struct field *field, const char *list,
                      bool must_exist, machine_list *found)
{
    text_list names = {0};
    if (!hostlist_expand(site->arena, list, &names, site->error))
        return field_blame(field, site->error);
    for (size_t i = 0; i < names.count; i++) {
        int number = names_find(site->machine_names, names.items[i]);
        if (number >= 0) {
            PUSH(site->arena, *found, number);
        } else if (must_exist) {
            error_input(site->error, "'%s' is no node and no node set", names.items[i]);
            error_remedy(site->error, "add the file with its NodeName line, or what 'scontrol "
                                      "show nodes' prints");
            return field_blame(field, site->error);
        }
    }
    return true;
}

/* NULL for every machine. */
static void add_featured(const struct slurm_site *site, const char *feature, machine_list *found)
{
    for (size_t i = 0; i < site->machines.count; i++)
        if (!feature || record_has_word(&site->machines.items[i].record, SLURM_FEATURES, feature))
            PUSH(site->arena, *found, (int)i);
}

static bool add_named(const struct slurm_site *site, const struct field *field, const char *name,
                      bool must_exist, machine_list *found)
{
    const record_list *sets = &site->config->records[SOURCE_FILE][TOPIC_NODE_SET];
    for (size_t i = 0; i < sets->count; i++) {
        const struct record *set = &sets->items[i];
        if (strcmp(record_text(set, "NodeSet"), name) != 0)
            continue;
        if (record_field(set, "Feature"))
            add_featured(site, record_text(set, "Feature"), found);
        if (!(field = record_field(set, "Nodes")))
            return true;
        name = field->value;
        break;
    }
    if (strcasecmp(name, "ALL") != 0)
        return add_hosts(site, field, name, must_exist, found);
    add_featured(site, NULL, found);
    return true;
}

bool slurm_machines_of(const struct slurm_site *site, const struct field *field, bool must_exist,
                       machine_list *found)
{
    text_list parts = text_split(site->arena, field ? field->value : "", ',');
    for (size_t i = 0; i < parts.count; i++)
        if (*parts.items[i] && !add_named(site, field, parts.items[i], must_exist, found))
            return false;
    return true;
}

/* A later line for a partition adds to the earlier, so that a change can be a file of its own. */
static void add_partitions(struct slurm_site *site, struct names *names, enum source source)
{
    const record_list *records = &site->config->records[source][TOPIC_PARTITION];
    for (size_t i = 0; i < records->count; i++) {
        const struct record *record = &records->items[i];
        size_t number = (size_t)names_add(names, record->fields.items[0].value);
        bool is_new = number == site->partitions.count;
        if (is_new)
            PUSH(site->arena, site->partitions, (struct record){0});
        if (is_new || source == SOURCE_FILE)
            record_add_all(site->arena, &site->partitions.items[number], record);
        else
            site->partitions.items[number].under = record;
    }
}

static bool fill_partition(struct slurm_site *site, const struct record *partition)
{
    machine_list members = {0};
    const struct field *nodes = record_field(partition, "Nodes");
    if (!slurm_machines_of(site, nodes, true, &members))
        return false;
    for (size_t i = 0; i < members.count; i++)
        text_note(site->arena, &site->machines.items[members.items[i]].partitions, "%s",
                  partition->fields.items[0].value);
    return true;
}

bool slurm_find_machines(struct slurm_site *site)
{
    site->machine_names = names_create(site->arena);
    if (!add_machines(site, SOURCE_FILE) || !add_machines(site, SOURCE_DUMP))
        return false;
    struct names *partitions = names_create(site->arena);
    add_partitions(site, partitions, SOURCE_FILE);
    add_partitions(site, partitions, SOURCE_DUMP);
    for (size_t i = 0; site->machines.count && i < site->partitions.count; i++)
        if (!fill_partition(site, &site->partitions.items[i]))
            return false;
    for (size_t i = 0; i < site->machines.count; i++) {
        struct machine *machine = &site->machines.items[i];
        const struct field *listed = record_field(&machine->record, "Partitions");
        if (listed && !machine->partitions.count && !machine->record.under)
            machine->partitions = text_split(site->arena, listed->value, ',');
    }
    return true;
}
