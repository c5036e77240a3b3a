#include "report/text/compare.h"

#include "report/delta.h"
#include "report/format.h"
#include "report/labels.h"
#include "report/summary/who_pays.h"
#include "report/text/capacity.h"
#include "report/text/deploy.h"
#include "report/text/notes.h"
#include "report/text/reasons.h"
#include "report/text/table.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_TEAMS_SHOWN = 12 };

struct page {
    struct arena *arena;
    struct text_view *view;
    const struct results *results;
    const struct preamble *about;
    text_buffer out;
};

static void new_section(struct page *page)
{
    text_append(page->arena, &page->out, "\n");
}

static void describe_inputs(struct page *page)
{
    const struct preamble *about = page->about;
    double in_window = page->results->policies.items->jobs[COUNT_TOTAL];
    TEXT_SAY(page, "", "%s on %s%s%s %s.",
             quantity_of(page->arena, UNIT_COUNT, about->trace.replayed_jobs,
                         about->trace.synthetic ? "synthetic job" : "job"),
             quantity_of(page->arena, UNIT_COUNT, about->cluster.gpus, about->unit),
             about->cluster.inferred ? " (inferred)" : "",
             in_window < about->trace.replayed_jobs
                 ? arena_format(page->arena, "; %s of them in the window of",
                                number_grouped(in_window, 0).text)
                 : ", over",
             duration_rounded(about->window.to - about->window.from).text);
}

static double mean_of(const struct trace_result *trace, const char *signal)
{
    for (size_t i = 0; i < trace->signals.count; i++)
        if (!strcmp(trace->signals.items[i].name, signal))
            return trace->signals.items[i].mean;
    return NAN;
}

static const char *other_signals(const struct page *page, const struct trace_result *trace)
{
    static const char *const NAMES[] = {"sm_active",     "gpu_util", "mem_bw",
                                        "tensor_active", "mfu",      "gpu_mem_gb"};
    text_list means = {0};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        double mean = mean_of(trace, NAMES[i]);
        if (!isnan(mean))
            PUSH(page->arena, means,
                 arena_format(page->arena, "%s %.0f%s", NAMES[i], mean,
                              text_ends_with(NAMES[i], "_gb") ? "" : "%"));
    }
    return means.count > 1 ? text_join(page->arena, &means, ", ") : NULL;
}

static void describe_signals(struct page *page)
{
    const struct trace_result *trace = &page->about->trace;
    if (!(trace->coverage > 0))
        TEXT_SAY(page, "", "No GPU use was measured, so busy is unknown; --usage joins telemetry.");
    if (!page->view->details)
        return;
    if (trace->coverage > 0)
        TEXT_SAY(page, "", "Busy is %s, known for %s of the GPU-hours.", trace->signal,
                 quantity_text(UNIT_SHARE, trace->coverage).text);
    const char *others = other_signals(page, trace);
    if (others)
        TEXT_SAY(page, "", "While allocated: %s.", others);
}

static void put_busy(struct text_table *table, const struct policy_result *policy)
{
    double busy = versus_figure(policy, HEADLINE_UTILIZATION);
    if (versus_partly_measured(policy))
        text_table_cell(table, ">%.1f%%", 100 * busy);
    else
        text_table_share(table, busy);
}

static const char *signed_duration(struct arena *arena, double seconds)
{
    if (fabs(seconds) < 0.05)
        return "about 0";
    return arena_format(arena, "%s%s", seconds < 0 ? "-" : "+",
                        duration_rounded(fabs(seconds)).text);
}

static const char *change_in_wait(const struct page *page, const struct policy_result *policy,
                                  struct change change)
{
    double difference = change.difference;
    double margin = change.high - difference;
    if (policy->is_baseline)
        return "baseline";
    if (!strcmp(change.verdict, "incomplete"))
        return "incomplete";
    if (isnan(difference) || (difference == 0 && !(margin > 0)))
        return difference == 0 ? "same" : "-";
    if (isnan(margin))
        return signed_duration(page->arena, difference);
    if (!strcmp(change.verdict, "unclear"))
        return "unclear";
    return arena_format(page->arena, "%s +/- %s", signed_duration(page->arena, difference),
                        duration_rounded(margin).text);
}

