/* From the hours of the jobs as recorded to those of the ledger, which stops with the window. */
#include "report/html/sections/sections.h"
#include "report/html/widgets/sums.h"

struct step {
    const char *name;
    double hours;
};

static bool window_picks_jobs(const struct report *report)
{
    return report->comparison->study->window_kind == WINDOW_STATED;
}

static const char *recorded_jobs(const struct report *report)
{
    const char *jobs =
        quantity_of(report->arena, UNIT_COUNT, report->use->overall.figures[USE_JOBS], "job");
    const struct study *study = report->comparison ? report->comparison->study : NULL;
    return arena_format(report->arena, "The %s%s, %s, each from its start to its end", jobs,
                        study && window_picks_jobs(report) ? " submitted in the window" : "",
                        study && study->trace != study->recorded
                            ? "drawn from the record for this load"
                            : "as recorded");
}

static void put_steps(const struct report *report, double recorded, double held)
{
    const struct shown_policy *baseline = report->policies.items;
    const struct overhang *overhang = &baseline->record->overhang;
    struct hours_around counted = overhang->own;
    double earlier = overhang->others.within;
    if (!window_picks_jobs(report)) {
        counted.before += overhang->others.before;
        counted.within += earlier;
        counted.after += overhang->others.after;
        earlier = 0;
    }
    const struct step steps[] = {
        {recorded_jobs(report), recorded},
        {"What the replay adds or takes away: restarts, other speeds or sizes, work not served",
         counted.before + counted.within + counted.after - recorded},
        {"Less what they run before the window opens", -counted.before},
        {"Less what they run after the window closes", -counted.after},
        {"Plus what earlier jobs run within the window", earlier},
        {"Plus jobs that never started at the site, but do in the replay",
         overhang->left_waiting.within},
    };
    struct sum sum = sum_begin(UNIT_GPU_HOURS, fmax(recorded, held));
    html_table_begin(report->page, "reconciliation",
                     arena_format(report->arena, "<Step|%s", report->hours));
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        if (i && fabs(steps[i].hours) < sum.step / 2) {
            sum.total += steps[i].hours;
            continue;
        }
        html_table_row(report->page, NULL, steps[i].name);
        html_sum_figure(report->page, &sum, steps[i].hours, false);
    }
    html_sums_total(
        report->page,
        arena_format(report->arena, "Held within the window under “%s”", baseline->label), &sum, 1);
    html_table_end(report->page);
}

static bool totals_differ(const struct report *report)
{
    return report->policies.count &&
           fabs(report->use->overall.figures[USE_GPU_HOURS] -
                ledger_allocated(report->policies.items->totals->ledger)) >= 0.005;
}

void reconcile_put_basis(const struct report *report)
{
    html_put(report->page, "%s.", recorded_jobs(report));
    if (totals_differ(report))
        html_put(
            report->page,
            " That makes %s, where the replay holds %s within the window: <a href=\"#totals\">see "
            "why</a>.",
            quantity_hours(report->arena, report->use->overall.figures[USE_GPU_HOURS],
                           report->unit),
            quantity_text(UNIT_AMOUNT, ledger_allocated(report->policies.items->totals->ledger))
                .text);
}

void section_reconciliation(const struct report *report)
{
    if (!totals_differ(report))
        return;
    html_put(report->page,
             "<h3 id=\"totals\">Why this page has two totals of %s</h3><p class=\"note\">Figures "
             "of a replay cover only the window, which is the period that is named at the top of "
             "the page. Figures of the record cover whole jobs, however long they ran.</p>",
             report->hours);
    put_steps(report, report->use->overall.figures[USE_GPU_HOURS],
              ledger_allocated(report->policies.items->totals->ledger));
}
