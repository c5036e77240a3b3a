#include "report/text/calibrate.h"

#include "report/format.h"
#include "report/summary/ranking.h"
#include "report/text/table.h"
#include "report/text/validate.h"

enum { MOST_CEILINGS_SHOWN = 10 };

struct page {
    struct arena *arena;
    struct text_view *view;
    const struct calibration *calibration;
    const struct preamble *about;
    text_buffer out;
};

static struct number_text length_of(const struct trial *trial)
{
    return duration_rounded(time_in_seconds(trial->window.to - trial->window.from));
}

static void show_model(struct page *page)
{
    const struct calibration *calibration = page->calibration;
    const struct preamble *about = page->about;
    const char *stack =
        ranking_foldable(page->arena, calibration->results->policies.items->brief_stack);
    TEXT_SAY(page, "", "%s%s, with %s.",
             quantity_of(page->arena, UNIT_COUNT, about->cluster.gpus, about->unit),
             about->cluster.inferred ? " (inferred)" : "",
             quantity_of(page->arena, UNIT_COUNT, (double)calibration->inferred_outages,
                         "inferred outage"));
    TEXT_SAY(page, "", "The first %s are for fitting, and the last %s are held out. %s: %s",
             length_of(&calibration->fitted).text, length_of(&calibration->held_out).text,
             about->baseline_fitted ? "This usual stack fits best"
             : about->baseline_guessed
                 ? "Too little waiting was recorded to fit, so this is a guess"
                 : "The cluster file's own stack stays",
             stack);
}

static void put_row(const struct page *page, struct text_table *table, const char *name,
                    const struct trial *trial, double predicted, double error)
{
    text_table_cell(table, "%s", name);
    text_table_number(table, trial->brief.all.recorded.jobs, 0);
    text_table_duration(table, trial->brief.all.recorded.figures[HEADLINE_WAIT_MEAN]);
    text_table_duration(table, predicted);
    text_table_cell(table, "%s", validate_error_text(page->arena, error));
}

static void put_trial(const struct page *page, struct text_table *table, const char *name,
                      const struct trial *trial)
{
    const struct sides *all = &trial->brief.all;
    put_row(page, table, name, trial, all->simulated.figures[HEADLINE_WAIT_MEAN], all->error);
    text_table_cell(table, "%s", TRUST_NAMES[trial->brief.verdict]);
}

static void show_trials(struct page *page)
{
    const struct calibration *calibration = page->calibration;
    struct text_table *table = text_table_create(page->arena, "lrrrrl");
    text_table_headings(table, "mean wait|jobs|recorded|predicted|error|verdict");
    put_trial(page, table, "fitted", &calibration->fitted);
    put_trial(page, table, "held out", &calibration->held_out);
    if (calibration->inferred_outages)
        put_trial(page, table, "held out, without inferred outages", &calibration->forecast);
    put_row(page, table, "held out, \"the same as before\"", &calibration->held_out,
            calibration->fitted.brief.all.recorded.figures[HEADLINE_WAIT_MEAN],
            calibration->unchanged_error);
    text_table_cell(table, "-");
    text_append(page->arena, &page->out, "\n");
    text_table_print(table, 0, &page->out);
}

static void state_answer(struct page *page)
{
    const struct calibration *calibration = page->calibration;
    double own = fabs(calibration->held_out.brief.all.error);
    double unchanged = fabs(calibration->unchanged_error);
    if (calibration->held_out.brief.verdict == TRUST_UNTESTED || isnan(own + unchanged))
        TEXT_SAY(page, "", "The held-out jobs waited too little to test the model.");
    else
        TEXT_SAY(page, "",
                 "On the held-out jobs the model does %s than guessing that waits stay the same.%s",
                 own < unchanged ? "better" : "no better",
                 calibration->inferred_outages ? " Its outages come from those jobs' record too, "
                                                 "so a forecast would do as the row without them."
                                               : "");
    text_append(page->arena, &page->out, "\n");
}

static void show_ceilings(struct page *page)
{
    const ceiling_list *ceilings = &page->calibration->ceilings;
    if (!ceilings->count)
        return;
    if (!text_view_shows(page->view, "the users who may be under a limit")) {
        TEXT_NOTE(page->view,
                  "%s waited beside free room, perhaps under a limit that the cluster file lacks.",
                  quantity_of(page->arena, UNIT_COUNT, (double)ceilings->count, "user"));
        return;
    }
    text_append(page->arena, &page->out, "\n");
    TEXT_SAY(
        page, "",
        "These users waited beside free room while they ran as much as they ever kept running. "
        "That may be a limit, or jobs that waited for each other. Ask the site, and add the real "
        "limits to the file: it has none of these.");
    struct text_table *table = text_table_create(page->arena, "lrr");
    text_table_headings(table, "user|ceiling|share of all wait");
    for (size_t i = 0; i < ceilings->count && i < MOST_CEILINGS_SHOWN; i++) {
        const struct ceiling *ceiling = &ceilings->items[i];
        text_table_cell(table, "%s", ceiling->user);
        text_table_cell(table, "%s",
                        quantity_of(page->arena, UNIT_COUNT, ceiling->level,
                                    ceiling->unit == CEILING_GPUS ? page->about->unit : "job"));
        text_table_share(table, ceiling->share);
    }
    text_append(page->arena, &page->out, "\n");
    text_table_print(table, 0, &page->out);
    if (ceilings->count > MOST_CEILINGS_SHOWN)
        TEXT_SAY(page, "", "--json has %zu more.", ceilings->count - MOST_CEILINGS_SHOWN);
}

const char *calibrate_text(struct text_view *view, const struct calibration *calibration)
{
    struct page page = {view->arena, view, calibration, calibration->results->about};
    state_answer(&page);
    show_model(&page);
    show_trials(&page);
    show_ceilings(&page);
    text_view_note_origin(view, page.about);
    text_view_note_dropped(view, page.about);
    return text_view_end(view, &page.about->assumptions, &page.out);
}
