#include "report/sweep.h"
#include "report/text/table.h"
#include "study/results/measure.h"

#include <ctype.h>

enum { MOST_FIGURES = 5 };

const char *sweep_figure_name(struct arena *arena, const struct figure_row *figure)
{
    const char *label = figure->label;
    if (!label || !islower((unsigned char)label[1]))
        return label ? label : figure->path;
    return arena_format(arena, "%c%s", tolower((unsigned char)*label), label + 1);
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
        "A setting is beaten if another is as good in all of these, and better in one: %s and "
        "unserved work. A figure is the mean over the seeds, and over the replicas where they give "
        "one. A narrow lead may be chance.",
        text_join(arena, &names, ", "));
}

text_list sweep_cautions(struct arena *arena, const struct pareto *pareto,
                         const struct scenario *scenario)
{
    text_list cautions = {0};
    size_t incomplete = 0;
    size_t breaking = 0;
    for (size_t i = 0; i < pareto->grid->variants.count; i++) {
        incomplete += scenario->standings[i].incomplete;
        breaking += scenario->standings[i].breaks != NULL;
    }
    if (scenario_baseline(scenario)->caution)
        PUSH(arena, cautions, scenario_baseline(scenario)->caution);
    if (incomplete)
        text_note(
            arena, &cautions,
            "%zu of the settings cannot be unbeaten, for leaving over 1%% of the GPU-hours "
            "unserved, or more than the baseline. An objective on unserved_share admits them.",
            incomplete);
    if (breaking)
        text_note(arena, &cautions,
                  "%zu of the settings cannot be unbeaten, for breaking a requirement.", breaking);
    return cautions;
}

static void show_scenario(struct arena *arena, const struct pareto *pareto,
                          const struct scenario *scenario, text_buffer *out)
{
    const struct design *design = pareto->grid->design;
    size_t columns[MOST_FIGURES];
    size_t count = 0;
    for (size_t i = 0; i < design->watched.count && count < MOST_FIGURES; i++)
        if (pareto->shown[i])
            columns[count++] = i;
    struct text_table *table = text_table_create(arena, arena_text_n(arena, "lrrrrr", count + 1));
    text_table_cell(table, "unbeaten%s%s", *scenario->name ? ": " : "", scenario->name);
    for (size_t i = 0; i < count; i++) {
        const char *name = sweep_figure_name(arena, &pareto->watched[columns[i]]);
        text_table_cell(table, "%s", name);
    }
    for (const struct standing *standing = scenario->standings;
         standing < scenario->standings + pareto->grid->variants.count; standing++) {
        if (!standing_is_unbeaten(standing))
            continue;
        text_table_cell(table, "%s", standing->variant->name);
        for (size_t i = 0; i < count; i++) {
            double value = standing->figures[columns[i]].mean;
            enum unit unit = pareto->watched[columns[i]].unit;
            text_table_cell(table, "%s", isnan(value) ? "-" : measure_format(unit, value).text);
        }
    }
    text_append(arena, out, "\n");
    text_table_print(table, 0, out);
    text_list cautions = sweep_cautions(arena, pareto, scenario);
    for (size_t i = 0; i < cautions.count; i++)
        text_paragraph(arena, out, "", cautions.items[i]);
}

const char *sweep_text(struct arena *arena, const struct pareto *pareto)
{
    const struct grid *grid = pareto->grid;
    text_buffer out = {0};
    text_append(arena, &out, "Cells: %zu. Settings: %zu. Scenarios: %zu. Seeds: %zu.%s\n",
                grid->cells.count, grid->variants.count, pareto->scenarios.count,
                grid->design->seeds.count, pareto->synthetic ? " Jobs are synthetic." : "");
    for (size_t i = 0; i < pareto->scenarios.count; i++)
        show_scenario(arena, pareto, &pareto->scenarios.items[i], &out);
    text_append(arena, &out, "\nNotes:\n");
    text_paragraph(arena, &out, "  - ", sweep_rule(arena, pareto));
    for (size_t i = 0; i < pareto->assumptions.count; i++)
        text_paragraph(arena, &out, "  - ", pareto->assumptions.items[i]);
    return out.items;
}
