#include "study/sweep/grid.h"

#include "base/error.h"
#include "study/results/measure.h"
#include "study/sweep/digest.h"
#include "traces/load.h"

#include <string.h>

struct building {
    struct arena *arena;
    struct grid *grid;
    const struct registry *registry;
    const char *build;
    struct stack *stacks; /* by cluster, then by variant */
    const char **spellings;
    struct names *keys;
    struct cell **firsts; /* numbered as `keys` */
    fsim_error *error;
};

static settings trace_options(struct arena *arena, const struct design *design, size_t trace)
{
    const settings *layers[] = {&design->options, &design->traces.items[trace].options};
    settings given = {0};
    for (size_t layer = 0; layer < COUNT_OF(layers); layer++)
        for (size_t i = 0; i < layers[layer]->count; i++)
            PUSH(arena, given, layers[layer]->items[i]);
    return given;
}

settings grid_options(struct arena *arena, const struct design *design, size_t trace,
                      size_t cluster)
{
    settings given = trace_options(arena, design, trace);
    const text_list *paths = &design->clusters.items[cluster].paths;
    if (paths->count)
        settings_add(arena, &given, "cluster", paths->items[0]);
    return given;
}

static const char *digest_trace(struct arena *arena, const struct design *design, size_t trace,
                                fsim_error *error)
{
    settings given = trace_options(arena, design, trace);
    return digest_inputs(arena, &design->traces.items[trace].paths, &given, error);
}

/* A trace on a cluster. With no cluster named, each collected folder brings its own. */
static size_t site_of(const struct grid *grid, const struct cell *cell)
{
    return cell->trace * grid->design->clusters.count + cell->cluster;
}

bool grid_check_unchanged(struct arena *arena, const struct grid *grid, const struct cell *cell,
                          const struct study *study, fsim_error *error)
{
    const char *digest = digest_trace(arena, grid->design, cell->trace, error);
    const char *checksum = study->cluster->checksum ? study->cluster->checksum : "";
    if (!digest)
        return false;
    if (!strcmp(digest, grid->trace_digests[cell->trace]) &&
        !strcmp(checksum, grid->cluster_checksums[site_of(grid, cell)]))
        return true;
    error_failure(error, "a trace or a cluster changed while the sweep ran");
    return error_remedy(error, "run the sweep again");
}

static void add_column(struct arena *arena, struct grid *grid, const char *parent, const char *name)
{
    text_note(arena, &grid->columns, "%s%s%s", parent, *parent ? "." : "", name);
}

static void list_columns(struct arena *arena, struct grid *grid)
{
    static const char *const ESTIMATE[] = {"mean", "low", "high"};
    const struct design *design = grid->design;
    add_column(arena, grid, "", "gpus");
    add_column(arena, grid, "", "installed_gpu_hours");
    for (enum headline figure = 0; figure <= HEADLINE_UNSERVED; figure++)
        add_column(arena, grid, "", FIGURES[figure].path);
    add_column(arena, grid, "", "unserved_share");
    for (int i = 0; i < COUNTS; i++)
        add_column(arena, grid, "jobs", COUNT_NAMES[i]);
    for (int i = 0; i < LEDGER_ROWS; i++)
        add_column(arena, grid, "ledger", LEDGER_NAMES[i]);
    for (size_t i = 0; i < design->watched.count; i++) {
        add_column(arena, grid, "", design->watched.items[i].path);
        grid->keeps_users |= text_starts_with(design->watched.items[i].path, "by_user.");
    }
    for (size_t i = 0; i < design->requirements.count; i++)
        grid->keeps_users |= text_starts_with(design->requirements.items[i].pattern, "by_user.");
    for (size_t i = 0; i < design->watched.count * COUNT_OF(ESTIMATE); i++) {
        const char *path = design->watched.items[i / COUNT_OF(ESTIMATE)].path;
        add_column(arena, grid, measure_replicas_path(arena, path),
                   ESTIMATE[i % COUNT_OF(ESTIMATE)]);
    }
}

double grid_value(const struct grid *grid, const struct cell *cell, const char *path)
{
    for (size_t i = 0; i < grid->columns.count; i++)
        if (!strcmp(grid->columns.items[i], path))
            return cell->first->figures->values[i];
    return NAN;
}

static bool parse_stacks(struct building *building, size_t index)
{
    static const struct cluster INFERRED = {.checksum = ""};
    const struct grid *grid = building->grid;
    const struct design *design = grid->design;
    size_t trace = index / design->clusters.count;
    settings given = grid_options(building->arena, design, trace, index % design->clusters.count);
    struct study study = {.registry = building->registry};
    if (!trace_load_cluster(building->arena, &design->traces.items[trace].paths, &given,
                            &study.cluster, building->error))
        return false;
    study.cluster = study.cluster ? study.cluster : &INFERRED;
    grid->cluster_checksums[index] = study.cluster->checksum;
    for (size_t i = 0; i < grid->variants.count; i++) {
        size_t at = index * grid->variants.count + i;
        if (!variant_stack(building->arena, grid->design, &study, &grid->variants.items[i],
                           &building->stacks[at], &building->grid->warnings))
            return false;
        building->spellings[at] = stack_spell(building->arena, &building->stacks[at]);
    }
    return true;
}

