/* `nodes`. Neighbours that are alike share an entry. */
#include "base/error.h"
#include "base/hostlist.h"
#include "traces/cluster/slurm/site.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A node of the cluster file has one model and one layout, so a machine may need several. */
struct part {
    const char *model;
    struct carving carving;
};

typedef VECTOR(struct part) part_list;

struct hardware {
    struct machine *machine;
    double weight, cpus, mem_gb;
};

struct grouping {
    struct slurm_site *site;
    cJSON *groups, *traits;
    text_list names;
};

static bool read_hardware(const struct slurm_site *site, struct hardware *hardware)
{
    const struct record *record = &hardware->machine->record;
    const char *selects = record_text(site->config->config, "SelectTypeParameters");
    double set_aside = 0;
    if (!slurm_usable_cpus(site, record, &hardware->cpus) ||
        !field_number(record_field(record, "Weight"), &hardware->weight, site->error) ||
        !field_gigabytes(record_field(record, "RealMemory"), &hardware->mem_gb, site->error) ||
        !field_gigabytes(record_field(record, "MemSpecLimit"), &set_aside, site->error))
        return false;
    hardware->mem_gb -= set_aside;
    /* Unless memory is a consumable resource, Slurm lets jobs ask for more than there is. */
    if ((*selects && !strcasestr(selects, "memory")) || hardware->mem_gb <= 1.0 / 1024)
        hardware->mem_gb = (double)NAN;
    return true;
}

/* The types of a node's slices may begin with their model's name, as a100_1g.10gb does. Its other
 * types and its features only hint at that. */
static struct sliced_node slices_of(struct arena *arena, const struct machine *machine)
{
    struct sliced_node node = {.name = machine->name,
                               .product = "",
                               .memory_gb = (double)NAN,
                               .hints = record_text(&machine->record, SLURM_FEATURES),
                               .stated_gpus = machine->carved_gpus};
    for (size_t i = 0; i < machine->gpus.count; i++) {
        const struct stock *stock = &machine->gpus.items[i];
        size_t length = profile_read(stock->type).prefix;
        if (!profile_fraction(stock->type)) {
            node.hints = arena_format(arena, "%s %s", stock->type, node.hints);
            node.whole_gpus += stock->count;
            continue;
        }
        PUSH(arena, node.slices, *stock);
        if (length > strlen(node.product))
            node.product = arena_text_n(arena, stock->type, length);
    }
    return node;
}

static bool add_carved_parts(struct slurm_site *site, const struct machine *machine,
                             part_list *parts)
{
    struct sliced_node node = slices_of(site->arena, machine);
    struct sliced_gpus found;
    if (!sliced_gpus_find(site->arena, &site->catalogue, &node, site->config->omissions, &found,
                          site->error))
        return field_blame(record_field(&machine->record, "Gres"), site->error);
    for (size_t i = 0; i < found.carved.carvings.count; i++)
        PUSH(site->arena, *parts, (struct part){found.model->name, found.carved.carvings.items[i]});
    if (node.stated_gpus && node.stated_gpus != found.carved.gpus)
        config_omit(site->config, machine->name,
                    "which GPU holds which slice in gres.conf: they lie on the fewest GPUs");
    return true;
}

/* Slurm counts each of AMD's partitions as a GPU, in its nodes and in its jobs alike. */
static void note_partitions(struct slurm_site *site, const struct machine *machine,
                            const struct stock *stock)
{
    const fsim_model *model = catalogue_product(&site->catalogue, stock->type, (double)NAN);
    if (model && model->slices && !model->profile_count && stock->count > MOST_PARTITIONABLE_GPUS)
        config_omit(site->config, machine->name,
                    "AMD's partitions: as in Slurm's own accounts, each counts as one GPU");
}

static bool find_parts(struct slurm_site *site, const struct machine *machine, part_list *parts)
{
    for (size_t i = 0; i < machine->gpus.count; i++) {
        const struct stock *stock = &machine->gpus.items[i];
        if (profile_fraction(stock->type))
            continue;
        PUSH(site->arena, *parts,
             (struct part){settings_text(&site->models, stock->type), {stock->count}});
        note_partitions(site, machine, stock);
    }
    if (parts->count < machine->gpus.count && !add_carved_parts(site, machine, parts))
        return false;
    if (!parts->count)
        PUSH(site->arena, *parts, (struct part){0});
    if (parts->count > 1)
        config_omit(site->config, machine->name,
                    "nodes with several GPU types or MIG layouts: each is split into one node for "
                    "each, with a share of its CPUs and memory");
    return true;
}

static text_list features_of(struct arena *arena, const struct machine *machine)
{
    text_list listed = text_split(arena, record_text(&machine->record, SLURM_FEATURES), ',');
    text_list features = {0};
    for (size_t i = 0; i < listed.count; i++)
        if (*listed.items[i])
            text_note(arena, &features, "%s", listed.items[i]);
    return features;
}

