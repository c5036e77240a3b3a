/* Each team's use against its floor and its share, and its bill. */
#include "report/html/sections/sections.h"

#include <stdlib.h>

enum { MOST_TEAMS = 40 };

/* A team with its descendants. */
struct account {
    size_t number;
    double hours[ALLOCATED_ROWS], money[ALLOCATED_ROWS];
    double floor, entitled;
    double children_shares;
    bool is_parent;
};

struct books {
    const struct report *report;
    const struct shown_policy *policy;
    const struct workload *workload;
    struct account *accounts;
    bool has_floors, has_shares;
};

static double floor_of(const struct cluster *cluster, const fsim_team *team)
{
    double floor = 0;
    for (size_t pool = 0; pool < (cluster->quota_by_model ? cluster->models.count : 1); pool++)
        floor += gpus_as_number(team->quotas[pool]->floor);
    return floor;
}

static void book_team(struct books *books, size_t number)
{
    const fsim_team *const *teams = books->workload->teams.items;
    const struct totals *totals = books->policy->totals;
    const struct bill *bill = books->policy->record->bill;
    double floor = floor_of(books->workload->cluster, teams[number]);
    books->accounts[number].number = number;
    books->has_floors |= floor > 0;
    books->has_shares |= teams[number]->shares != 1;
    for (int at = (int)number; at >= 0; at = teams[at]->parent) {
        struct account *account = &books->accounts[at];
        account->floor += floor;
        account->is_parent |= (size_t)at != number;
        for (int row = 0; number < totals->groups[BY_TEAM].count && row < ALLOCATED_ROWS; row++) {
            account->hours[row] += totals->groups[BY_TEAM].items[number].group.ledger[row];
            account->money[row] += bill ? bill->by_team[number][row] : 0;
        }
    }
}

/* Neither in the cluster file nor holding any job: the team of the jobs that name none, as a rule.
 */
static bool is_unused(const struct books *books, size_t number)
{
    const struct totals *totals = books->policy->totals;
    return number >= books->workload->cluster->teams.count &&
           (number >= totals->groups[BY_TEAM].count || !totals->groups[BY_TEAM].items[number].name);
}

static void share_out(struct books *books)
{
    const fsim_team *const *teams = books->workload->teams.items;
    struct account root = {.entitled = 1};
    for (size_t i = 0; i < books->workload->teams.count; i++) {
        struct account *parent = teams[i]->parent < 0 ? &root : &books->accounts[teams[i]->parent];
        parent->children_shares += is_unused(books, i) ? 0 : teams[i]->shares;
    }
    for (size_t i = 0; i < books->workload->teams.count; i++) {
        const struct account *parent =
            teams[i]->parent < 0 ? &root : &books->accounts[teams[i]->parent];
        books->accounts[i].entitled = parent->entitled * teams[i]->shares / parent->children_shares;
    }
}

/* The totals of parents come last, so that no row is taken for a team of its own. */
static int largest_first(const void *first, const void *second)
{
    const struct account *a = first;
    const struct account *b = second;
    if (a->is_parent != b->is_parent)
        return a->is_parent - b->is_parent;
    double more = ledger_allocated(b->hours) - ledger_allocated(a->hours);
    return more != 0 ? (more > 0 ? 1 : -1) : a->number < b->number ? -1 : 1;
}

static struct books books_of(const struct report *report, const struct shown_policy *policy)
{
    const struct workload *workload = report->comparison->workload;
    struct books books = {report, policy, workload,
                          NEW_ARRAY(report->arena, struct account, workload->teams.count)};
    for (size_t i = 0; i < workload->teams.count; i++)
        book_team(&books, i);
    share_out(&books);
    qsort(books.accounts, workload->teams.count, sizeof *books.accounts, largest_first);
    return books;
}

