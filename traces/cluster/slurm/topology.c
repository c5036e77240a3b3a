/* `levels`, and each node's location: from a tree of switches, or from blocks. */
#include "base/error.h"
#include "base/hostlist.h"
#include "base/limits.h"
#include "traces/cluster/slurm/topologies.h"

#include <string.h>

#define CHILDREN "Switches/children"

/* From the innermost. */
static const char *const SWITCH_LEVELS[MAX_LEVELS] = {"leaf",   "spine",  "core",   "level4",
                                                      "level5", "level6", "level7", "level8"};

/* Without BlockSizes, Slurm joins blocks by 2, 4, 8 and 16. */
enum { USUAL_BLOCK_LEVELS = 5 };

struct tree {
    const record_list *switches;
    struct names *names; /* numbered as those, and then the ones that nodes add */
    VECTOR(int) parents; /* or -1 */
};

static bool adopt_children(struct slurm_site *site, const struct tree *tree, int parent)
{
    const struct field *field = record_field(&tree->switches->items[parent], CHILDREN);
    text_list children = {0};
    if (field && !hostlist_expand(site->arena, field->value, &children, site->error))
        return field_blame(field, site->error);
    for (size_t i = 0; i < children.count; i++) {
        int child = names_find(tree->names, children.items[i]);
        if (child < 0) {
            error_input(site->error, "'%s' is no switch", children.items[i]);
            error_remedy(site->error, "define it as a switch too");
            return field_blame(field, site->error);
        }
        if (tree->parents.items[child] < 0)
            tree->parents.items[child] = parent;
        else
            config_omit(site->config, NULL, "a switch's further parents: it keeps its first");
    }
    return true;
}

/* What the node's own Topology= gives in this topology: "top:leaf" of "name:top:leaf". */
static const char *own_unit(const struct slurm_site *site, const struct topology *topology,
                            const struct machine *machine)
{
    text_list pairs = text_split(site->arena, record_text(&machine->record, "Topology"), ',');
    const char *prefix = arena_format(site->arena, "%s:", topology->name);
    for (size_t i = 0; i < pairs.count; i++)
        if (text_starts_with(pairs.items[i], prefix))
            return pairs.items[i] + strlen(prefix);
    return NULL;
}

/* That overrides the files, and scontrol's topology has it already. */
static const struct field *own_place(const struct topology *topology, const struct machine *machine)
{
    return topology->name ? record_field(&machine->record, "Topology") : NULL;
}

/* A location is built from the innermost name outwards, and turned round at last. */
static bool locate_members(struct slurm_site *site, const struct topology *topology,
                           const struct record *unit, const text_list *path)
{
    machine_list members = {0};
    if (!slurm_machines_of(site, record_field(unit, "Nodes"), false, &members))
        return false;
    for (size_t i = 0; i < members.count; i++) {
        struct machine *machine = &site->machines.items[members.items[i]];
        if (own_place(topology, machine))
            continue;
        if (machine->location.count)
            config_omit(site->config, machine->name, "a node's further switches");
        else
            machine->location = *path;
    }
    return true;
}

static bool trace_upwards(const struct slurm_site *site, const struct tree *tree, int leaf,
                          const struct field *cause, text_list *path)
{
    for (int at = leaf; at >= 0; at = tree->parents.items[at]) {
        if (path->count == MAX_LEVELS) {
            error_input(site->error, "the switches above '%s' form a cycle, or pass %d levels",
                        path->items[0], MAX_LEVELS);
            return field_blame(cause, site->error);
        }
        PUSH(site->arena, *path, names_text(tree->names, at));
    }
    return true;
}

static bool refuse_unit(const struct slurm_site *site, const struct field *field, const char *unit)
{
    error_input(site->error, "'%s' is no switch or block of that topology", unit);
    return field_blame(field, site->error);
}

