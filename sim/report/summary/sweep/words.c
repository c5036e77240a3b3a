#include "report/summary/sweep/words.h"

#include "report/format.h"

#include <ctype.h>

const char *sweep_figure_name(struct arena *arena, const struct figure_row *figure)
{
    const char *label = figure->label;
    if (!label || !islower((unsigned char)label[1]))
        return label ? label : figure->path;
    return arena_format(arena, "%c%s", tolower((unsigned char)*label), label + 1);
}

const char *sweep_figure_phrase(struct arena *arena, const struct figure_row *figure)
{
    if (!figure->label)
        return figure->path;
    bool is_plural = figure->unit == UNIT_COUNT || figure->unit == UNIT_GPU_HOURS;
    return arena_format(arena, "the %s%s%s", is_plural ? "number of " : "",
                        sweep_figure_name(arena, figure),
                        figure->unit == UNIT_SHARE ? " share" : "");
}

enum unit sweep_unit(const struct figure_row *figure)
{
    return figure->unit == UNIT_COUNT ? UNIT_AMOUNT : figure->unit;
}

const char *sweep_value(struct arena *arena, const struct pareto *pareto,
                        const struct standing *standing, size_t watched)
{
    enum unit unit = sweep_unit(&pareto->watched[watched]);
    double value = standing->figures[watched].mean;
    const char *currency = scenario_baseline(pareto->scenarios.items)->site.currency;
    if (unit_is_money(unit))
        return arena_text(arena, quantity_money(value, currency).text);
    return arena_text(arena, quantity_text(unit, value).text);
}

const char *sweep_verdict(struct arena *arena, const struct scenario *scenario,
                          const struct standing *standing)
{
    if (standing == scenario->take)
        return standing == scenario->standings ? "keep this" : "take this";
    if (standing->incomplete)
        return "leaves work unserved";
    if (standing->breaks)
        return arena_format(arena, "breaks %s", standing->breaks);
    if (standing->is_oracle)
        return "reads true durations";
    if (standing == scenario->standings)
        return "baseline";
    return standing->beaten_by
               ? arena_format(arena, "beaten by %s", standing->beaten_by->variant->name)
               : "";
}

const char *sweep_rule(struct arena *arena, const struct pareto *pareto)
{
    const struct design *design = pareto->grid->design;
    text_list names = {0};
    for (size_t i = 0; i < design->watched.count; i++)
        if (pareto->shown[i] && pareto->watched[i].direction != NEITHER_IS_BETTER)
            PUSH(arena, names, sweep_figure_name(arena, &pareto->watched[i]));
    return arena_format(
        arena,
        "A setting is beaten if another is as good in all of these, and better in one, however "
        "narrowly: %s and unserved work. A figure is the mean over the seeds, and over the "
        "replicas where they give one.",
        text_join(arena, &names, ", "));
}

const char *sweep_extent(struct arena *arena, const struct pareto *pareto)
{
    const struct grid *grid = pareto->grid;
    size_t scenarios = pareto->scenarios.count;
    size_t seeds = grid->design->seeds.count;
    const char *only = pareto->scenarios.items->name;
    return arena_format(arena, "A sweep of %s%s%s. The baseline is “%s”.",
                        quantity_of(arena, UNIT_COUNT, (double)grid->variants.count, "setting"),
                        scenarios > 1 ? arena_format(arena, " in %zu scenarios", scenarios)
                        : *only       ? arena_format(arena, " at %s", only)
                                      : "",
                        seeds > 1 ? arena_format(arena, ", with %zu seeds", seeds) : "",
                        grid->variants.items->name);
}