static cJSON *traits_of(const struct slurm_site *site, const struct hardware *hardware,
                        const struct part *part, double share)
{
    const struct machine *machine = hardware->machine;
    text_list features = features_of(site->arena, machine);
    cJSON *traits = json_document(site->arena);
    json_add_number(traits, "gpus", part->carving.gpus);
    if (part->model)
        json_add_text(traits, "model", part->model);
    if (part->carving.profiles.count)
        json_add_texts(traits, "mig", &part->carving.profiles);
    if (!isnan(hardware->cpus))
        json_add_number(traits, "cpus", ceil(hardware->cpus * share));
    if (!isnan(hardware->mem_gb))
        json_add_number(traits, "mem_gb", hardware->mem_gb * share);
    if (machine->partitions.count)
        json_add_texts(traits, "partitions", &machine->partitions);
    if (features.count)
        json_add_texts(traits, "features", &features);
    if (machine->location.count)
        json_add_texts(traits, "location", &machine->location);
    return traits;
}

static void close_group(struct grouping *grouping)
{
    if (!grouping->names.count)
        return;
    cJSON *group = json_add_object(grouping->groups, NULL);
    json_add_text(group, "names", hostlist_compress(grouping->site->arena, &grouping->names));
    for (const cJSON *trait = grouping->traits->child; trait; trait = trait->next)
        json_add_copy(group, trait->string, trait);
    grouping->names.count = 0;
}

static bool add_machine(struct grouping *grouping, const struct hardware *hardware)
{
    struct slurm_site *site = grouping->site;
    struct machine *machine = hardware->machine;
    part_list parts = {0};
    if (!find_parts(site, machine, &parts))
        return false;
    double gpus = 0;
    for (size_t i = 0; i < parts.count; i++)
        gpus += parts.items[i].carving.gpus;
    for (size_t i = 0; i < parts.count; i++) {
        const struct part *part = &parts.items[i];
        cJSON *traits = traits_of(site, hardware, part, gpus > 0 ? part->carving.gpus / gpus : 1);
        if (!cJSON_Compare(traits, grouping->traits, true))
            close_group(grouping);
        grouping->traits = traits;
        const char *name =
            i ? arena_format(site->arena, "%s-part%zu", machine->name, i + 1) : machine->name;
        PUSH(site->arena, machine->parts, name);
        PUSH(site->arena, grouping->names, name);
    }
    return true;
}

/* A state is a base and flags, as in MIXED+DYNAMIC_FUTURE or DOWN*+POWERED_DOWN. */
static bool has_state(struct arena *arena, const struct record *record, const char *spellings)
{
    text_list words = text_split(arena, record_text(record, "State"), '+');
    for (size_t i = 0; i < words.count; i++)
        if (is_spelt(arena_text_n(arena, words.items[i], strcspn(words.items[i], "*~#!%$@^-")),
                     spellings))
            return true;
    return false;
}

/* slurm.conf has the state that a node begins in, which stays FUTURE after it has joined. */
bool slurm_has_state(struct arena *arena, const struct machine *machine, const char *spellings)
{
    const struct record *dump = machine->record.under;
    return has_state(arena, dump && record_field(dump, "State") ? dump : &machine->record,
                     spellings);
}

static bool takes_jobs(struct slurm_site *site, const struct machine *machine)
{
    if (slurm_has_state(site->arena, machine, "FUTURE") ||
        (site->partitions.count && !machine->partitions.count)) {
        config_omit(site->config, machine->name, "FUTURE nodes, and those in no partition");
        return false;
    }
    if (slurm_has_state(site->arena, machine, "CLOUD") ||
        has_state(site->arena, &machine->record, "CLOUD"))
        config_omit(site->config, machine->name, "cloud nodes' start-up: they count as up");
    return true;
}

static int lighter_first(const void *left, const void *right)
{
    const struct hardware *a = left;
    const struct hardware *b = right;
    if (a->weight != b->weight)
        return a->weight < b->weight ? -1 : 1;
    return (a->machine > b->machine) - (a->machine < b->machine);
}

bool slurm_import_nodes(struct slurm_site *site)
{
    size_t count = site->machines.count;
    struct hardware *all = NEW_ARRAY(site->arena, struct hardware, count);
    for (size_t i = 0; i < count; i++) {
        all[i] = (struct hardware){&site->machines.items[i], 1, (double)NAN, (double)NAN};
        if (!read_hardware(site, &all[i]))
            return false;
    }
    qsort(all, count, sizeof *all, lighter_first);
    if (all[0].weight != all[count - 1].weight)
        config_omit(site->config, NULL, "nodes' Weight, but that the lighter stand first");
    struct grouping grouping = {site, json_add_array(site->document, "nodes")};
    for (size_t i = 0; i < count; i++)
        if (takes_jobs(site, all[i].machine) && !add_machine(&grouping, &all[i]))
            return false;
    close_group(&grouping);
    if (grouping.groups->child)
        return true;
    error_input(site->error, "every node is in no partition, or in the state FUTURE");
    error_remedy(site->error, "name some under Nodes= on a PartitionName line");
    return field_blame(&all->machine->record.fields.items[0], site->error);
}
