#include "study/sweep/pareto.h"

#include "base/error.h"
#include "study/sweep/choice.h"
#include "study/sweep/requirements.h"

#include <string.h>

static double estimate_of(const struct grid *grid, const struct cell *cell, const char *replicas,
                          const char *part, struct arena *scratch)
{
    return grid_value(grid, cell, arena_format(scratch, "%s.%s", replicas, part));
}

/* `cell` is that of the first seed. */
static struct spread spread_of(struct arena *arena, const struct grid *grid,
                               const struct cell *cell, const char *path)
{
    struct arena *scratch = arena_child(arena);
    const char *replicas = measure_replicas_path(scratch, path);
    size_t seeds = grid->design->seeds.count;
    struct spread spread = {0, NAN, NAN, 0, NEW_ARRAY(arena, double, seeds)};
    if (seeds == 1) {
        spread.low = estimate_of(grid, cell, replicas, "low", scratch);
        spread.high = estimate_of(grid, cell, replicas, "high", scratch);
    }
    for (size_t seed = 0; seed < seeds; seed++) {
        const struct cell *drawn = cell + seed * grid->variants.count;
        double value = estimate_of(grid, drawn, replicas, "mean", scratch);
        spread.margin =
            hypot(spread.margin, estimate_of(grid, drawn, replicas, "high", scratch) - value);
        value = spread.by_seed[seed] = isnan(value) ? grid_value(grid, drawn, path) : value;
        spread.mean += value;
        spread.low = fmin(spread.low, value);
        spread.high = fmax(spread.high, value);
    }
    spread.mean /= (double)seeds;
    spread.margin /= (double)seeds;
    arena_destroy(scratch);
    return spread;
}

static struct standing standing_of(struct arena *arena, const struct grid *grid,
                                   const struct cell *cell)
{
    const struct design *design = grid->design;
    struct arena *scratch = arena_child(arena);
    struct standing standing = {&grid->variants.items[cell->variant],
                                NEW_ARRAY(arena, struct spread, design->watched.count),
                                spread_of(scratch, grid, cell, "unserved_gpu_hours").mean,
                                spread_of(scratch, grid, cell, "jobs.never_started").mean +
                                    spread_of(scratch, grid, cell, "jobs.killed").mean,
                                spread_of(scratch, grid, cell, "unserved_share").mean,
                                grid_value(grid, cell, "gpus"),
                                .is_oracle = cell->first->figures->is_oracle};
    for (size_t i = 0; i < design->watched.count; i++)
        standing.figures[i] = spread_of(arena, grid, cell, design->watched.items[i].path);
    arena_destroy(scratch);
    return standing;
}

/* 1 if `a` is better, -1 if it is worse. What is unknown is worse than anything known. */
static int advantage(double a, double b, enum direction direction)
{
    if (direction == NEITHER_IS_BETTER || isnan(a) || isnan(b))
        return direction == NEITHER_IS_BETTER ? 0 : !isnan(a) - !isnan(b);
    if (fabs(a - b) <= 1e-9 * fabs(b))
        return 0;
    return (a - b) * direction > 0 ? 1 : -1;
}

static int advantage_in_work(const struct standing *a, const struct standing *b)
{
    int hours = advantage(a->unserved_gpu_hours, b->unserved_gpu_hours, LOWER_IS_BETTER);
    return hours ? hours : advantage(a->unserved_jobs, b->unserved_jobs, LOWER_IS_BETTER);
}

static bool beats(const struct pareto *pareto, const struct standing *a, const struct standing *b)
{
    int best = advantage_in_work(a, b);
    int worst = best;
    for (size_t i = 0; i < pareto->grid->design->watched.count && worst >= 0; i++) {
        int edge = advantage(a->figures[i].mean, b->figures[i].mean, pareto->watched[i].direction);
        best = edge > best ? edge : best;
        worst = edge < worst ? edge : worst;
    }
    return best > 0 && worst >= 0;
}

/* A sweep has no targets. An objective is how its user takes charge of unserved work. */
static bool weighs_unserved(const struct pareto *pareto)
{
    for (size_t i = 0; i < pareto->grid->design->watched.count; i++)
        if (figure_is_unserved(pareto->watched[i].path) &&
            pareto->watched[i].direction == LOWER_IS_BETTER)
            return true;
    return false;
}

/* Whatever beats the best so far beats the standing too, so one pass ends on an unbeaten one. */
static void rank(const struct pareto *pareto, struct standing *standings)
{
    const struct standing *end = standings + pareto->grid->variants.count;
    for (struct standing *standing = standings; standing < end; standing++) {
        const struct standing *best = standing;
        standing->incomplete =
            !weighs_unserved(pareto) && (standing->unserved_share > MOST_UNSERVED ||
                                         advantage_in_work(standing, standings) < 0);
        for (const struct standing *other = standings; other < end; other++)
            best = !other->breaks && beats(pareto, other, best) ? other : best;
        standing->beaten_by = best == standing ? NULL : best;
    }
}