static bool read_inputs(struct building *building)
{
    struct arena *arena = building->arena;
    struct grid *grid = building->grid;
    const struct design *design = grid->design;
    grid->trace_digests = NEW_ARRAY(arena, const char *, design->traces.count);
    size_t sites = design->traces.count * design->clusters.count;
    grid->cluster_checksums = NEW_ARRAY(arena, const char *, sites);
    building->stacks = NEW_ARRAY(arena, struct stack, sites * grid->variants.count);
    building->spellings = NEW_ARRAY(arena, const char *, sites * grid->variants.count);
    for (size_t i = 0; i < sites; i++)
        if (!parse_stacks(building, i))
            return false;
    for (size_t i = 0; i < design->traces.count; i++)
        if (!(grid->trace_digests[i] = digest_trace(arena, design, i, building->error)))
            return false;
    return true;
}

static const char *key_of(const struct building *building, const struct cell *cell)
{
    const struct grid *grid = building->grid;
    struct number_text seed = number_format((double)grid->design->seeds.items[cell->seed]);
    const char *parts[] = {building->build,
                           grid->trace_digests[cell->trace],
                           grid->cluster_checksums[site_of(grid, cell)],
                           digest_texts(building->arena, &grid->design->loads.items[cell->load]),
                           seed.text,
                           cell->spelling,
                           cell->is_baseline ? "validated" : "",
                           grid->keeps_users ? "by_user" : ""};
    return digest_texts(building->arena, &(text_list){parts, COUNT_OF(parts)});
}

static size_t take_digit(size_t *number, size_t base)
{
    size_t digit = *number % base;
    *number /= base;
    return digit;
}

static void fill_cell(struct building *building, size_t index)
{
    struct grid *grid = building->grid;
    struct cell *cell = &grid->cells.items[index];
    cell->variant = take_digit(&index, grid->variants.count);
    cell->seed = take_digit(&index, grid->design->seeds.count);
    cell->load = take_digit(&index, grid->design->loads.count);
    cell->cluster = take_digit(&index, grid->design->clusters.count);
    cell->trace = index;
    cell->stack = &building->stacks[site_of(grid, cell) * grid->variants.count + cell->variant];
    cell->spelling = building->spellings[cell->stack - building->stacks];
    cell->is_baseline =
        !strcmp(cell->spelling, building->spellings[site_of(grid, cell) * grid->variants.count]);
    cell->key = key_of(building, cell);
    cell->number = (size_t)names_add(building->keys, cell->key);
    if (!building->firsts[cell->number])
        building->firsts[cell->number] = cell;
    cell->first = building->firsts[cell->number];
}

static bool count_cells(struct grid *grid)
{
    const struct design *design = grid->design;
    double count = (double)design->traces.count * (double)design->clusters.count *
                   (double)design->loads.count * (double)design->seeds.count *
                   (double)grid->variants.count;
    if (count > MAX_CELLS)
        return json_refuse(&design->reader, design->reader.root,
                           "its %.0f cells pass the limit of %d", count, MAX_CELLS);
    grid->cells.count = (size_t)count;
    return true;
}

struct grid *grid_create(struct arena *arena, const struct design *design, const char *build,
                         fsim_error *error)
{
    struct grid *grid = NEW(arena, struct grid);
    struct building building = {arena,
                                grid,
                                registry_load(arena, &design->options, error),
                                build,
                                .keys = names_create(arena),
                                .error = error};
    grid->design = design;
    if (!building.registry || !variants_list(arena, design, building.registry, &grid->variants) ||
        !count_cells(grid) || !read_inputs(&building))
        return NULL;
    list_columns(arena, grid);
    grid->cells.items = NEW_ARRAY(arena, struct cell, grid->cells.count);
    building.firsts = NEW_ARRAY(arena, struct cell *, grid->cells.count);
    for (size_t i = 0; i < grid->cells.count; i++)
        fill_cell(&building, i);
    grid->distinct = (size_t)names_count(building.keys);
    return grid;
}

const char *grid_load_name(struct arena *arena, const struct grid *grid, const struct cell *cell)
{
    return text_join(arena, &grid->design->loads.items[cell->load], " ");
}

const char *grid_scenario_name(struct arena *arena, const struct grid *grid,
                               const struct cell *cell)
{
    const struct design *design = grid->design;
    const char *load = grid_load_name(arena, grid, cell);
    text_list parts = {0};
    if (design->traces.count > 1)
        PUSH(arena, parts, design->traces.items[cell->trace].label);
    if (design->clusters.count > 1)
        PUSH(arena, parts, design->clusters.items[cell->cluster].label);
    if (design->loads.count > 1 || strcmp(load, "1") != 0)
        PUSH(arena, parts, arena_format(arena, "load %s", load));
    return text_join(arena, &parts, ", ");
}
