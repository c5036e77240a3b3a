/* A view for each team: its waits, its reasons for waiting, its idle time and its idle jobs. */
#include "report/delta.h"
#include "report/format.h"
#include "report/html/sections/sections.h"
#include "report/html/widgets/finder.h"
#include "report/summary/who_pays.h"

#include <string.h>

void teams_put_link(const struct report *report, const char *name)
{
    html_finder_link(report->page, group_name(name));
}

static const struct showback *first_books(const struct report *report)
{
    return report->showbacks.items[0];
}

static const struct group_result *replayed(const struct policy_result *policy,
                                           const struct account *team)
{
    return policy_group(policy, BY_TEAM, team->name);
}

/* Its jobs as they ran; NULL if it has none. */
static const double *recorded_figures(const struct report *report, const struct account *team)
{
    const use_results *teams = &report->use->groups[BY_TEAM];
    for (size_t i = 0; i < teams->count; i++)
        if (!strcmp(teams->items[i].name, team->name))
            return teams->items[i].figures;
    return NULL;
}

/* As "1,200 GPU-hours (1.8 GPUs on average, 2,400 EUR)". */
static const char *amount_text(const struct report *report, double hours, double cost)
{
    struct arena *arena = report->arena;
    text_list details = {0};
    if (report->comparison) {
        fsim_span window = report->comparison->window;
        double mean = hours / time_in_hours(window.to - window.from);
        text_note(arena, &details, "%s on average",
                  quantity_of(arena, UNIT_AMOUNT, mean, report->unit));
    }
    if (!isnan(cost))
        text_note(arena, &details, "costing %s",
                  quantity_money(cost, report->about->currency).text);
    const char *text = quantity_hours(arena, hours, report->unit);
    return details.count && hours > 0
               ? arena_format(arena, "%s (%s)", text, text_join(arena, &details, ", "))
               : text;
}

static void put_option(const struct report *report, const struct account *team, size_t stack)
{
    struct html *page = report->page;
    const struct shown_policy *policy = &report->policies.items[stack];
    const struct showback *showback = report->showbacks.items[stack];
    const struct group_result *group = replayed(policy->result, team);
    html_table_row(page, policy->colour, policy->label);
    if (stack && policy_list_has(&report->ranking.leaders, policy->result))
        html_put(page, "<small>recommended</small>");
    groups_put_wait(report, group, true);
    html_table_figure(
        page, UNIT_DURATION,
        versus_group_figure(report->comparison, stack, BY_TEAM, team->number, HEADLINE_WAIT_P95));
    const struct account *account = &showback->accounts.items[team->number];
    html_table_figure(
        page, showback->priced ? UNIT_MONEY : UNIT_GPU_HOURS,
        showback_charge(showback, account, showback->priced ? CHARGE_COST : CHARGE_HELD));
    text_list costs = who_pays_costs_of(report->arena, report->results,
                                        &policy->result->payers.teams, team->name);
    html_put(page, "<td class=\"text prose\">%s.", policy->result->action);
    if (costs.count)
        html_put(page, " <b>For this team: %s.</b>", text_join(report->arena, &costs, "; "));
}

static void put_options(const struct report *report, const struct account *team)
{
    struct html *page = report->page;
    html_put(page, "<h4>Its waits under each option</h4>");
    html_table_begin(page, arena_format(report->arena, "options of %s", group_name(team->name)),
                     "<Option|Mean wait|p95 wait");
    html_table_heading(page, NULL,
                       first_books(report)->priced
                           ? money_heading(report->arena, "Cost", report->about->currency)
                           : arena_format(report->arena, "%s held", report->hours));
    html_put(page, "<th class=\"text\">What it does, and what else it costs this team");
    for (size_t stack = 0; stack < report->policies.count; stack++)
        put_option(report, team, stack);
    html_table_end(page);
}

static void put_reasons(const struct report *report, const struct account *team)
{
    const struct shown_policy *baseline = report->policies.items;
    double means[REASON_COUNT];
    versus_reasons(report->comparison, 0, BY_TEAM, team->number, means);
    if (!(reasons_total(means) > 0))
        return;
    html_put(report->page, "<h4>Why its own jobs wait under “%s”</h4>", baseline->label);
    reasons_put_table(report, baseline->result, means);
}

static void put_recorded_waits(const struct report *report, const double *figures)
{
    if (!figures || !(figures[USE_WAIT_JOBS] > 0))
        return;
    html_put(report->page,
             "<h4>Its waits</h4><p>Its jobs waited %s on average. Half waited %s or less, one in "
             "twenty %s or more, and the longest %s.</p>",
             quantity_text(UNIT_DURATION, figures[USE_WAIT_MEAN]).text,
             quantity_text(UNIT_DURATION, figures[USE_WAIT_P50]).text,
             quantity_text(UNIT_DURATION, figures[USE_WAIT_P95]).text,
             quantity_text(UNIT_DURATION, figures[USE_WAIT_MAX]).text);
}

static void put_idle_parts(const struct report *report, const struct account *team)
{
    static const char *const PLACES[ALLOCATED_ROWS] = {
        [LEDGER_IDLE_INTERACTIVE] = "in interactive sessions",
        [LEDGER_IDLE_UNUSED_GPUS] = "on GPUs that its jobs never touched",
        [LEDGER_IDLE_DATA_WAIT] = "waiting for data",
        [LEDGER_IDLE_OTHER] = "within running batch jobs"};
    double idle = causes_waste(team->hours);
    text_list parts = {0};
    for (int row = 0; row < ALLOCATED_ROWS; row++)
        if (PLACES[row] && team->hours[row] > 0)
            text_note(report->arena, &parts, "%s %s",
                      team->hours[row] < idle
                          ? quantity_text(UNIT_SHARE, team->hours[row] / idle).text
                          : "all of it",
                      PLACES[row]);
    html_put(report->page, "%s%s.", parts.count ? ": " : "",
             parts.count ? list_in_words(report->arena, &parts) : "");
}