static void put_use(const struct books *books, const struct account *account)
{
    struct html *page = books->report->page;
    fsim_span window = books->report->comparison->window;
    double held = ledger_allocated(account->hours);
    double mean = held / time_in_hours(window.to - window.from);
    html_table_figure(page, UNIT_AMOUNT, mean);
    if (books->has_floors) {
        html_table_figure(page, UNIT_AMOUNT, account->floor);
        html_table_figure(page, UNIT_SHARE,
                          account->floor > 0 ? mean / account->floor : (double)NAN);
    }
    html_table_figure(page, UNIT_SHARE, held / ledger_allocated(books->policy->totals->ledger));
    if (books->has_shares)
        html_table_figure(page, UNIT_SHARE, account->entitled);
}

static void put_bill(const struct books *books, const struct account *account)
{
    struct html *page = books->report->page;
    double held = ledger_allocated(account->hours);
    bool known = held - account->hours[LEDGER_UNMEASURED] - account->hours[LEDGER_OVERHEAD] -
                     account->hours[LEDGER_LOST] >
                 1e-9 * held;
    html_table_figure(page, UNIT_AMOUNT, held);
    if (books->policy->totals->measured) {
        html_table_figure(page, UNIT_AMOUNT, known ? account->hours[LEDGER_BUSY] : (double)NAN);
        html_table_figure(page, UNIT_AMOUNT, known ? causes_waste(account->hours) : (double)NAN);
    }
    if (books->policy->record->bill)
        html_table_figure(page, UNIT_AMOUNT, ledger_allocated(account->money));
    if (books->policy->record->bill && books->policy->totals->measured)
        html_table_figure(page, UNIT_AMOUNT, known ? causes_waste(account->money) : (double)NAN);
}

static const char *headings_of(const struct books *books)
{
    const struct report *report = books->report;
    bool measured = books->policy->totals->measured;
    bool priced = books->policy->record->bill;
    const char *currency = report->about->currency;
    return arena_format(
        report->arena, "<Team|Mean %ss held%s|Share of all use%s|%s held%s%s%s", report->unit,
        books->has_floors ? "|Floor|Use of floor" : "", books->has_shares ? "|Fair share" : "",
        report->hours, measured ? "|Busy|Idle" : "",
        priced ? money_heading(report->arena, "|Cost", currency) : "",
        priced && measured ? money_heading(report->arena, "|Cost of idle", currency) : "");
}

/* Returns how many teams there are. */
static size_t put_books(const struct books *books)
{
    struct html *page = books->report->page;
    size_t count = 0;
    html_table_begin(page, "showback", headings_of(books));
    for (size_t i = 0; i < books->workload->teams.count; i++) {
        const struct account *account = &books->accounts[i];
        if (is_unused(books, account->number) || ++count > MOST_TEAMS)
            continue;
        html_table_row(page, NULL, group_name(books->workload->teams.items[account->number]->name));
        if (account->is_parent)
            html_put(page, "<small>total, with subteams</small>");
        put_use(books, account);
        put_bill(books, account);
    }
    html_table_end(page);
    return count;
}

static void explain_books(const struct books *books, size_t teams)
{
    struct html *page = books->report->page;
    html_put(page, "<p class=\"note\">");
    if (books->policy->totals->measured)
        html_put(page, "Idle leaves out serving headroom, overhead and what was not measured. ");
    if (!books->has_floors || !books->has_shares)
        html_put(page, "Give the teams %s in the cluster file to see use against them. ",
                 books->has_floors   ? "shares"
                 : books->has_shares ? "floors"
                                     : "floors and shares");
    if (!books->policy->record->bill)
        html_put(page, "Give each model a price_per_hour to see costs. ");
    if (teams > MOST_TEAMS)
        html_put(page, "These are the %d largest of %zu teams; results.json has the hours of all.",
                 MOST_TEAMS, teams);
    html_put(page, "</p>");
}

void section_teams(const struct report *report)
{
    html_put(report->page, "<h3>Showback, and use against floor and share</h3>");
    if (!groups_has_teams(report)) {
        html_missing(report->page,
                     "The trace names no team. Supply that column, or --map team=COLUMN.");
        return;
    }
    html_tabs_begin(report->page);
    EACH_SHOWN (report, policy) {
        struct books books = books_of(report, policy);
        html_tab_begin(report->page, policy->label, policy == report->policies.items);
        explain_books(&books, put_books(&books));
        html_tab_end(report->page);
    }
    html_tabs_end(report->page);
}
