/* Hours and cost by team and by department, and use against floor and share. */
#include "report/html/sections/sections.h"
#include "report/html/widgets/sums.h"
#include "report/summary/writer.h"

/* Beyond this, only the baseline's tables list the teams. */
enum { MOST_TEAMS_A_POLICY = 50 };

struct books {
    const struct report *report;
    const struct showback *showback;
    const struct shown_policy *policy; /* NULL in an inspection */
    size_t count;
    enum charge columns[CHARGES];
};

/* The rows of one table. They add up to the total. */
struct lines {
    const char *name, *heading;
    VECTOR(struct account) accounts;
    bool are_teams;
};

static bool is_money(enum charge charge)
{
    return charge >= CHARGE_COST;
}

static bool has_column(const struct showback *showback, enum charge charge)
{
    if (is_money(charge))
        return showback->priced && (charge == CHARGE_COST || showback->measured);
    return charge == CHARGE_HELD ||
           (showback->measured &&
            (charge <= CHARGE_IDLE || showback_charge(showback, &showback->total, charge) > 0));
}

static struct books books_of(const struct report *report, size_t number)
{
    const struct showback *showback = report->showbacks.items[number];
    struct books books = {report, showback,
                          report->policies.count ? &report->policies.items[number] : NULL};
    for (enum charge charge = 0; charge < CHARGES; charge++)
        if (has_column(showback, charge))
            books.columns[books.count++] = charge;
    return books;
}

static struct lines lines_of_teams(const struct books *books)
{
    struct lines lines = {"teams", "<Team", .are_teams = true};
    for (size_t i = 0; i < books->showback->teams.count; i++)
        PUSH(books->report->arena, lines.accounts, *books->showback->teams.items[i]);
    return lines;
}

/* Each department with all that stands under it. None if no parent is that deep. */
static struct lines lines_of_departments(const struct books *books, int depth)
{
    const struct showback *showback = books->showback;
    struct arena *arena = books->report->arena;
    bool is_top = depth == showback->first_depth;
    struct lines lines = {is_top ? "departments" : "subdepartments",
                          is_top ? "<Department" : "<Subdepartment"};
    struct account *sums = NEW_ARRAY(arena, struct account, showback->accounts.count);
    struct account rest = {.name = is_top ? "Teams in no department" : "All other teams",
                           .entitled = NAN};
    for (size_t i = 0; i < showback->teams.count; i++) {
        const struct account *team = showback->teams.items[i];
        const struct account *department = account_department(team, depth);
        struct account *sum = department ? &sums[department->number] : &rest;
        if (department) {
            sum->name = department->name;
            sum->entitled = department->entitled;
        } else if (!team->is_parent) {
            rest.entitled = fmax(rest.entitled, 0) + team->entitled;
        }
        sum->has_jobs = true;
        account_merge(sum, team);
    }
    for (size_t i = 0; i < showback->accounts.count; i++)
        if (sums[i].name)
            PUSH(arena, lines.accounts, sums[i]);
    if (lines.accounts.count && rest.has_jobs)
        PUSH(arena, lines.accounts, rest);
    return lines;
}

static void put_name(const struct books *books, const struct lines *lines,
                     const struct account *account)
{
    struct html *page = books->report->page;
    if (!lines->are_teams) {
        html_table_row(page, NULL, account->name);
        return;
    }
    groups_put_row(books->report, BY_TEAM, account->name);
    if (account->is_parent)
        html_put(page, "<small>its own jobs, without its teams'</small>");
}

static bool has_departments(const struct showback *showback)
{
    for (size_t i = 0; i < showback->teams.count; i++)
        if (showback->teams.items[i]->parent)
            return true;
    return false;
}

static void begin_bill(const struct books *books, const struct lines *lines, bool with_department)
{
    static const char *const HEADINGS[CHARGES] = {
        "held",         "Busy", "Idle",        "Serving headroom", "Overhead and lost work",
        "Not measured", "Cost", "Cost of idle"};
    const struct report *report = books->report;
    html_table_begin(
        report->page,
        lines->are_teams ? "showback" : arena_format(report->arena, "showback of %s", lines->name),
        arena_format(report->arena, "%s%s|%s %s", lines->heading,
                     with_department ? "|<Department" : "", report->hours, HEADINGS[CHARGE_HELD]));
    for (size_t i = 1; i < books->count; i++) {
        enum charge charge = books->columns[i];
        html_table_heading(report->page, NULL,
                           money_heading(report->arena, HEADINGS[charge],
                                         is_money(charge) ? report->about->currency : NULL));
    }
}

