#include "report/text/capacity.h"
#include "report/text/table.h"
#include "study/results/measure.h"
#include "study/validate/validate.h"

enum { POLICIES_ABREAST = 4 };

struct page {
    struct arena *arena;
    const cJSON *sizes, *policies;
    const char *unit;
    text_buffer out;
};

static void put_difference(const struct page *page, struct text_table *table, const cJSON *policy,
                           const char *path)
{
    text_table_cell(table, "%s", signed_count(page->arena, figure_number(policy, path)));
}

static void show_sizes(struct page *page)
{
    struct text_table *table = text_table_create(page->arena, "Lrrrrrrr");
    text_table_cell(table, "policy");
    text_table_cell(table, "fewest %s", page->unit);
    text_table_headings(table, "steady from|GPUs|vs installed|cost a year|vs baseline|cost a year");
    const cJSON *policy;
    cJSON_ArrayForEach (policy, page->policies) {
        text_table_cell(table, "%s", json_text(policy, "label"));
        text_table_number(table, json_number(policy, "size"), 0);
        text_table_number(table, figure_number(policy, "steady.size"), 0);
        text_table_number(table, json_number(policy, "gpus"), 0);
        put_difference(page, table, policy, "versus_installed.gpus");
        put_difference(page, table, policy, "versus_installed.yearly_cost");
        put_difference(page, table, policy, "versus_baseline.gpus");
        put_difference(page, table, policy, "versus_baseline.yearly_cost");
    }
    text_table_print(table, 0, &page->out);
}

/* As "138 to 140, 143". */
static const char *ranges_of(struct arena *arena, const cJSON *numbers)
{
    text_list ranges = {0};
    for (const cJSON *first = numbers->child, *last; first; first = last->next) {
        for (last = first; last->next && last->next->valueint == last->valueint + 1;)
            last = last->next;
        PUSH(arena, ranges,
             last == first ? arena_format(arena, "%d", first->valueint)
                           : arena_format(arena, "%d to %d", first->valueint, last->valueint));
    }
    return text_join(arena, &ranges, ", ");
}

static void explain_policy(struct page *page, const cJSON *policy)
{
    const char *label = json_text(policy, "label");
    const cJSON *relapses = json_get(policy, "misses_again");
    if (json_text(policy, "why_none"))
        TEXT_SAY(page, "", "No size meets the target under %s: %s.", label,
                 json_text(policy, "why_none"));
    else if (relapses->child)
        TEXT_SAY(page, "", "Under %s, %s %s miss the target again.", label,
                 ranges_of(page->arena, relapses), page->unit);
}

static void put_point(struct text_table *table, const cJSON *point, enum unit unit, int target)
{
    const cJSON *value = cJSON_GetArrayItem(json_get(point, "values"), target);
    const char *mark = json_text(point, "fault") ? "!" : "x";
    text_table_cell(table, "%s %s", measure_format(unit, cJSON_GetNumberValue(value)).text,
                    cJSON_IsTrue(json_get(point, "met")) ? " " : mark);
}

/* Takes the smallest size off the curves, as a row. False once they are all used up. */
static bool put_row(struct text_table *table, const cJSON **points, int count, enum unit unit,
                    int target)
{
    double size = INFINITY;
    for (int i = 0; i < count; i++)
        size = fmin(size, json_number(points[i], "size"));
    if (isinf(size))
        return false;
    text_table_number(table, size, 0);
    for (int i = 0; i < count; i++) {
        if (json_number(points[i], "size") != size) {
            text_table_cell(table, "%s", "");
            continue;
        }
        put_point(table, points[i], unit, target);
        points[i] = points[i]->next;
    }
    return true;
}

/* Gives the first policy that it had no room for. */
static const cJSON *show_curves(struct page *page, const cJSON *policy, const cJSON *about,
                                int target)
{
    const cJSON *points[POLICIES_ABREAST];
    int count = 0;
    for (const cJSON *next = policy; next && count < POLICIES_ABREAST; next = next->next)
        points[count++] = json_get(next, "curve")->child;
    struct text_table *table =
        text_table_create(page->arena, arena_text_n(page->arena, "rrrrr", (size_t)count + 1));
    text_table_cell(table, "%s", page->unit);
    for (int i = 0; i < count; i++, policy = policy->next)
        text_table_cell(table, "%.20s  ", json_text(policy, "label"));
    while (put_row(table, points, count, unit_named(json_text(about, "unit")), target))
        continue;
    text_append(page->arena, &page->out, "\n");
    TEXT_SAY(page, "", "%s at each size tried:", json_text(about, "figure"));
    text_table_print(table, 2, &page->out);
    return policy;
}

static void show_notes(struct page *page)
{
    double replicas = json_number(page->sizes, "replicas");
    text_append(page->arena, &page->out, "\nNotes:\n");
    TEXT_SAY(
        page, "  - ",
        "x misses a target; ! leaves jobs unserved, or cannot be built. From the steady size on, "
        "every size tried passes. The baseline is the first policy at its own fewest %s. Each cost "
        "is of the difference before it.",
        page->unit);
    if (replicas > 0)
        TEXT_SAY(page, "  - ", "A figure is the mean of %.0f replicas, where they give one.",
                 replicas);
    else
        TEXT_SAY(page, "  - ", "Each figure is of one replay, and partly chance: see --replicas.");
    if (isnan(figure_number(page->sizes, "installed.yearly_cost")))
        TEXT_SAY(page, "  - ",
                 "The GPUs have no price: give --price, or price_per_hour for the model.");
    const cJSON *note;
    cJSON_ArrayForEach (note, json_get(page->sizes, "assumptions"))
        TEXT_SAY(page, "  - ", "%s", note->valuestring);
}

const char *size_text(struct arena *arena, const cJSON *sizes)
{
    struct page page = {arena, sizes, json_get(sizes, "policies"), json_text(sizes, "unit")};
    TEXT_SAY(&page, "",
             "Target: %s, for %s %sjobs. Installed: %s GPUs, with %s %s in the group %.100s.",
             targets_text(arena, preamble_read(arena, sizes)),
             number_grouped(figure_number(sizes, "trace.replayed_jobs"), 0).text,
             cJSON_IsTrue(figure_at(sizes, "trace.synthetic")) ? "synthetic " : "",
             number_grouped(figure_number(sizes, "installed.gpus"), 0).text,
             number_grouped(figure_number(sizes, "installed.size"), 0).text, page.unit,
             json_text(sizes, "group"));
    const char *caution = validation_caution(arena, json_get(sizes, "validation"));
    if (caution)
        text_paragraph(arena, &page.out, "", caution);
    text_append(arena, &page.out, "\n");
    show_sizes(&page);
    const cJSON *item;
    cJSON_ArrayForEach (item, page.policies)
        explain_policy(&page, item);
    int target = 0;
    cJSON_ArrayForEach (item, json_get(sizes, "targets")) {
        for (const cJSON *policy = page.policies->child; policy;)
            policy = show_curves(&page, policy, item, target);
        target++;
    }
    show_notes(&page);
    return page.out.items;
}