/* A switch that is new hangs under the one before it. */
static bool hang_machine(struct slurm_site *site, const struct topology *topology,
                         struct tree *tree, struct machine *machine)
{
    const struct field *field = own_place(topology, machine);
    const char *unit = field ? own_unit(site, topology, machine) : NULL;
    text_list names = unit ? text_split(site->arena, unit, ':') : (text_list){0};
    int at = -1;
    for (size_t i = 0; i < names.count; i++) {
        int parent = at;
        at = names_add(tree->names, names.items[i]);
        if ((size_t)at < tree->parents.count)
            continue;
        if (parent < 0)
            return refuse_unit(site, field, names.items[i]);
        PUSH(site->arena, tree->parents, parent);
    }
    return trace_upwards(site, tree, at, field, &machine->location);
}

static bool locate_by_switches(struct slurm_site *site, const struct topology *topology)
{
    const record_list *switches = &topology->units;
    struct tree tree = {switches, names_create(site->arena)};
    int count = (int)switches->count;
    for (int i = 0; i < count; i++) {
        const struct field *name = &switches->items[i].fields.items[0];
        PUSH(site->arena, tree.parents, -1);
        if (names_add(tree.names, name->value) != i)
            return error_input(site->error, "'%s' is defined twice", name->value) ||
                   field_blame(name, site->error);
    }
    for (int i = 0; i < count; i++)
        if (!adopt_children(site, &tree, i))
            return false;
    for (int i = 0; i < count; i++) {
        const struct record *unit = &switches->items[i];
        text_list path = {0};
        if (!record_field(unit, CHILDREN) &&
            (!trace_upwards(site, &tree, i, &unit->fields.items[0], &path) ||
             !locate_members(site, topology, unit, &path)))
            return false;
    }
    for (size_t i = 0; i < site->machines.count; i++)
        if (!hang_machine(site, topology, &tree, &site->machines.items[i]))
            return false;
    return true;
}

/* The levels of blocks, from the innermost: each one's name, and its size in nodes. */
struct block_levels {
    text_list names;
    double nodes[MAX_LEVELS];
};

static void add_block_level(struct arena *arena, struct block_levels *levels, double nodes)
{
    const char *name = levels->names.count ? arena_format(arena, "block%.0f", nodes) : "block";
    levels->nodes[levels->names.count] = nodes;
    PUSH(arena, levels->names, name);
}

/* The first block that has nodes gives the base size. */
static bool assume_block_levels(struct slurm_site *site, const record_list *blocks,
                                struct block_levels *levels)
{
    machine_list first = {0};
    for (size_t i = 0; !first.count && i < blocks->count; i++)
        if (!slurm_machines_of(site, record_field(&blocks->items[i], "Nodes"), false, &first))
            return false;
    for (int level = 0; level < (first.count ? USUAL_BLOCK_LEVELS : 1); level++)
        add_block_level(site->arena, levels, (double)(first.count << level));
    return true;
}

static bool read_block_levels(struct slurm_site *site, const struct topology *topology,
                              struct block_levels *levels)
{
    const struct field *field = topology->sizes;
    if (!field)
        return assume_block_levels(site, &topology->units, levels);
    text_list sizes = text_split(site->arena, field->value, ',');
    for (size_t i = 0; i < sizes.count && i < MAX_LEVELS; i++) {
        struct field size = {field->key, sizes.items[i], field->path, field->line};
        double nodes = 0;
        if (!field_number(&size, &nodes, site->error))
            return false;
        if (nodes < 1 || (i && nodes <= levels->nodes[i - 1]))
            return error_input(site->error, "the sizes must rise, from 1 or more") ||
                   field_blame(field, site->error);
        add_block_level(site->arena, levels, nodes);
    }
    return true;
}

