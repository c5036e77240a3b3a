#include "study/results/module_figures.h"

#include <string.h>

static bool has_path(const figure_list *rows, const char *path)
{
    for (size_t i = 0; i < rows->count; i++)
        if (!strcmp(rows->items[i].path, path))
            return true;
    return false;
}

void module_figures_write(struct arena *arena, const struct findings *findings, cJSON *policy)
{
    cJSON *rows = json_add_array(policy, MODULE_FIGURES_KEY);
    figure_list written = {0};
    for (size_t i = 0; i < findings->described.count; i++) {
        const fsim_figure *figure = &findings->described.items[i].figure;
        const char *module = findings->described.items[i].module;
        const char *path = arena_format(arena, "modules.%s.%s", module, figure->name);
        if (has_path(&written, path))
            continue;
        PUSH(arena, written, (struct figure_row){path});
        cJSON *row = json_add_object(rows, NULL);
        json_add_text(row, "path", path);
        json_add_text(row, "unit", UNIT_NAMES[figure->unit]);
        json_add_text(row, "better", direction_name((enum direction)figure->better));
        json_add_text(row, "label", figure->label);
        json_add_text(row, "cost", figure->cost);
    }
}

/* Its texts are the document's. */
static struct figure_row row_of(const cJSON *row)
{
    struct figure_row figure = {json_text(row, "path"), unit_named(json_text(row, "unit")),
                                NEITHER_IS_BETTER, json_text(row, "label"), json_text(row, "cost")};
    const char *better = json_text(row, "better");
    if (better && !strcmp(better, direction_name(LOWER_IS_BETTER)))
        figure.direction = LOWER_IS_BETTER;
    if (better && !strcmp(better, direction_name(HIGHER_IS_BETTER)))
        figure.direction = HIGHER_IS_BETTER;
    return figure;
}

static bool is_whole(const cJSON *row)
{
    struct figure_row figure = row_of(row);
    return figure.path && figure_is_a_modules(figure.path) && json_text(row, "unit") &&
           (figure.direction != NEITHER_IS_BETTER || cJSON_IsNull(json_get(row, "better")));
}

/* A direction that is misread would let a figure get worse unnoticed. */
bool module_figures_check(const struct json_reader *reader, const cJSON *policy)
{
    const cJSON *rows = json_get(policy, MODULE_FIGURES_KEY);
    const cJSON *row;
    if (rows && !cJSON_IsArray(rows))
        return json_refuse(reader, rows, "this is not a list");
    cJSON_ArrayForEach (row, rows)
        if (!is_whole(row))
            return json_refuse(reader, row,
                               "a module's figure needs a path under modules, a unit, and a "
                               "'better' of lower, higher or null");
    return true;
}

void module_figures_add(struct arena *arena, const cJSON *policy, figure_list *modules)
{
    const cJSON *row;
    cJSON_ArrayForEach (row, json_get(policy, MODULE_FIGURES_KEY)) {
        struct figure_row figure = row_of(row);
        if (!is_whole(row) || has_path(modules, figure.path))
            continue;
        figure.path = arena_text(arena, figure.path);
        figure.label = figure.label ? arena_text(arena, figure.label) : NULL;
        figure.cost = figure.cost ? arena_text(arena, figure.cost) : NULL;
        PUSH(arena, *modules, figure);
    }
}

void module_figures_add_all(struct arena *arena, const cJSON *results, figure_list *modules)
{
    const cJSON *policy;
    cJSON_ArrayForEach (policy, json_get(results, "policies"))
        module_figures_add(arena, policy, modules);
}

figure_list module_figures_of(struct arena *arena, const cJSON *results)
{
    figure_list modules = {0};
    module_figures_add_all(arena, results, &modules);
    return modules;
}

double module_costs_in(const cJSON *policy, enum unit unit)
{
    double sum = 0;
    const cJSON *row;
    cJSON_ArrayForEach (row, json_get(policy, MODULE_FIGURES_KEY)) {
        struct figure_row figure = row_of(row);
        if (figure.cost && figure.unit == unit && figure_at(policy, figure.path))
            sum += figure_number(policy, figure.path);
    }
    return sum;
}