static void show_headlines(struct page *page)
{
    bool unserved = false;
    bool weeks = false;
    EACH_POLICY (page->results, policy) {
        unserved |= policy_unserved_jobs(policy) > 0;
        weeks |= *versus_weeks(page->arena, policy) != 0;
    }
    struct text_table *table = text_table_create(
        page->arena, arena_text_n(page->arena, "Lrrrrrrrr", 7U + weeks + unserved));
    text_table_headings(table, "policy|allocated|busy|fragmented|mean wait|p95 wait|change");
    if (weeks)
        text_table_cell(table, "weeks");
    if (unserved)
        text_table_cell(table, "unserved");
    EACH_POLICY (page->results, policy) {
        text_table_cell(table, "%s", policy->label);
        text_table_share(table, versus_figure(policy, HEADLINE_ALLOCATION));
        put_busy(table, policy);
        text_table_share(table, versus_figure(policy, HEADLINE_FRAGMENTATION));
        text_table_duration(table, versus_figure(policy, HEADLINE_WAIT_MEAN));
        text_table_duration(table, versus_figure(policy, HEADLINE_WAIT_P95));
        text_table_cell(table, "%s",
                        change_in_wait(page, policy, policy->changes[HEADLINE_WAIT_MEAN]));
        if (weeks)
            text_table_cell(table, "%s", versus_weeks(page->arena, policy));
        if (unserved)
            text_table_cell(table, "%s GPU-h", headline_text(policy, HEADLINE_UNSERVED).text);
    }
    text_table_print(table, 0, &page->out);
}

/* Time held is not wait, so the waits alone would hide what a chain of jobs gains or loses. */
static void show_held(struct page *page)
{
    struct text_table *table = text_table_create(page->arena, "Lrrr");
    text_table_headings(table, "with time held|held jobs|submit to end|change");
    bool any = false;
    EACH_POLICY (page->results, policy) {
        any |= policy->jobs[COUNT_HELD] > 0;
        text_table_cell(table, "%s", policy->label);
        text_table_number(table, policy->jobs[COUNT_HELD], 0);
        text_table_duration(table, versus_figure(policy, HEADLINE_SUBMIT_TO_END));
        text_table_cell(table, "%s",
                        change_in_wait(page, policy, policy->changes[HEADLINE_SUBMIT_TO_END]));
    }
    if (!any || !text_view_shows(page->view, "the time that jobs were held"))
        return;
    new_section(page);
    text_table_print(table, 0, &page->out);
}

static void show_left_waiting(struct page *page)
{
    if (!(page->results->policies.items->left_waiting.jobs > 0) ||
        !text_view_shows(page->view, "the jobs that never started"))
        return;
    struct text_table *table = text_table_create(page->arena, "Lrrrr");
    text_table_headings(table,
                        "never started at the site|jobs|start here|mean wait|estimated GPU-h");
    EACH_POLICY (page->results, policy) {
        text_table_cell(table, "%s", policy->label);
        text_table_number(table, policy->left_waiting.jobs, 0);
        text_table_number(table, policy->left_waiting.started, 0);
        text_table_duration(table, policy->left_waiting.mean_wait);
        text_table_cell(table, "%s",
                        quantity_text(UNIT_AMOUNT, policy->left_waiting.gpu_hours).text);
    }
    new_section(page);
    text_table_print(table, 0, &page->out);
}

static const char *team_name(const char *name)
{
    return *name ? name : "(no team)";
}

static void show_prices(struct page *page)
{
    new_section(page);
    struct text_table *table = text_table_create(page->arena, "Lrrrrr");
    text_table_headings(table, "its price|evictions|lost GPU-h|interrupted|slowed jobs|longest "
                               "wait");
    EACH_POLICY (page->results, policy) {
        text_table_cell(table, "%s", policy->label);
        text_table_number(table, policy->jobs[COUNT_EVICTIONS], 0);
        text_table_cell(table, "%s", headline_text(policy, HEADLINE_LOST).text);
        text_table_number(table, policy->jobs[COUNT_INTERRUPTIONS], 0);
        text_table_number(table, policy->jobs[COUNT_SLOWED], 0);
        text_table_duration(table, versus_figure(policy, HEADLINE_WAIT_MAX));
    }
    text_table_print(table, 0, &page->out);
}