static double installed_of(const struct books *books, enum charge charge)
{
    return charge == CHARGE_HELD   ? books->policy->result->installed_gpu_hours
           : charge == CHARGE_COST ? books->policy->record->bill->installed
                                   : (double)NAN;
}

/* `sums` has a column for the department first, if the table does. */
static void put_installed(const struct books *books, struct sum *sums, size_t lead)
{
    struct html *page = books->report->page;
    html_table_total(page, "Held by no team");
    html_put(page, "<small>free or down</small>");
    for (size_t i = 0; i < lead + books->count; i++) {
        double installed = i < lead ? (double)NAN : installed_of(books, books->columns[i - lead]);
        if (isnan(installed)) {
            sums[i] = (struct sum){0};
            html_table_text(page, "");
        } else {
            html_sum_rest(page, &sums[i], installed);
        }
    }
    html_sums_total(page, "All installed", sums, lead + books->count);
}

static void put_bill(const struct books *books, const struct lines *lines)
{
    struct html *page = books->report->page;
    const struct showback *showback = books->showback;
    size_t lead = lines->are_teams && has_departments(showback);
    struct sum sums[CHARGES + 1] = {{0}};
    double largest[2] = {0}; /* of the hours, and of the money */
    for (size_t i = 0; i < showback->teams.count; i++) {
        largest[0] += showback_charge(showback, showback->teams.items[i], CHARGE_HELD);
        largest[1] += fmax(0, showback_charge(showback, showback->teams.items[i], CHARGE_COST));
    }
    for (size_t i = 0; i < books->count; i++) {
        bool money = is_money(books->columns[i]);
        sums[lead + i] = sum_begin(money ? UNIT_MONEY : UNIT_GPU_HOURS, largest[money]);
    }
    begin_bill(books, lines, lead);
    for (size_t row = 0; row < lines->accounts.count; row++) {
        const struct account *account = &lines->accounts.items[row];
        const struct account *department = account_department(account, showback->first_depth);
        put_name(books, lines, account);
        if (lead)
            html_table_text(page, department ? department->name : "");
        for (size_t i = 0; i < books->count; i++) {
            enum charge charge = books->columns[i];
            html_sum_figure(page, &sums[lead + i], showback_charge(showback, account, charge),
                            (charge == CHARGE_IDLE || charge == CHARGE_IDLE_COST) &&
                                account_is_partly_measured(account));
        }
    }
    html_sums_total(page, "All teams", sums, lead + books->count);
    if (books->policy)
        put_installed(books, sums, lead);
    html_table_end(page);
}

static void put_entitlement(const struct books *books, const struct lines *lines,
                            const struct account *account)
{
    struct html *page = books->report->page;
    fsim_span window = books->report->comparison->window;
    double held = ledger_allocated(account->hours);
    double mean = held / time_in_hours(window.to - window.from);
    put_name(books, lines, account);
    html_table_figure(page, UNIT_AMOUNT, mean);
    if (books->showback->has_floors) {
        html_table_figure(page, UNIT_AMOUNT, account->floor);
        html_table_figure(page, UNIT_SHARE,
                          account->floor > 0 ? mean / account->floor : (double)NAN);
    }
    html_table_figure(page, UNIT_SHARE, held / ledger_allocated(books->showback->total.hours));
    if (books->showback->has_shares)
        html_table_figure(page, UNIT_SHARE, account->is_parent ? (double)NAN : account->entitled);
}

static void put_entitlements(const struct books *books, const struct lines *lines)
{
    const struct report *report = books->report;
    html_table_begin(report->page, arena_format(report->arena, "shares of %s", lines->name),
                     arena_format(report->arena, "%s|Mean %ss held%s|Share of all use%s",
                                  lines->heading, report->unit,
                                  books->showback->has_floors ? "|Floor|Use of floor" : "",
                                  books->showback->has_shares ? "|Fair share" : ""));
    for (size_t i = 0; i < lines->accounts.count; i++)
        put_entitlement(books, lines, &lines->accounts.items[i]);
    html_table_end(report->page);
}

typedef void table_writer(const struct books *books, const struct lines *lines);

