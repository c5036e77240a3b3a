#include "report/format.h"
#include "report/text/capacity.h"
#include "report/text/table.h"

#include <math.h>

enum { POLICIES_ABREAST = 4 };

struct page {
    struct arena *arena;
    struct text_view *view;
    const struct sizes *sizes;
    text_buffer out;
};

static void put_difference(const struct page *page, struct text_table *table,
                           const struct size_point *own, const struct size_point *other)
{
    text_table_cell(table, "%s", signed_count(page->arena, own->gpus - other->gpus));
    text_table_cell(table, "%s", signed_count(page->arena, own->yearly_cost - other->yearly_cost));
}

static void show_sizes(struct page *page)
{
    const struct sizes *sizes = page->sizes;
    struct text_table *table = text_table_create(page->arena, "Lrrrrrrr");
    text_table_cell(table, "policy");
    text_table_cell(table, "fewest %ss", sizes->unit);
    const char *currency = sizes->today->about->currency;
    const char *cost = arena_format(page->arena, "%s a year", currency ? currency : "cost");
    text_table_headings(
        table,
        arena_format(page->arena, "steady from|GPUs|vs installed|%s|vs baseline|%s", cost, cost));
    EACH_SIZED (sizes, policy) {
        text_table_cell(table, "%s", policy->label);
        text_table_number(table, policy->fewest.size, 0);
        text_table_number(table, policy->steady.size, 0);
        text_table_number(table, policy->fewest.gpus, 0);
        put_difference(page, table, &policy->fewest, &sizes->installed);
        put_difference(page, table, &policy->fewest, &sizes->policies.items->fewest);
    }
    text_table_print(table, 0, &page->out);
}

/* As "138 to 140, 143". */
static const char *ranges_of(struct arena *arena, const node_set *numbers)
{
    text_list ranges = {0};
    const int *end = numbers->items + numbers->count;
    for (const int *first = numbers->items, *last; first < end; first = last + 1) {
        for (last = first; last + 1 < end && last[1] == *last + 1;)
            last++;
        PUSH(arena, ranges,
             last == first ? arena_format(arena, "%d", *first)
                           : arena_format(arena, "%d to %d", *first, *last));
    }
    return text_join(arena, &ranges, ", ");
}

static void explain_policy(struct page *page, const struct sized_policy *policy)
{
    if (policy->why_none)
        TEXT_SAY(page, "", "No size meets the target under %s: %s.", policy->label,
                 policy->why_none);
    else if (policy->misses_again.count)
        TEXT_SAY(page, "", "Under %s, %s %ss miss the target again.", policy->label,
                 ranges_of(page->arena, &policy->misses_again), page->sizes->unit);
}

/* The curves of some policies side by side, with how many points of each are in the table. */
struct columns {
    const struct sized_policy *policies;
    size_t count, shown[POLICIES_ABREAST];
};

static const struct trial *next_trial(const struct columns *columns, size_t i)
{
    const struct sized_policy *policy = &columns->policies[i];
    return columns->shown[i] < policy->curve.count ? policy->curve.items[columns->shown[i]].trial
                                                   : NULL;
}

/* Takes the smallest size off the curves, as a row. False once they are all used up. */
static bool put_row(struct text_table *table, struct columns *columns, enum unit unit,
                    size_t target)
{
    double size = INFINITY;
    for (size_t i = 0; i < columns->count; i++)
        if (next_trial(columns, i))
            size = fmin(size, next_trial(columns, i)->at);
    if (isinf(size))
        return false;
    text_table_number(table, size, 0);
    for (size_t i = 0; i < columns->count; i++) {
        const struct trial *trial = next_trial(columns, i);
        if (!trial || trial->at != size) {
            text_table_cell(table, "%s", "");
            continue;
        }
        text_table_cell(table, "%s %s", measure_format(unit, trial->values[target]).text,
                        trial->met     ? " "
                        : trial->fault ? "!"
                                       : "x");
        columns->shown[i]++;
    }
    return true;
}

static void show_curves(struct page *page, size_t first_policy, size_t target)
{
    const struct sizes *sizes = page->sizes;
    const char *figure = sizes->targets.items[target].pattern;
    size_t left = sizes->policies.count - first_policy;
    struct columns columns = {&sizes->policies.items[first_policy],
                              left < POLICIES_ABREAST ? left : POLICIES_ABREAST};
    struct text_table *table =
        text_table_create(page->arena, arena_text_n(page->arena, "rrrrr", columns.count + 1));
    text_table_cell(table, "%ss", sizes->unit);
    for (size_t i = 0; i < columns.count; i++)
        text_table_cell(table, "%.20s  ", columns.policies[i].label);
    while (put_row(table, &columns, figure_find(&sizes->today->modules, figure)->unit, target))
        continue;
    text_append(page->arena, &page->out, "\n");
    TEXT_SAY(page, "", "%s at each size tried:", figure);
    text_table_print(table, 2, &page->out);
}

