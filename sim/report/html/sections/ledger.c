#include "report/html/sections/sections.h"
#include "report/html/widgets/bars.h"
#include "report/html/widgets/sums.h"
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
    struct sum *sums = NEW_ARRAY(report->arena, struct sum, report->policies.count);
    EACH_SHOWN (report, policy) {
        html_table_heading(report->page, policy->colour, policy->label);
        sums[policy - report->policies.items] =
            sum_begin(UNIT_GPU_HOURS, report->ranking.baseline->installed_gpu_hours);
    }
    for (int row = 0; row < LEDGER_ROWS; row++) {
        if (!any_has_row(report, row))
            continue;
        html_table_row(report->page, LEDGER_NAMES[row], CAUSES[row].name);
        EACH_SHOWN (report, policy)
            html_sum_figure(report->page, &sums[policy - report->policies.items],
                            policy->totals->ledger[row], false);
    }
    html_sums_total(report->page, "All installed", sums, report->policies.count);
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
        html_missing(
            page,
            "To see money, give --price, or a price_per_hour for each model in the cluster file.");
    html_tab_end(page);
    html_tab_begin(page, "Table", false);
    put_matrix(report);
    html_tab_end(page);
    html_tabs_end(page);
}

static void put_remedies(const struct report *report)
{
    const struct shown_policy *baseline = report->policies.items;
    const double *money = money_of(report, baseline);
    double installed = baseline->result->installed_gpu_hours;
    struct sum sums[4] = {sum_begin(UNIT_GPU_HOURS, installed), sum_begin(UNIT_SHARE, 1)};
    if (money)
        sums[2] = sum_begin(UNIT_MONEY, baseline->record->bill->installed);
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
        html_sum_figure(report->page, &sums[0], hours, false);
        html_sum_figure(report->page, &sums[1], hours / installed, false);
        if (money)
            html_sum_figure(report->page, &sums[2], money[row], false);
        html_put(report->page, "<td class=\"text prose\">%s %s", CAUSES[row].meaning,
                 hours > 0 ? remedies_of_row(report->arena, report->results, row) : "");
    }
    html_sums_total(report->page, "All installed", sums, money ? 4 : 3);
    html_table_end(report->page);
    reasons_put_how_to_try(report);
    if (money)
        html_put(report->page,
                 "<p class=\"note\">Every hour has the price of its model in the cluster file. "
                 "Serving headroom and time that was not measured cost as much as any other, but "
                 "never count as idle. A cost is not a saving: <code>fleetsim size</code> says "
                 "what a change would spare.</p>\n");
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
    html_put(report->page, "<p class=\"note\">");
    reconcile_put_basis(report);
    html_put(report->page,
             " A job that timed out or was cancelled may still have done useful work.</p>\n");
}

void section_ledger(const struct report *report)
{
    html_section(report->page, "ledger",
                 arena_format(report->arena, "Where every %s-hour went", report->unit), "Hours");
    if (report->ranking.baseline->installed_gpu_hours > 0) {
        html_put(report->page,
                 "<p class=\"note\">The hours within the window, in the replay of the trace as it "
                 "is.%s</p>\n",
                 report_has_replicas(report) ? " The shares beside the policies are means over the "
                                               "replicas, and may differ a little."
                                             : "");
        put_views(report);
        put_remedies(report);
    } else {
        html_missing(report->page,
                     "The window holds no GPU time. Supply jobs and nodes with GPUs.");
    }
}
