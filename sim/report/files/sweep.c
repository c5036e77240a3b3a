/* sweep.csv and sweep.json. */
#include "report/sweep.h"
#include "base/csv_writer.h"
#include "report/summary/sweep/finding.h"

#include <string.h>

struct sheet {
    struct arena *arena;
    const struct grid *grid;
    struct csv_writer *writer;
    bool *kept; /* by column */
};

/* Only the replicas' columns come and go, so that scripts can rely on the rest. */
static bool is_kept(const struct grid *grid, size_t column)
{
    bool kept = !strstr(grid->columns.items[column], "replicas.");
    for (size_t i = 0; i < grid->cells.count && !kept; i++)
        kept = grid->cells.items[i].first->figures->present[column];
    return kept;
}

static void put_headings(const struct sheet *sheet)
{
    static const char *const FIRST[] = {"trace", "cluster", "load", "seed", "policy"};
    const struct grid *grid = sheet->grid;
    for (size_t i = 0; i < COUNT_OF(FIRST); i++)
        csv_put_text(sheet->writer, FIRST[i]);
    for (size_t i = 0; i < grid->design->parameters.count; i++)
        csv_put_text(sheet->writer, arena_format(sheet->arena, "parameter.%s",
                                                 grid->design->parameters.items[i].name));
    for (size_t i = 0; i < grid->columns.count; i++)
        if ((sheet->kept[i] = is_kept(grid, i)))
            csv_put_text(sheet->writer, grid->columns.items[i]);
    csv_put_row(sheet->writer, (const char *const[]){"incomplete", "unbeaten", "validation.verdict",
                                                     "stack", NULL});
}

static void put_cell(const struct sheet *sheet, const struct cell *cell,
                     const struct scenario *scenario)
{
    const struct standing *standing = &scenario->standings[cell->variant];
    const struct grid *grid = sheet->grid;
    const struct design *design = grid->design;
    csv_put_text(sheet->writer, design->traces.items[cell->trace].label);
    csv_put_text(sheet->writer, design->clusters.items[cell->cluster].label);
    csv_put_text(sheet->writer, grid_load_name(sheet->arena, grid, cell));
    csv_put_integer(sheet->writer, design->seeds.items[cell->seed]);
    csv_put_text(sheet->writer, standing->variant->label);
    for (size_t i = 0; i < design->parameters.count; i++)
        csv_put_text(sheet->writer, standing->variant->values[i]);
    for (size_t i = 0; i < grid->columns.count; i++)
        if (sheet->kept[i])
            csv_put_number(sheet->writer, cell->first->figures->values[i]);
    csv_put_text(sheet->writer, standing->incomplete ? "true" : "false");
    csv_put_text(sheet->writer, standing_is_unbeaten(standing) ? "true" : "false");
    csv_put_text(sheet->writer, scenario_baseline(scenario)->verdict);
    csv_put_row(sheet->writer, (const char *const[]){cell->spelling, NULL});
}

bool sweep_csv_write(struct arena *arena, struct output *output, const struct pareto *pareto,
                     fsim_error *error)
{
    const struct grid *grid = pareto->grid;
    struct sheet sheet = {arena, grid, csv_writer_create(arena, output),
                          NEW_ARRAY(arena, bool, grid->columns.count)};
    put_headings(&sheet);
    for (size_t i = 0; i < grid->cells.count; i++) {
        const struct cell *cell = &grid->cells.items[i];
        size_t scenario = i / (grid->cells.count / pareto->scenarios.count);
        put_cell(&sheet, cell, &pareto->scenarios.items[scenario]);
    }
    return csv_writer_close(sheet.writer, error);
}

static void add_spread(cJSON *figures, const char *path, struct spread spread)
{
    cJSON *object = json_add_object(figures, path);
    json_add_number(object, "mean", spread.mean);
    json_add_number(object, "low", spread.low);
    json_add_number(object, "high", spread.high);
}

static void add_setting(const struct pareto *pareto, const struct standing *standing,
                        cJSON *setting)
{
    const struct design *design = pareto->grid->design;
    json_add_text(setting, "name", standing->variant->name);
    json_add_text(setting, "policy", standing->variant->label);
    cJSON *parameters = json_add_object(setting, "parameters");
    for (size_t i = 0; i < design->parameters.count; i++)
        if (standing->variant->values[i])
            json_add_text(parameters, design->parameters.items[i].name,
                          standing->variant->values[i]);
    cJSON *figures = json_add_object(setting, "figures");
    for (size_t i = 0; i < design->watched.count; i++)
        add_spread(figures, design->watched.items[i].path, standing->figures[i]);
    json_add_bool(setting, "incomplete", standing->incomplete);
    json_add_text(setting, "breaks", standing->breaks);
    json_add_bool(setting, "unbeaten", standing_is_unbeaten(standing));
    json_add_text(setting, "beaten_by",
                  standing->beaten_by ? standing->beaten_by->variant->name : NULL);
}

static void add_scenario(struct arena *arena, const struct pareto *pareto,
                         const struct scenario *scenario, cJSON *object)
{
    const struct grid *grid = pareto->grid;
    json_add_text(object, "trace", grid->design->traces.items[scenario->cells->trace].label);
    json_add_text(object, "cluster", grid->design->clusters.items[scenario->cells->cluster].label);
    json_add_text(object, "load", grid_load_name(arena, grid, scenario->cells));
    if (scenario_baseline(scenario)->verdict)
        json_add_text(json_add_object(object, "validation"), "verdict",
                      scenario_baseline(scenario)->verdict);
    json_add_text(object, "take", scenario->take ? scenario->take->variant->name : NULL);
    cJSON *list = json_add_array(object, "settings");
    for (size_t i = 0; i < grid->variants.count; i++) {
        cJSON *setting = json_add_object(list, NULL);
        add_setting(pareto, &scenario->standings[i], setting);
        cJSON *keys = json_add_array(setting, "cells");
        for (size_t seed = 0; seed < grid->design->seeds.count; seed++)
            json_add_text(keys, NULL, scenario->cells[seed * grid->variants.count + i].key);
    }
}

const cJSON *sweep_document(struct arena *arena, const struct pareto *pareto)
{
    const struct design *design = pareto->grid->design;
    cJSON *document = json_document(arena);
    json_add_number(document, "format", SWEEP_FORMAT);
    json_add_text(document, "version", FSIM_VERSION);
    json_add_text(document, "finding", sweep_finding(arena, pareto).headline);
    json_add_copy(document, "study", design->reader.root);
    cJSON *objectives = json_add_object(document, "objectives");
    for (size_t i = 0; i < design->watched.count; i++)
        if (pareto->watched[i].direction != NEITHER_IS_BETTER)
            json_add_text(objectives, design->watched.items[i].path,
                          pareto->watched[i].direction == LOWER_IS_BETTER ? "min" : "max");
    cJSON *scenarios = json_add_array(document, "scenarios");
    for (size_t i = 0; i < pareto->scenarios.count; i++)
        add_scenario(arena, pareto, &pareto->scenarios.items[i], json_add_object(scenarios, NULL));
    json_add_texts(document, "assumptions", &pareto->assumptions);
    json_add_texts(document, "warnings", &pareto->warnings);
    return document;
}
