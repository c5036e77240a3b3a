/* `nodes`. Neighbours that are alike share an entry. */
#include "base/error.h"
#include "base/hostlist.h"
#include "traces/import/carving.h"
#include "traces/slurm/site.h"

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

static bool read_cpus(const struct slurm_site *site, const struct record *record, double *cpus)
{
    static const char *const FACTORS[] = {"Boards", "Sockets/SocketsPerBoard", "CoresPerSocket",
                                          "ThreadsPerCore"};
    struct record own = {record->fields};
    const struct field *usable = record_field(&own, "CPUEfctv");
    const struct field *stated = usable ? usable : record_field(&own, "CPUs/Procs/CPUTot");
    double factor = 1;
    double set_aside = 0;
    for (size_t i = record_field(&own, "Sockets") ? 1 : 0; i < COUNT_OF(FACTORS); i++) {
        const struct field *field = record_field(&own, FACTORS[i]);
        factor = 1;
        if (!field_number(field, &factor, site->error))
            return false;
        *cpus = !field ? *cpus : isnan(*cpus) ? factor : *cpus * factor;
    }
    if (!field_number(stated, cpus, site->error) ||
        !field_number(usable ? NULL : record_field(&own, "CoreSpecCount"), &set_aside, site->error))
        return false;
    *cpus = isnan(*cpus) ? *cpus : fmax(*cpus - set_aside * factor, 0);
    return !isnan(*cpus) || !record->under || read_cpus(site, record->under, cpus);
}

static bool read_hardware(const struct slurm_site *site, struct hardware *hardware)
{
    const struct record *record = &hardware->machine->record;
    const char *selects = record_text(site->dossier->config, "SelectTypeParameters");
    double set_aside = 0;
    if (!read_cpus(site, record, &hardware->cpus) ||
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

static void add_carved_parts(struct slurm_site *site, const struct machine *machine,
                             part_list *parts)
{
    const char *name = slurm_model_of_slices(site, machine);
    if (!name) {
        dossier_omit(site->dossier, machine->name, "MIG slices of no built-in model");
        return;
    }
    fsim_model model = model_named(name);
    int slices[FSIM_MAX_SLICES] = {0};
    for (size_t i = 0; i < machine->gpus.count; i++)
        for (int at = 0; at < model.profile_count; at++)
            if (model_profile(&model, machine->gpus.items[i].type) == model.profiles[at])
                slices[at] += machine->gpus.items[i].count;
    carving_list carvings = {0};
    carvings_find(site->arena, &model, slices, 0, &carvings);
    for (size_t i = 0; i < carvings.count; i++)
        PUSH(site->arena, *parts, (struct part){name, carvings.items[i]});
}

static part_list parts_of(struct slurm_site *site, const struct machine *machine)
{
    part_list parts = {0};
    for (size_t i = 0; i < machine->gpus.count; i++) {
        const struct stock *stock = &machine->gpus.items[i];
        if (!profile_fraction(stock->type))
            PUSH(site->arena, parts,
                 (struct part){settings_text(&site->models, stock->type), {stock->count}});
    }
    if (parts.count < machine->gpus.count)
        add_carved_parts(site, machine, &parts);
    if (!parts.count)
        PUSH(site->arena, parts, (struct part){0});
    if (parts.count > 1)
        dossier_omit(site->dossier, machine->name,
                     "nodes with several GPU types or MIG layouts: each is split into one node for "
                     "each, with a share of its CPUs and memory");
    return parts;
}

static cJSON *traits_of(const struct slurm_site *site, const struct hardware *hardware,
                        const struct part *part, double share)
{
    const struct machine *machine = hardware->machine;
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

static void add_machine(struct grouping *grouping, const struct hardware *hardware)
{
    struct slurm_site *site = grouping->site;
    struct machine *machine = hardware->machine;
    part_list parts = parts_of(site, machine);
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
}

static bool takes_jobs(struct slurm_site *site, const struct machine *machine)
{
    const char *state = record_text(&machine->record, "State");
    if (strcasestr(state, "FUTURE") || (site->partitions.count && !machine->partitions.count)) {
        dossier_omit(site->dossier, machine->name, "FUTURE nodes, and those in no partition");
        return false;
    }
    if (strcasestr(state, "CLOUD"))
        dossier_omit(site->dossier, machine->name, "cloud nodes' start-up: they count as up");
    else if ((strcasestr(state, "DOWN") || strcasestr(state, "DRAIN")) &&
             !site->dossier->records[SOURCE_DUMP][TOPIC_EVENT].count)
        dossier_omit(site->dossier, machine->name,
                     "nodes that are down or drained now: without node events they count as up");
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
        dossier_omit(site->dossier, NULL, "nodes' Weight, but that the lighter stand first");
    struct grouping grouping = {site, json_add_array(site->document, "nodes")};
    for (size_t i = 0; i < count; i++)
        if (takes_jobs(site, all[i].machine))
            add_machine(&grouping, &all[i]);
    close_group(&grouping);
    if (grouping.groups->child)
        return true;
    error_input(site->error, "every node is in no partition, or in the state FUTURE");
    error_remedy(site->error, "name some under Nodes= on a PartitionName line");
    return field_blame(&all->machine->record.fields.items[0], site->error);
}