static void add_notes(struct page *page)
{
    struct text_view *view = page->view;
    const struct sizes *sizes = page->sizes;
    const struct preamble *about = sizes->today->about;
    TEXT_NOTE(view,
              "From the steady size on, every size tried passes. The baseline is the first policy "
              "at its own fewest %ss. Each cost is of the difference before it.",
              sizes->unit);
    if (view->details)
        TEXT_NOTE(view, "x misses a target; ! leaves jobs unserved, or cannot be built.");
    if (about->replicas == 0)
        TEXT_NOTE(view, "Each figure is of one replay, and partly chance: see --replicas.");
    else if (view->details)
        TEXT_NOTE(view, "A figure is the mean of %.0f replicas, where they give one.",
                  about->replicas);
    if (isnan(sizes->installed.yearly_cost))
        TEXT_NOTE(view, "The GPUs have no price: give --price, or price_per_hour for the model.");
    if (about->baseline_guessed)
        TEXT_NOTE(view, "The baseline is a guess, since the site's own policy was not given.");
    EACH_POLICY (sizes->today, policy)
        text_view_note_oracle(view, policy);
    text_view_note_origin(view, about);
    text_view_note_dropped(view, about);
    text_view_note_not_modelled(view, about);
}

/* As "“lend” meets the target with 12 nodes, 4 fewer than are installed". */
static const char *need_of(const struct page *page, const struct sized_policy *policy)
{
    double more = policy->fewest.size - page->sizes->installed.size;
    return arena_format(
        page->arena, "“%s” meets the target with %s, %s are installed%s", policy->label,
        quantity_of(page->arena, UNIT_COUNT, policy->fewest.size, page->sizes->unit),
        more == 0 ? "as many as"
                  : arena_format(page->arena, "%s %s than", number_grouped(fabs(more), 0).text,
                                 more > 0 ? "more" : "fewer"),
        policy->steady.size > policy->fewest.size
            ? arena_format(page->arena, ", but steadily only from %s",
                           number_grouped(policy->steady.size, 0).text)
            : "");
}

static void state_answer(struct page *page)
{
    const struct sized_policy *baseline = page->sizes->policies.items;
    const struct sized_policy *best = NULL;
    EACH_SIZED (page->sizes, policy)
        if (!policy->why_none && (!best || policy->fewest.size < best->fewest.size) &&
            (policy == baseline || !policy_labelled(page->sizes->today, policy->label)->is_oracle))
            best = policy;
    if (baseline->why_none)
        TEXT_SAY(page, "", "Policy “%s” misses the target at every size tried.", baseline->label);
    else
        TEXT_SAY(page, "", "Policy %s.", need_of(page, baseline));
    if (best && best != baseline)
        TEXT_SAY(page, "", "Policy %s.", need_of(page, best));
}

const char *size_text(struct text_view *view, const struct sizes *sizes)
{
    struct arena *arena = view->arena;
    struct page page = {arena, view, sizes};
    const struct preamble *about = sizes->today->about;
    text_list targets = {0};
    for (size_t i = 0; i < sizes->targets.count; i++)
        PUSH(arena, targets, sizes->targets.items[i].text);
    state_answer(&page);
    if (about->validation.caution)
        text_paragraph(arena, &page.out, "", about->validation.caution);
    text_append(arena, &page.out, "\n");
    TEXT_SAY(&page, "", "Target: %s, for %s. Installed: %s%s, with %s in the group %.100s.",
             text_join(arena, &targets, " and "),
             quantity_of(arena, UNIT_COUNT, about->trace.replayed_jobs,
                         about->trace.synthetic ? "synthetic job" : "job"),
             quantity_of(arena, UNIT_COUNT, sizes->installed.gpus, "GPU"),
             about->cluster.inferred ? " (inferred)" : "",
             quantity_of(arena, UNIT_COUNT, sizes->installed.size, sizes->unit), sizes->group);
    text_append(arena, &page.out, "\n");
    show_sizes(&page);
    EACH_SIZED (sizes, policy)
        explain_policy(&page, policy);
    if (text_view_shows(view, "the figures at each size tried"))
        for (size_t target = 0; target < sizes->targets.count; target++)
            for (size_t first = 0; first < sizes->policies.count; first += POLICIES_ABREAST)
                show_curves(&page, first, target);
    add_notes(&page);
    return text_view_end(view, &sizes->assumptions, &page.out);
}
