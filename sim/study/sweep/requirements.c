#include "study/sweep/requirements.h"

#include "base/error.h"

const cJSON **requirements_read(struct arena *arena, const struct design *design,
                                const cJSON *policy)
{
    const cJSON **required = NEW_ARRAY(arena, const cJSON *, design->requirements.count);
    struct arena *scratch = arena_child(arena);
    for (size_t i = 0; i < design->requirements.count; i++) {
        const char *pattern = design->requirements.items[i].pattern;
        text_list paths = measure_expand(scratch, policy, pattern);
        cJSON *values = measure_exists(scratch, policy, pattern) ? json_document(arena) : NULL;
        for (size_t j = 0; values && j < paths.count; j++)
            json_add_number(values, paths.items[j],
                            measure_read(scratch, policy, paths.items[j]).value);
        required[i] = values;
    }
    arena_destroy(scratch);
    return required;
}

static bool check_one(const struct grid *grid, size_t index, fsim_error *error)
{
    const struct target *target = &grid->design->requirements.items[index];
    for (const struct cell *cell = grid->cells.items; cell < grid->cells.items + grid->cells.count;
         cell++)
        if (cell->first->figures->required[index] &&
            target_applies(target, grid->variants.items[cell->variant].label))
            return target_check_bound(target, &cell->first->figures->modules, error);
    error_input(error, "no cell%s has that figure", target->label ? " of that policy" : "");
    return error_remedy(error, "name one of results.json; finished cells need not run again");
}

bool requirements_check(const struct grid *grid, fsim_error *error)
{
    for (size_t i = 0; i < grid->design->requirements.count; i++)
        if (!check_one(grid, i, error))
            return error_prefix(
                error, "the requirement %.200s: ", grid->design->requirements.items[i].text);
    return true;
}

static double mean_of(const struct grid *grid, const struct cell *cell, size_t index,
                      const char *path)
{
    double sum = 0;
    for (size_t seed = 0; seed < grid->design->seeds.count; seed++)
        sum += json_number(cell[seed * grid->variants.count].first->figures->required[index], path);
    return sum / (double)grid->design->seeds.count;
}

static bool is_kept(const struct grid *grid, const struct cell *cells, size_t variant, size_t index)
{
    const struct target *target = &grid->design->requirements.items[index];
    const struct cell_figures *figures = cells[variant].first->figures;
    const cJSON *figure;
    cJSON_ArrayForEach (figure, figures->required[index])
        if (!target_test_value(target, &figures->modules,
                               mean_of(grid, &cells[variant], index, figure->string),
                               mean_of(grid, cells, index, figure->string))
                 .met)
            return false;
    return figures->required[index];
}

const char *requirements_broken(const struct grid *grid, const struct cell *cells, size_t variant)
{
    const target_list *requirements = &grid->design->requirements;
    for (size_t i = 0; i < requirements->count; i++)
        if (target_applies(&requirements->items[i], grid->variants.items[variant].label) &&
            !is_kept(grid, cells, variant, i))
            return requirements->items[i].text;
    return NULL;
}
