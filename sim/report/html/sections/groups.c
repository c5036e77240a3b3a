#include "report/delta.h"
#include "report/html/sections/sections.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_ROWS_IN_VIEW = 40 };

/* A clear change is slight below this share of the baseline's wait, or below these seconds. */
static const double SLIGHT_SHARE = 0.05, SLIGHT_SECONDS = 10;

static bool shows_all(enum dimension by)
{
    return by == BY_SIZE || by == BY_TEAM;
}

size_t grouping_rows(const struct report *report, struct grouping grouping)
{
    const use_results *groups = &report->use->groups[grouping.by];
    if (groups->count == 1 && !*groups->items->name)
        return 0;
    return groups->count < MOST_GROUPS || shows_all(grouping.by) ? groups->count : MOST_GROUPS;
}

void groups_begin_rows(const struct report *report, size_t rows)
{
    if (rows > MOST_ROWS_IN_VIEW)
        html_put(report->page, "<div class=\"tall\">");
}

void groups_end_rows(const struct report *report, size_t rows)
{
    if (rows > MOST_ROWS_IN_VIEW)
        html_put(report->page, "</div>");
}

void groups_put_row(const struct report *report, enum dimension by, const char *name)
{
    html_table_row(report->page, NULL, by == BY_TEAM ? "" : group_name(name));
    if (by == BY_TEAM)
        teams_put_link(report, name);
}

void grouping_note_rest(const struct report *report, struct grouping grouping)
{
    size_t all = report->use->groups[grouping.by].count;
    if (all > grouping_rows(report, grouping))
        html_put(report->page,
                 "<p class=\"note\">The %d largest of %s; <code>fleetsim inspect --json</code> "
                 "has them all.</p>",
                 MOST_GROUPS, quantity_text(UNIT_COUNT, (double)all).text);
}

static bool are_named(const group_results *groups)
{
    return groups->count > 1 || (groups->count && *groups->items->name);
}

bool groups_has_teams(const struct report *report)
{
    const struct showback *showback = report->showbacks.items[0];
    for (size_t i = 0; i < showback->teams.count; i++)
        if (showback->teams.items[i]->has_jobs && *showback->teams.items[i]->name)
            return true;
    return false;
}

static int most_hours_first(const void *first, const void *second)
{
    const struct group_result *a = first;
    const struct group_result *b = second;
    double more = b->gpu_hours - a->gpu_hours;
    return more != 0 ? (more > 0 ? 1 : -1) : strcmp(a->name, b->name);
}

/* NULL if no group waits longer, or none beyond chance where replicas can tell. */
static const char *loser_under(const struct policy_result *policy, enum dimension by)
{
    const group_results *groups = &policy->groups[by];
    const struct group_result *loser = NULL;
    for (size_t i = 0; i < groups->count; i++) {
        struct change change = groups->items[i].wait_change;
        if (change.difference > (loser ? loser->wait_change.difference : 0) &&
            (!policy->has_replicas || strcmp(change.verdict, "unclear") != 0))
            loser = &groups->items[i];
    }
    return loser ? loser->name : NULL;
}

/* The largest groups, and the one that loses most under each policy, however small it is. */
static text_list names_to_show(const struct report *report, enum dimension by)
{
    const group_results *all = &report->ranking.baseline->groups[by];
    struct group_result *groups = arena_copy(report->arena, all->items, all->count, sizeof *groups);
    text_list names = {0};
    if (by != BY_SIZE)
        qsort(groups, all->count, sizeof *groups, most_hours_first);
    for (size_t i = 0; i < all->count && (i < MOST_GROUPS || shows_all(by)); i++)
        PUSH(report->arena, names, groups[i].name);
    EACH_POLICY (report->results, policy) {
        const char *loser = loser_under(policy, by);
        if (loser && policy_group(report->ranking.baseline, by, loser))
            text_note(report->arena, &names, "%s", loser);
    }
    return names;
}

static const char *style_of(const struct report *report, const struct group_result *group,
                            const char *verdict)
{
    double change = group->wait_change.difference;
    bool is_clear = !strcmp(verdict, "better") || !strcmp(verdict, "worse");
    return is_clear &&
                   fabs(change) < fmax(SLIGHT_SHARE * (group->mean_wait - change), SLIGHT_SECONDS)
               ? arena_format(report->arena, "%s slight", verdict)
               : verdict;
}