/* Each further size joins consecutive blocks. */
static bool locate_by_blocks(struct slurm_site *site, const struct topology *topology,
                             struct block_levels *levels)
{
    const record_list *blocks = &topology->units;
    struct names *names = names_create(site->arena);
    text_list *paths = NEW_ARRAY(site->arena, text_list, blocks->count);
    if (!read_block_levels(site, topology, levels))
        return false;
    for (size_t i = 0; i < blocks->count; i++) {
        const struct field *name = &blocks->items[i].fields.items[0];
        if ((size_t)names_add(names, name->value) != i)
            return error_input(site->error, "'%s' is defined twice", name->value) ||
                   field_blame(name, site->error);
        PUSH(site->arena, paths[i], name->value);
        for (size_t at = 1; at < levels->names.count; at++)
            PUSH(site->arena, paths[i],
                 arena_format(site->arena, "%s-%zu", levels->names.items[at],
                              1 + i / (size_t)(levels->nodes[at] / levels->nodes[0])));
        if (!locate_members(site, topology, &blocks->items[i], &paths[i]))
            return false;
    }
    for (size_t i = 0; i < site->machines.count; i++) {
        struct machine *machine = &site->machines.items[i];
        const struct field *field = own_place(topology, machine);
        const char *unit = field ? own_unit(site, topology, machine) : NULL;
        if (unit && names_find(names, unit) < 0)
            return refuse_unit(site, field, unit);
        if (unit)
            machine->location = paths[names_find(names, unit)];
    }
    return true;
}

/* A branch that is shorter than others repeats its innermost name. */
static const char *name_at(const text_list *path, size_t from_top)
{
    size_t from_inside = from_top < path->count ? path->count - 1 - from_top : 0;
    return path->count ? path->items[from_inside] : "none";
}

/* Whether one domain of that level holds every node, so that the level says nothing. */
static bool is_undivided(const struct slurm_site *site, size_t from_top)
{
    const char *first = NULL;
    for (size_t i = 0; i < site->machines.count; i++) {
        const text_list *path = &site->machines.items[i].location;
        first = first || !path->count ? first : name_at(path, from_top);
        if (path->count && strcmp(name_at(path, from_top), first) != 0)
            return false;
    }
    return true;
}

static bool write_levels(struct slurm_site *site, const char *const *level_names)
{
    size_t depth = 0;
    for (size_t i = 0; i < site->machines.count; i++)
        if (site->machines.items[i].location.count > depth)
            depth = site->machines.items[i].location.count;
    if (!depth)
        return false;
    size_t top = 0;
    while (top + 1 < depth && is_undivided(site, top))
        top++;
    if (site->has_switches && !top && !is_undivided(site, top))
        config_omit(site->config, NULL, "that no job spans switches without a common parent");
    cJSON *levels = json_add_array(site->document, "levels");
    for (size_t at = top; at < depth; at++)
        json_add_text(levels, NULL, level_names[depth - 1 - at]);
    for (size_t i = 0; i < site->machines.count; i++) {
        text_list path = site->machines.items[i].location;
        if (!path.count && site->machines.items[i].gpus.count)
            config_omit(site->config, site->machines.items[i].name,
                        "the place of nodes in no switch or block: they share one");
        site->machines.items[i].location = (text_list){0};
        for (size_t at = top; at < depth; at++)
            PUSH(site->arena, site->machines.items[i].location, name_at(&path, at));
    }
    return true;
}

/* The levels are written even where Slurm ignores them, so that `topology` can be tried. */
bool slurm_import_topology(struct slurm_site *site)
{
    struct topology topology;
    bool is_used;
    if (!slurm_choose_topology(site, &topology, &is_used))
        return false;
    if (!topology.units.count)
        return true;
    bool by_blocks = topology.kind == TOPOLOGY_BLOCK;
    struct block_levels levels = {{0}};
    site->has_blocks = is_used && by_blocks;
    site->has_switches = is_used && !by_blocks;
    if (by_blocks ? !locate_by_blocks(site, &topology, &levels)
                  : !locate_by_switches(site, &topology))
        return false;
    if (write_levels(site, by_blocks ? levels.names.items : SWITCH_LEVELS))
        return true;
    error_input(site->error, "no switch or block holds any of the nodes");
    error_remedy(site->error, "name them under Nodes=, as slurm.conf does");
    return field_blame(&topology.units.items[0].fields.items[0], site->error);
}