static void put_lines(const struct books *books, const struct lines *lines, table_writer *put)
{
    groups_begin_rows(books->report, lines->accounts.count);
    put(books, lines);
    groups_end_rows(books->report, lines->accounts.count);
}

/* Departments have tables of their own, so that no sort or sum mixes them with their teams. */
static void put_tables(const struct books *books, table_writer *put)
{
    const struct report *report = books->report;
    struct lines lines = lines_of_teams(books);
    if (lines.accounts.count <= MOST_TEAMS_A_POLICY ||
        books->showback == report->showbacks.items[0]) {
        put_lines(books, &lines, put);
    } else {
        struct account all = books->showback->total;
        all.name = arena_format(report->arena, "%zu teams", lines.accounts.count);
        all.entitled = 1;
        html_put(report->page, "<p class=\"note\">With so many teams, only the baseline lists "
                               "them. teams.csv has each under every policy.</p>");
        put(books, &(struct lines){"teams", "<Teams", {&all, 1}});
    }
    for (int depth = books->showback->first_depth;
         (lines = lines_of_departments(books, depth)).accounts.count; depth++)
        put_lines(books, &lines, put);
}

static void put_tabs(const struct report *report, table_writer *put)
{
    html_tabs_begin(report->page);
    for (size_t i = 0; i < report->showbacks.count; i++) {
        struct books books = books_of(report, i);
        html_tab_begin(report->page, books.policy ? books.policy->label : "As recorded", !i);
        put_tables(&books, put);
        html_tab_end(report->page);
    }
    html_tabs_end(report->page);
}

static void explain_bill(const struct report *report, const struct showback *showback)
{
    struct html *page = report->page;
    html_put(page, "<p class=\"note\">");
    if (showback->measured)
        html_put(page,
                 "The columns after “held” are its parts, in %s. Each is rounded on its own, so "
                 "they may miss it in the last digit. <b>Idle</b> is time that a job held and was "
                 "measured not to use. Time that was not measured is neither busy nor idle, so “≥” "
                 "marks a lower bound, and a dash is unknown. ",
                 report->hours);
    else
        html_put(page, "No use was measured, so none of this time is known to be idle. ");
    if (showback->priced)
        html_put(page, "<b>Cost</b> is of all the hours held, measured or not%s. ",
                 showback->measured ? ", and the cost of idle is a part of it" : "");
    if (showback->priced && isnan(showback_charge(showback, &showback->total, CHARGE_COST)))
        html_put(page, "It is unknown for a team that has jobs on GPUs of no known price. ");
    if (showback->priced && report->policies.count > 1)
        html_put(page, "A lower cost under a policy is no saving by itself: the hours that it "
                       "frees are still installed, and work can move into or out of the window. ");
    if (!showback->priced)
        html_put(
            page,
            "To see costs, give --price, or a price_per_hour for each model in the cluster file. ");
    html_put(page, "The file teams.csv, beside this page, has the figures to six decimals.</p>\n");
}

static void put_shares(const struct report *report, const struct showback *showback)
{
    html_put(report->page, "<h3>Use against floor and share</h3>");
    if (!showback->has_floors && !showback->has_shares) {
        html_missing(
            report->page,
            "Give the teams floors or shares in the cluster file to see use against them.");
        return;
    }
    put_tabs(report, put_entitlements);
    html_put(report->page,
             "<p class=\"note\">A floor is the %ss that the cluster file guarantees a team. Its "
             "fair share is the part of all use that its shares entitle it to.</p>\n",
             report->unit);
}

void section_showback(const struct report *report, struct window_result period)
{
    const struct showback *baseline = report->showbacks.items[0];
    if (!groups_has_teams(report))
        return;
    html_section(report->page, "showback", "Hours and cost by team", "Cost");
    if (report->policies.count)
        html_put(report->page,
                 "<p class=\"note\">What each team holds in a simulation of the trace as it is, "
                 "%s. Time outside that window is not counted. For what really happened, run "
                 "<code>fleetsim inspect</code>.</p>\n",
                 answer_period(report->arena, period));
    else
        html_put(report->page,
                 "<p class=\"note\">What each team's jobs held as they were recorded. These are "
                 "the jobs that were submitted %s, each from its start to its end.</p>\n",
                 answer_period(report->arena, period));
    put_tabs(report, put_bill);
    explain_bill(report, baseline);
    if (report->policies.count)
        put_shares(report, baseline);
}