void groups_put_wait(const struct report *report, const struct group_result *group, bool in_full)
{
    if (!group) {
        html_table_figure(report->page, UNIT_DURATION, NAN);
        return;
    }
    struct versus_text versus = versus_text(report->arena, group->wait_change, UNIT_DURATION);
    html_table_value(report->page, style_of(report, group, versus.verdict), UNIT_DURATION,
                     group->mean_wait, quantity_text(UNIT_DURATION, group->mean_wait).text);
    bool is_same = versus.difference == 0;
    if (*versus.text)
        html_table_detail(report->page, "", "change", UNIT_DURATION, versus.difference,
                          is_same   ? "same"
                          : in_full ? versus.text
                                    : quantity_change(UNIT_DURATION, versus.difference).text);
    if (in_full && !is_same && !strcmp(versus.verdict, "unclear"))
        html_put(report->page, "<small>may be chance%s</small>",
                 group->wait_change.low > 0 || group->wait_change.high < 0
                     ? ", as one of many teams"
                     : "");
    if (group->unserved_jobs > 0)
        html_put(report->page, "<small class=\"worse\">%s unserved</small>",
                 quantity_text(UNIT_COUNT, group->unserved_jobs).text);
}

/* What is put forward stands next to the baseline: the last columns may be out of view. */
static const struct shown_policy *columns_of(const struct report *report)
{
    VECTOR(struct shown_policy) columns = {0};
    for (int is_first = 1; is_first >= 0; is_first--)
        EACH_SHOWN (report, policy)
            if (is_first == (policy->result->is_baseline ||
                             policy_list_has(&report->ranking.leaders, policy->result)))
                PUSH(report->arena, columns, *policy);
    return columns.items;
}

static void put_table(const struct report *report, enum dimension by, const char *title,
                      text_list shown)
{
    const struct shown_policy *columns = columns_of(report);
    html_table_begin(report->page, DIMENSION_NAMES[by],
                     arena_format(report->arena, "<%s|Jobs", title));
    for (size_t at = 0; at < report->policies.count; at++)
        html_table_heading(report->page, columns[at].colour, columns[at].label);
    for (size_t i = 0; i < shown.count; i++) {
        const char *name = shown.items[i];
        groups_put_row(report, by, name);
        html_table_figure(report->page, UNIT_COUNT,
                          policy_group(report->ranking.baseline, by, name)->jobs);
        for (size_t at = 0; at < report->policies.count; at++)
            groups_put_wait(report, policy_group(columns[at].result, by, name), false);
    }
    html_table_end(report->page);
}

void groups_explain_waits(const struct report *report)
{
    html_put(report->page, "A wait is the mean of the jobs that were submitted in the window%s.",
             report_has_replicas(report) ? ", over the replicas" : "");
    if (report->policies.count > 1 && report_has_replicas(report))
        html_put(report->page,
                 " Under it is the change from the baseline: <span class=\"better\">shorter</span> "
                 "or <span class=\"worse\">longer</span>, and shaded unless it is slight. It is "
                 "grey where it may be chance, by that group's own 95%% interval and the number of "
                 "groups that are compared.");
    else if (report->policies.count > 1)
        html_put(report->page, " Under it is the change from the baseline, in one replay, which "
                               "cannot tell a change from chance.");
    if (report->ranking.incomplete.count)
        html_put(report->page, " Italics mark a policy that serves less work than the baseline.");
}

static void explain_table(const struct report *report, size_t groups, size_t shown)
{
    html_put(report->page, "<p class=\"note\">");
    groups_explain_waits(report);
    if (groups > shown)
        html_put(report->page,
                 " Of %s in all, these are the %d largest, and any that a policy costs most; "
                 "results.json has the rest.",
                 quantity_text(UNIT_COUNT, (double)groups).text, MOST_GROUPS);
    html_put(report->page, "</p>");
}

void groups_put_waits(const struct report *report, enum dimension by, const char *title, bool first)
{
    const group_results *groups = &report->ranking.baseline->groups[by];
    html_tab_begin(report->page, title, first && are_named(groups));
    if (are_named(groups)) {
        text_list shown = names_to_show(report, by);
        groups_begin_rows(report, shown.count);
        put_table(report, by, title, shown);
        groups_end_rows(report, shown.count);
        explain_table(report, groups->count, shown.count);
    } else {
        html_missing(report->page,
                     arena_format(report->arena, "The trace names no %s. Supply that column.",
                                  DIMENSION_NAMES[by] + strlen("by_")));
    }
    html_tab_end(report->page);
}

void section_groups(const struct report *report)
{
    bool has_teams = groups_has_teams(report);
    html_section(report->page, "people", "Who gains and who loses", "Who gains");
    html_put(report->page, "<h3>The mean wait of each group</h3>");
    html_tabs_begin(report->page);
    groups_put_waits(report, BY_TEAM, "Team", has_teams);
    groups_put_waits(report, BY_USER, "User", !has_teams);
    groups_put_waits(report, BY_PARTITION, "Partition", false);
    groups_put_waits(report, BY_CLASS, "Class", false);
    html_tabs_end(report->page);
}