static struct scenario scenario_of(struct arena *arena, const struct pareto *pareto,
                                   const struct cell *cells)
{
    const struct grid *grid = pareto->grid;
    struct scenario scenario = {grid_scenario_name(arena, grid, cells), cells,
                                NEW_ARRAY(arena, struct standing, grid->variants.count)};
    for (size_t i = 0; i < grid->variants.count; i++) {
        scenario.standings[i] = standing_of(arena, grid, &cells[i]);
        scenario.standings[i].breaks = requirements_broken(grid, cells, i);
    }
    rank(pareto, scenario.standings);
    return scenario;
}

static bool choose_shown(const struct pareto *pareto, size_t watched, fsim_error *error)
{
    const struct grid *grid = pareto->grid;
    const struct objective *objective = &grid->design->watched.items[watched];
    size_t column = 0;
    bool present = false;
    while (strcmp(grid->columns.items[column], objective->path) != 0)
        column++;
    pareto->shown[watched] = objective->stated || !watched;
    for (size_t i = 0; i < grid->cells.count; i++) {
        const struct cell_figures *figures = grid->cells.items[i].first->figures;
        present |= figures->present[column];
        pareto->shown[watched] |= fabs(figures->values[column]) > 0;
    }
    if (present || !objective->stated)
        return true;
    error_input(error, "no cell has the figure '%.200s'", objective->path);
    error_remedy(error, "name one of results.json, such as by_team.NAME.wait.p95; finished cells "
                        "need not run again");
    return error_locate(error, grid->design->reader.path, 0);
}

/* The first cell whose module describes the figure says what it is. */
static struct figure_row row_in_cells(const struct grid *grid, const char *path)
{
    const struct figure_row *undescribed = figure_find(NULL, path);
    const struct figure_row *row = undescribed;
    for (size_t i = 0; i < grid->cells.count && row == undescribed; i++)
        row = figure_find(&grid->cells.items[i].first->figures->modules, path);
    return *row;
}

static bool describe_watched(const struct pareto *pareto, size_t watched, fsim_error *error)
{
    const struct design *design = pareto->grid->design;
    const struct objective *objective = &design->watched.items[watched];
    struct figure_row *figure = &pareto->watched[watched];
    *figure = row_in_cells(pareto->grid, objective->path);
    /* A label would not tell one group, or one module, from another. */
    if (figure_is_a_modules(objective->path) || strcmp(figure->path, objective->path) != 0)
        figure->label = NULL;
    figure->path = objective->path;
    if (!objective->as_described)
        figure->direction = objective->direction;
    if (!objective->as_described || figure->direction != NEITHER_IS_BETTER)
        return true;
    error_input(error, "'%.200s' is not known to be better lower or higher", objective->path);
    error_remedy(error, "put min: or max: before it; finished cells need not run again");
    return error_locate(error, design->reader.path, 0);
}

static void add_notes(struct arena *arena, struct names *seen, const char *scenario,
                      const text_list *notes, text_list *all)
{
    struct arena *scratch = arena_child(arena);
    for (size_t i = 0; i < notes->count; i++) {
        int count = names_count(seen);
        const char *note =
            arena_format(scratch, "%s%s%s", scenario, *scenario ? ": " : "", notes->items[i]);
        if (names_add(seen, note) == count)
            PUSH(arena, *all, names_text(seen, count));
    }
    arena_destroy(scratch);
}

static void gather_notes(struct arena *arena, struct pareto *pareto)
{
    const struct grid *grid = pareto->grid;
    struct names *seen = names_create(arena);
    add_notes(arena, seen, "", &grid->warnings, &pareto->warnings);
    for (size_t i = 0; i < grid->cells.count; i++) {
        const struct cell_figures *figures = grid->cells.items[i].first->figures;
        size_t scenario = i / (grid->cells.count / pareto->scenarios.count);
        pareto->synthetic |= figures->synthetic;
        add_notes(arena, seen, "", &figures->assumptions, &pareto->assumptions);
        add_notes(arena, seen, pareto->scenarios.items[scenario].name, &figures->warnings,
                  &pareto->warnings);
    }
}

const struct pareto *pareto_find(struct arena *arena, const struct grid *grid, fsim_error *error)
{
    const struct design *design = grid->design;
    struct pareto *pareto = NEW(arena, struct pareto);
    *pareto =
        (struct pareto){grid, .watched = NEW_ARRAY(arena, struct figure_row, design->watched.count),
                        .shown = NEW_ARRAY(arena, bool, design->watched.count)};
    for (size_t i = 0; i < design->watched.count; i++)
        if (!choose_shown(pareto, i, error) || !describe_watched(pareto, i, error))
            return NULL;
    if (!requirements_check(grid, error))
        return NULL;
    for (size_t i = 0; i < grid->cells.count; i += design->seeds.count * grid->variants.count)
        PUSH(arena, pareto->scenarios, scenario_of(arena, pareto, &grid->cells.items[i]));
    choice_make(arena, pareto);
    gather_notes(arena, pareto);
    return pareto;
}
