#include "report/text/validate.h"

#include "report/format.h"
#include "report/summary/ranking.h"
#include "report/text/table.h"
#include "report/text/wait_split.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_GROUPS_SHOWN = 10, PERIODS_SHOWN = 12 };

struct page {
    struct arena *arena;
    struct text_view *view;
    const struct validation *validation;
    text_buffer out;
};

static const struct {
    const char *brief, *advice;
} VERDICTS[TRUSTS] = {
    [TRUST_TRUSTED] = {"trusted",
                       "This model reproduces the recorded waits, overall and by group."},
    [TRUST_ROUGH] = {"only rough", "This model is near the recorded waits. Trust the direction of "
                                   "a large change, not its size."},
    [TRUST_UNTESTED] =
        {"untested",
         "The trace records too little waiting to test this model. That is no evidence for it."},
    [TRUST_UNTRUSTED] = {"not trusted", "This model does not reproduce the recorded waits. Mend it "
                                        "before you act on a comparison."},
};

static void print_table(struct page *page, const struct text_table *table)
{
    text_append(page->arena, &page->out, "\n");
    text_table_print(table, 0, &page->out);
}

const char *validate_error_text(struct arena *arena, double error)
{
    return isnan(error) ? "-" : arena_format(arena, "%+.0f%%", round(100 * error) + 0.0);
}

static void put_group(const struct page *page, struct text_table *table, const char *name,
                      const struct sides *group)
{
    text_table_cell(table, "%s", name);
    text_table_number(table, group->recorded.jobs, 0);
    text_table_duration(table, group->recorded.figures[HEADLINE_WAIT_MEAN]);
    text_table_duration(table, group->simulated.figures[HEADLINE_WAIT_MEAN]);
    text_table_cell(table, "%s", validate_error_text(page->arena, group->error));
    text_table_duration(table, group->recorded.figures[HEADLINE_WAIT_P95]);
    text_table_duration(table, group->simulated.figures[HEADLINE_WAIT_P95]);
}

static int most_jobs_first(const void *left, const void *right)
{
    const struct sides *a = left;
    const struct sides *b = right;
    double more = b->recorded.jobs - a->recorded.jobs;
    return more > 0 ? 1 : more < 0 ? -1 : strcmp(a->name, b->name);
}

/* Gives how many it leaves out. Sizes keep their own order. */
static size_t put_groups(const struct page *page, struct text_table *table, enum dimension by)
{
    const sides_list *all = &page->validation->groups[by];
    if (all->count < 2)
        return 0;
    struct sides *groups = arena_copy(page->arena, all->items, all->count, sizeof *groups);
    size_t shown = all->count;
    if (by != BY_SIZE) {
        qsort(groups, all->count, sizeof *groups, most_jobs_first);
        shown = shown < MOST_GROUPS_SHOWN ? shown : MOST_GROUPS_SHOWN;
    }
    for (const struct sides *group = groups; group < groups + shown; group++)
        put_group(page, table,
                  arena_format(page->arena, "%s %s", DIMENSION_NAMES[by] + strlen("by_"),
                               *group->name ? group->name : "(none)"),
                  group);
    return all->count - shown;
}

static void show_waits(struct page *page)
{
    struct text_table *table = text_table_create(page->arena, "lrrrrrr");
    text_table_headings(table, "waits|jobs|recorded mean|simulated|error|recorded p95|simulated");
    put_group(page, table, "all", &page->validation->brief.all);
    size_t left_out = 0;
    for (size_t i = 0; i < JUDGED_COUNT; i++)
        left_out += put_groups(page, table, JUDGED[i]);
    print_table(page, table);
    if (left_out)
        TEXT_SAY(page, "", "--json has the %s too.",
                 quantity_of(page->arena, UNIT_COUNT, (double)left_out, "smaller group"));
}

enum { STEPS_JOINED = OCCUPANCY_STEPS / PERIODS_SHOWN };

static double mean_from(const double *steps)
{
    double sum = 0;
    for (int i = 0; i < STEPS_JOINED; i++)
        sum += steps[i];
    return sum / STEPS_JOINED;
}

static void show_time(struct page *page)
{
    const struct occupancy *recorded = &page->validation->recorded;
    const struct occupancy *simulated = &page->validation->simulated;
    double gpus = page->validation->results->about->cluster.gpus;
    struct text_table *table = text_table_create(page->arena, "lrrrr");
    text_table_headings(table, "from|recorded allocation|simulated|recorded queue|simulated");
    for (int step = 0; step < OCCUPANCY_STEPS; step += STEPS_JOINED) {
        fsim_time since = occupancy_step(recorded, step).from - recorded->window.from;
        text_table_cell(table, "+%s", duration_rounded(time_in_seconds(since)).text);
        text_table_share(table, gpus > 0 ? mean_from(&recorded->gpus[step]) / gpus : (double)NAN);
        text_table_share(table, gpus > 0 ? mean_from(&simulated->gpus[step]) / gpus : (double)NAN);
        text_table_number(table, mean_from(&recorded->waiting_jobs[step]), 1);
        text_table_number(table, mean_from(&simulated->waiting_jobs[step]), 1);
    }
    print_table(page, table);
}

static void show_split(struct page *page)
{
    if (page->validation->split.all.total == 0 ||
        !text_view_shows(page->view, "what was free while jobs waited"))
        return;
    text_append(page->arena, &page->out, "\n");
    wait_split_print(page->arena, &page->validation->split, MOST_GROUPS_SHOWN, 0, &page->out);
}

static void show_causes(struct page *page)
{
    const struct validation *validation = page->validation;
    if (validation->causes.count)
        text_append(page->arena, &page->out, "\nWhat the record shows:\n");
    for (size_t i = 0; i < validation->causes.count; i++)
        TEXT_SAY(page, "  - ", "%s", validation->causes.items[i]);
}

const char *validate_text(struct text_view *view, const struct validation *validation)
{
    struct arena *arena = view->arena;
    enum trust verdict = validation->brief.verdict;
    const struct preamble *about = validation->results->about;
    const struct policy_result *policy = validation->results->policies.items;
    const struct estimate *wait = &policy->replicas[HEADLINE_WAIT_MEAN];
    struct page page = {arena, view, validation};
    TEXT_SAY(&page, "", "Verdict: %s. %s", VERDICTS[verdict].brief, VERDICTS[verdict].advice);
    text_append(arena, &page.out, "\n");
    TEXT_SAY(&page, "", "%s on %s%s, under %s.",
             quantity_of(arena, UNIT_COUNT, validation->brief.jobs, "job"),
             quantity_of(arena, UNIT_COUNT, about->cluster.gpus, about->unit),
             about->cluster.inferred ? " (inferred)" : "", policy->label);
    if (about->baseline_guessed)
        TEXT_SAY(&page, "", "No stack was given, so this is %s: %s",
                 about->baseline_fitted ? "the usual one that fits these waits best" : "a guess",
                 ranking_foldable(arena, policy->brief_stack));
    if (policy->has_replicas && !isnan(wait->high))
        TEXT_SAY(
            &page, "",
            "Simulated waits are means of %.0f replicas; the mean's 95%% interval is %s to %s.",
            about->replicas, duration_rounded(fmax(wait->low, 0)).text,
            duration_rounded(wait->high).text);
    show_waits(&page);
    show_causes(&page);
    if (text_view_shows(view, "the queue over time"))
        show_time(&page);
    show_split(&page);
    text_view_note_origin(view, about);
    text_view_note_dropped(view, about);
    return text_view_end(view, &about->assumptions, &page.out);
}