static void put_idle(const struct report *report, const struct account *team)
{
    struct html *page = report->page;
    double charges[CHARGES];
    for (enum charge charge = 0; charge < CHARGES; charge++)
        charges[charge] = showback_charge(first_books(report), team, charge);
    html_put(page, "<h4>Its idle %ss</h4><p>%s %s.", report->unit,
             report->policies.count
                 ? arena_format(report->arena, "Within the window, under “%s”, it holds",
                                report->policies.items->label)
                 : "Its jobs held",
             amount_text(report, charges[CHARGE_HELD], charges[CHARGE_COST]));
    if (!(charges[CHARGE_HELD] > 0)) {
        html_put(page, "</p>");
        return;
    }
    if (isnan(charges[CHARGE_IDLE])) {
        html_put(page, " Their use was not measured, so none is known to be idle.</p>");
        return;
    }
    html_put(page, " Of those, <b>%s%s</b> stood idle",
             account_is_partly_measured(team) ? "at least " : "",
             amount_text(report, charges[CHARGE_IDLE], charges[CHARGE_IDLE_COST]));
    put_idle_parts(report, team);
    if (charges[CHARGE_HEADROOM] > 0)
        html_put(page, " Serving headroom, which is not waste, takes another %s.",
                 quantity_hours(report->arena, charges[CHARGE_HEADROOM], report->unit));
    if (account_is_partly_measured(team))
        html_put(page, " The use of %s was not measured.",
                 quantity_hours(report->arena, charges[CHARGE_UNMEASURED], report->unit));
    html_put(page, "</p>");
}

static void put_team(const void *context, const void *subject)
{
    const struct report *report = context;
    const struct account *team = subject;
    if (!team->has_jobs) {
        html_put(report->page, "<p>The cluster file names this team, but it has no jobs here.</p>");
        return;
    }
    if (report->policies.count) {
        put_options(report, team);
        put_reasons(report, team);
    } else {
        put_recorded_waits(report, recorded_figures(report, team));
    }
    put_idle(report, team);
    if (team->in_trace < 0 || !report->use->team_holders[team->in_trace].count)
        return;
    html_put(report->page, "<h4>Its jobs that held the most idle time, as recorded</h4>");
    usage_put_holders(report, &report->use->team_holders[team->in_trace], group_name(team->name));
}

static const char *glance_at(const struct report *report, const struct account *team)
{
    struct arena *arena = report->arena;
    const struct group_result *group =
        report->policies.count ? replayed(report->policies.items->result, team) : NULL;
    const double *figures = report->policies.count ? NULL : recorded_figures(report, team);
    double jobs = group ? group->jobs : figures ? figures[USE_JOBS] : 0;
    double wait = group ? group->mean_wait : figures ? figures[USE_WAIT_MEAN] : (double)NAN;
    double idle = showback_charge(first_books(report), team, CHARGE_IDLE);
    text_list parts = {0};
    PUSH(arena, parts, quantity_of(arena, UNIT_COUNT, jobs, "job"));
    if (!isnan(wait))
        text_note(arena, &parts, "mean wait %s", quantity_text(UNIT_DURATION, wait).text);
    if (idle > 0)
        text_note(arena, &parts, "%s%s idle", account_is_partly_measured(team) ? "≥ " : "",
                  quantity_hours(arena, idle, report->unit));
    return text_join(arena, &parts, " · ");
}

static void explain_reasons(const struct report *report)
{
    html_put(report->page, "<p class=\"note\">");
    for (int reason = 0; reason < REASON_COUNT; reason++)
        if (report->policies.items->result->waited[reason] > 0)
            html_put(report->page, "<b>%s</b>: %s. ", WAIT_CAUSES[reason].name,
                     WAIT_CAUSES[reason].meaning);
    html_put(report->page, "%s</p>\n", REASONS_ARE_NOT_CAUSES);
}

static void explain_views(const struct report *report)
{
    struct html *page = report->page;
    if (report->policies.count) {
        html_put(page, "<p class=\"note\">");
        groups_explain_waits(report);
        html_put(page, " One job in twenty waits longer than <b>p95</b>.</p>\n");
        explain_reasons(report);
    } else {
        html_put(page, "<p class=\"note\">Why a team waits, and what a change would do for it, "
                       "takes a replay: <code>fleetsim compare</code>.</p>\n");
    }
    if (report->use->holders.count)
        usage_explain_holders(report);
}

void section_teams(const struct report *report)
{
    const struct showback *showback = first_books(report);
    html_section(report->page, "teams", "Find your team", "Your team");
    if (!groups_has_teams(report)) {
        html_missing(report->page,
                     "The trace names no team. Supply that column, or --map team=COLUMN.");
        return;
    }
    size_t count = showback->teams.count;
    struct finder_entry *entries = NEW_ARRAY(report->arena, struct finder_entry, count);
    for (size_t i = 0; i < count; i++) {
        const struct account *team = showback->teams.items[i];
        const struct account *department = account_department(team, showback->first_depth);
        entries[i] = (struct finder_entry){
            group_name(team->name), department && department != team ? department->name : NULL,
            glance_at(report, team), team};
    }
    html_finder(report->page, entries, count, put_team, report);
    explain_views(report);
}
