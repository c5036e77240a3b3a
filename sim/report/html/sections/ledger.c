#include "report/html/sections/sections.h"
#include "report/html/widgets/bars.h"
#include "report/remedies.h"

static const double *money_of(const struct report *report, const struct shown_policy *policy)
{
    if (!policy->record->bill)
        return NULL;
    double *money = NEW_ARRAY(report->arena, double, LEDGER_ROWS);
    bill_ledger(policy->record->bill, policy->totals->ledger, money);
    return money;
}

static bool any_has_row(const struct report *report, int row)
{
    EACH_SHOWN (report, policy)
        if (policy->totals->ledger[row] > 1e-9)
            return true;
    return false;
}

static void put_bars(const struct report *report, bool in_money)
{
    struct bar_part parts[LEDGER_ROWS];
    for (int row = 0; row < LEDGER_ROWS; row++)
        parts[row] = (struct bar_part){CAUSES[row].name, LEDGER_NAMES[row]};
    struct bars bars = {
        in_money
            ? money_heading(report->arena,
                            "What the installed time cost, at the cluster file's prices",
                            report->about->currency)
            : arena_format(report->arena, "Installed %s, by what became of them", report->hours),
        UNIT_AMOUNT, in_money ? report->about->currency : report->hours, parts, LEDGER_ROWS};
    EACH_SHOWN (report, policy) {
        const double *values = in_money ? money_of(report, policy) : policy->totals->ledger;
        if (values)
            PUSH(report->arena, bars.rows, (struct bar){policy->label, policy->colour, values});
    }
    html_bars(report->page, &bars);
}

static void put_matrix(const struct report *report)
{
    html_table_begin(report->page, "ledger",
                     arena_format(report->arena, "<Cause, in %s", report->hours));
    EACH_SHOWN (report, policy)
        html_table_heading(report->page, policy->colour, policy->label);
    for (int row = 0; row < LEDGER_ROWS; row++) {
        if (!any_has_row(report, row))
            continue;
        html_table_row(report->page, LEDGER_NAMES[row], CAUSES[row].name);
        EACH_SHOWN (report, policy)
            html_table_figure(report->page, UNIT_AMOUNT, policy->totals->ledger[row]);
    }
    html_table_end(report->page);
}

static void put_views(const struct report *report)
{
    struct html *page = report->page;
    html_tabs_begin(page);
    html_tab_begin(page, "Hours", true);
    put_bars(report, false);
    html_tab_end(page);
    html_tab_begin(page, "Money", false);
    if (report->policies.items->record->bill)
        put_bars(report, true);
    else
        html_missing(page, "Give every model a price_per_hour in the cluster file to see money.");
    html_tab_end(page);
    html_tab_begin(page, "Table", false);
    put_matrix(report);
    html_tab_end(page);
    html_tabs_end(page);
}

static void put_cost(const struct report *report, const double *money, int row)
{
    if (row == LEDGER_IDLE_SERVING || row == LEDGER_UNMEASURED)
        html_table_cell(report->page, "faint", NAN,
                        row == LEDGER_UNMEASURED ? "not priced" : "not waste");
    else
        html_table_figure(report->page, UNIT_AMOUNT, money[row]);
}

static void put_remedies(const struct report *report)
{
    const struct shown_policy *baseline = report->policies.items;
    const double *money = money_of(report, baseline);
    html_put(report->page, "<h3>Each cause under “%s”, and what was tried</h3>", baseline->label);
    html_table_begin(
        report->page, "remedies",
        arena_format(report->arena, "<Cause|%s|Share%s|<What it is, and what the replays show",
                     report->hours,
                     money ? money_heading(report->arena, "|Cost", report->about->currency) : ""));
    for (int row = 0; row < LEDGER_ROWS; row++) {
        double hours = baseline->totals->ledger[row];
        if (!any_has_row(report, row))
            continue;
        html_table_row(report->page, LEDGER_NAMES[row], CAUSES[row].name);
        html_table_figure(report->page, UNIT_AMOUNT, hours);
        html_table_figure(report->page, UNIT_SHARE, hours / baseline->result->installed_gpu_hours);
        if (money)
            put_cost(report, money, row);
        html_put(report->page, "<td class=\"text prose\">%s %s", CAUSES[row].meaning,
                 hours > 0 ? remedies_of_row(report->arena, report->results, row) : "");
    }
    html_table_end(report->page);
    reasons_put_how_to_try(report);
    if (money)
        html_put(
            report->page,
            "<p class=\"note\">Costs are in the currency of the cluster file's prices. They say "
            "what the time cost, and not what a change would save: for that, see "
            "<code>fleetsim size</code>.</p>\n");
}

void section_outcomes(const struct report *report)
{
    const use_results *outcomes = &report->use->groups[BY_OUTCOME];
    const char *title =
        arena_format(report->arena, "Recorded %s, by how the job ended", report->hours);
    if (!report->use->states_outcomes) {
        html_put(report->page, "<h3>%s</h3>", title);
        html_missing(report->page, "The trace does not say how its jobs ended. A state column "
                                   "shows what failed, timed-out and cancelled jobs took.");
        return;
    }
    struct bars bars = {title, UNIT_AMOUNT, report->hours, &(struct bar_part){"held", "plain"}, 1};
    for (size_t i = 0; i < outcomes->count; i++) {
        const struct use_result *outcome = &outcomes->items[i];
        const double *hours = &outcome->figures[USE_GPU_HOURS];
        PUSH(report->arena, bars.rows,
             (struct bar){
                 outcome->name, NULL, hours,
                 arena_format(report->arena, "%s (%s)", quantity_text(UNIT_AMOUNT, *hours).text,
                              quantity_text(UNIT_SHARE, outcome->figures[USE_SHARE]).text)});
    }
    html_bars(report->page, &bars);
    html_put(report->page, "<p class=\"note\">As recorded, with no replay. A job that timed out or "
                           "was cancelled may still have done useful work.</p>\n");
}

void section_ledger(const struct report *report)
{
    html_section(report->page, "ledger",
                 arena_format(report->arena, "Where every %s-hour went", report->unit), "Hours");
    if (report->ranking.baseline->installed_gpu_hours > 0) {
        put_views(report);
        put_remedies(report);
    } else {
        html_missing(report->page,
                     "The window holds no GPU time. Supply jobs and nodes with GPUs.");
    }
}