static void show_payers(struct page *page)
{
    if (page->results->policies.count > 1)
        text_append(page->arena, &page->out, "\nWho pays most, beyond the baseline:\n");
    EACH_POLICY (page->results, policy)
        if (!policy->is_baseline)
            TEXT_SAY(page, "  - ", "Under %s, %s.", policy->label,
                     who_pays_most(page->arena, page->results, &policy->payers));
}

static int by_use(const void *first, const void *second)
{
    const struct group_result *a = first;
    const struct group_result *b = second;
    double more = b->used_share - a->used_share;
    return more > 0 ? 1 : more < 0 ? -1 : strcmp(a->name, b->name);
}

static void put_team(const struct page *page, struct text_table *table,
                     const struct policy_result *policy, const struct group_result *team)
{
    text_table_cell(table, "%s", team_name(team->name));
    text_table_share(table, team->entitled_share);
    text_table_share(table, team->used_share);
    text_table_duration(table, team->mean_wait);
    text_table_duration(table, team->longest_wait);
    text_table_cell(table, "%s", change_in_wait(page, policy, team->wait_change));
}

/* Of the teams that have jobs of their own, the largest. False if it gives none a share. */
static bool show_shares(struct page *page, const struct policy_result *policy)
{
    group_results teams = {0};
    for (size_t i = 0; i < policy->groups[BY_TEAM].count; i++)
        if (policy->groups[BY_TEAM].items[i].has_shares)
            PUSH(page->arena, teams, policy->groups[BY_TEAM].items[i]);
    if (teams.count < 2 || !text_view_shows(page->view, "the teams' shares"))
        return teams.count;
    qsort(teams.items, teams.count, sizeof *teams.items, by_use);
    new_section(page);
    TEXT_SAY(page, "", "Shares under %s:", policy->label);
    struct text_table *table = text_table_create(page->arena, "lrrrrr");
    text_table_headings(table, "team|entitled|used|mean wait|longest wait|change");
    for (size_t i = 0; i < teams.count && i < MOST_TEAMS_SHOWN; i++)
        put_team(page, table, policy, &teams.items[i]);
    text_table_print(table, 0, &page->out);
    if (teams.count > MOST_TEAMS_SHOWN)
        TEXT_SAY(page, "", "--json has all %zu teams.", teams.count);
    return true;
}

static bool is_background(const struct answer_part *part)
{
    return part->topic == ANSWER_NOW || part->topic == ANSWER_BEYOND;
}

static void show_details(struct page *page, const struct comparison *comparison)
{
    show_held(page);
    show_left_waiting(page);
    if (text_view_shows(page->view, "each policy's price")) {
        show_prices(page);
        show_payers(page);
    }
    EACH_POLICY (page->results, policy)
        if (show_shares(page, policy))
            break;
    const char *reasons = reasons_text(page->arena, comparison, page->results);
    if (*reasons && text_view_shows(page->view, "why jobs wait"))
        text_append(page->arena, &page->out, "\n%s", reasons);
    compare_layouts(page->view, page->results, &page->out);
}

const char *compare_text(struct text_view *view, const struct comparison *comparison,
                         const struct results *results)
{
    struct arena *arena = view->arena;
    struct page page = {arena, view, results, results->about};
    struct answer answer = answer_of_comparison(arena, results);
    TEXT_SAY(&page, "", "%s.", answer.headline);
    for (size_t i = 0; i < answer.cautions.count; i++)
        TEXT_SAY(&page, "", "%s", answer.cautions.items[i]);
    new_section(&page);
    describe_inputs(&page);
    TEXT_SAY(&page, "", "The baseline is %s.",
             ranking_foldable(arena, results->policies.items->brief_stack));
    describe_signals(&page);
    new_section(&page);
    show_headlines(&page);
    text_append(arena, &page.out, "%s", purchases_text(arena, results));
    for (size_t i = 0; i < answer.parts.count; i++)
        if (!is_background(&answer.parts.items[i]) || text_view_shows(view, "where GPU time goes"))
            text_view_put_part(view, &answer.parts.items[i], &page.out);
    show_details(&page, comparison);
    if (view->deploy)
        text_append(arena, &page.out, "%s", deploy_text(arena, results));
    compare_notes(view, results);
    return text_view_end(view, &results->about->assumptions, &page.out);
}
