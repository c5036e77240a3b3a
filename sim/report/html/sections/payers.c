/* Every cost of each policy, by team and by user. */
#include "report/html/sections/sections.h"

#include <string.h>

enum { MOST_TEAMS = 40, MOST_USERS = 15 };

static const struct {
    const char *heading;
    enum unit unit;
} COLUMNS[BURDENS] = {
    [BURDEN_UNSERVED_JOBS] = {"Unserved jobs", UNIT_COUNT},
    [BURDEN_UNSERVED_HOURS] = {"Unserved hours", UNIT_GPU_HOURS},
    [BURDEN_EVICTIONS] = {"Evictions", UNIT_COUNT},
    [BURDEN_LOST_HOURS] = {"Lost hours", UNIT_GPU_HOURS},
    [BURDEN_EXPIRIES] = {"Runs cut short", UNIT_COUNT},
    [BURDEN_INTERRUPTIONS] = {"Interruptions", UNIT_COUNT},
    [BURDEN_SLOWED_JOBS] = {"Slowed jobs", UNIT_COUNT},
    [BURDEN_MEAN_WAIT] = {"Mean wait", UNIT_DURATION},
    [BURDEN_P95_WAIT] = {"p95 wait", UNIT_DURATION},
    [BURDEN_LONGEST_WAIT] = {"Longest wait", UNIT_DURATION},
};

/* The columns are the burdens, and then the modules' figures. */
static double rise_in(const struct report *report, const struct payer *payer, size_t column)
{
    if (column < BURDENS)
        return payer->rises[column].by;
    for (size_t i = 0; i < payer->modules.count; i++)
        if (!strcmp(payer->modules.items[i].path,
                    report->results->modules.items[column - BURDENS].path))
            return payer->modules.items[i].rise.by;
    return 0;
}

static void put_payer(const struct report *report, const struct payer *payer,
                      const struct payer *const *worst)
{
    html_table_row(report->page, NULL, group_name(payer->name));
    html_table_figure(report->page, UNIT_COUNT, payer->jobs);
    for (size_t column = 0; column < BURDENS + report->results->modules.count; column++) {
        if (!worst[column])
            continue;
        enum unit unit = column < BURDENS ? COLUMNS[column].unit
                                          : report->results->modules.items[column - BURDENS].unit;
        double rise = rise_in(report, payer, column);
        html_table_value(report->page, rise > 0 ? "" : "faint", unit, rise,
                         rise > 0 ? quantity_change(unit, rise).text : "–");
    }
}

static void put_table(const struct report *report, const payer_list *payers, enum dimension by)
{
    const figure_list *modules = &report->results->modules;
    size_t columns = BURDENS + modules->count;
    const struct payer **worst = NEW_ARRAY(report->arena, const struct payer *, columns);
    if (!payers->count)
        return;
    html_table_begin(report->page, by == BY_TEAM ? "who_pays" : "who_pays_by_user",
                     by == BY_TEAM ? "<Team|Its jobs" : "<User|Their jobs");
    for (size_t column = 0; column < columns; column++) {
        for (size_t i = 0; i < payers->count; i++)
            if (rise_in(report, &payers->items[i], column) >
                (worst[column] ? rise_in(report, worst[column], column) : 0))
                worst[column] = &payers->items[i];
        const struct figure_row *figure =
            column < BURDENS ? NULL : &modules->items[column - BURDENS];
        if (worst[column])
            html_table_heading(report->page, NULL,
                               !figure         ? COLUMNS[column].heading
                               : figure->label ? figure->label
                                               : figure->path);
    }
    size_t left_out = 0;
    for (size_t i = 0; i < payers->count; i++) {
        bool is_shown = i < (by == BY_TEAM ? MOST_TEAMS : MOST_USERS);
        for (size_t column = 0; column < columns; column++)
            is_shown |= worst[column] == &payers->items[i];
        if (is_shown)
            put_payer(report, &payers->items[i], worst);
        left_out += !is_shown;
    }
    html_table_end(report->page);
    if (left_out)
        html_put(report->page, "<p class=\"note\">results.json has %s too.</p>\n",
                 quantity_of(report->arena, UNIT_COUNT, (double)left_out,
                             by == BY_TEAM ? "more team" : "more user"));
}

static bool has_names(const payer_list *payers)
{
    return payers->count > 1 || (payers->count && *payers->items->name);
}

void section_payers(const struct report *report)
{
    const policy_list *leaders = &report->ranking.leaders;
    policy_list costly = {0};
    size_t first = 0;
    EACH_POLICY (report->results, policy) {
        if (!has_names(&policy->payers.teams) && !has_names(&policy->payers.users))
            continue;
        first = leaders->count && policy == leaders->items[0] ? costly.count : first;
        PUSH(report->arena, costly, policy);
    }
    if (!costly.count)
        return;
    html_put(
        report->page,
        "<h3 id=\"payers\">Who pays, by team and by user</h3><p class=\"note\">Each figure is what "
        "the policy adds to the baseline's. %s</p>\n",
        report_has_replicas(report)
            ? "A rise that chance could explain is left out."
            : "One replay cannot show who waits longer, or which rises are chance.");
    html_tabs_begin(report->page);
    for (size_t i = 0; i < costly.count; i++) {
        const struct payers *payers = &costly.items[i]->payers;
        html_tab_begin(report->page, costly.items[i]->label, i == first);
        if (has_names(&payers->teams))
            put_table(report, &payers->teams, BY_TEAM);
        if (has_names(&payers->users))
            put_table(report, &payers->users, BY_USER);
        html_tab_end(report->page);
    }
    html_tabs_end(report->page);
}
