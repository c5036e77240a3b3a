#include "report/delta.h"
#include "report/html/sections/sections.h"
#include "report/summary/summary.h"
#include "report/summary/who_pays.h"

#include <string.h>

/* The mean wait and its verdict stand before these. */
static const enum headline HEADLINE_COLUMNS[] = {HEADLINE_WAIT_P95, HEADLINE_ALLOCATION,
                                                 HEADLINE_UTILIZATION, HEADLINE_FRAGMENTATION,
                                                 HEADLINE_STRANDED};

static void put_headline(const struct report *report, const struct policy_result *policy,
                         enum headline figure)
{
    struct versus_text versus =
        versus_text(report->arena, policy->changes[figure], FIGURES[figure].unit);
    html_table_value(report->page, "", FIGURES[figure].unit, versus_figure(policy, figure),
                     figure == HEADLINE_UTILIZATION ? versus_busy_text(report->arena, policy)
                                                    : headline_text(policy, figure).text);
    bool is_judged = strcmp(versus.verdict, "incomplete") != 0;
    if (*versus.text)
        html_table_detail(report->page, is_judged ? versus.verdict : "", "change",
                          FIGURES[figure].unit, versus.difference, versus.text);
}

static void put_verdict(const struct report *report, const struct policy_result *policy)
{
    struct versus_text versus =
        versus_text(report->arena, policy->changes[HEADLINE_WAIT_MEAN], UNIT_DURATION);
    const char *style = versus.verdict;
    const char *way = versus.difference < 0 ? "shorter" : "longer";
    bool is_clear = !strcmp(style, "better") || !strcmp(style, "worse");
    const char *word = is_clear ? way : versus.verdict;
    if (policy->incomplete)
        style = word = "incomplete";
    else if (!strcmp(versus.text, "same"))
        word = "same";
    html_put(report->page, "<td class=\"text\"><span class=\"%s\">%s</span>", style, word);
    if (!strcmp(style, "incomplete"))
        html_put(report->page, "<small>serves less work</small>");
    else if (*versus_weeks(report->arena, policy))
        html_put(report->page, "<small>%s%sin %s weeks</small>", is_clear ? "" : way,
                 is_clear ? "" : " ", versus_weeks(report->arena, policy));
}

static bool holds_jobs(const struct report *report)
{
    EACH_POLICY (report->results, policy)
        if (policy->jobs[COUNT_HELD] > 0)
            return true;
    return false;
}

static void put_policy(const struct report *report, const struct shown_policy *policy)
{
    html_table_row(report->page, policy->colour, policy->label);
    html_put(report->page, "<small>%s</small>",
             policy == report->policies.items
                 ? "the baseline"
                 : answer_option(report->arena, report->results, policy->result));
    put_headline(report, policy->result, HEADLINE_WAIT_MEAN);
    if (report->policies.count > 1)
        put_verdict(report, policy->result);
    if (versus_any_has(report->results, &FIGURES[HEADLINE_UNSERVED]))
        html_table_figure(report->page, UNIT_AMOUNT, policy->result->figures[HEADLINE_UNSERVED]);
    if (holds_jobs(report))
        put_headline(report, policy->result, HEADLINE_SUBMIT_TO_END);
    for (size_t i = 0; i < COUNT_OF(HEADLINE_COLUMNS); i++)
        put_headline(report, policy->result, HEADLINE_COLUMNS[i]);
}

static void put_headlines(const struct report *report)
{
    struct html *page = report->page;
    html_table_begin(page, "policies", "<Policy|Mean wait");
    if (report->policies.count > 1)
        html_put(page, "<th class=\"text\">Verdict on the wait");
    if (versus_any_has(report->results, &FIGURES[HEADLINE_UNSERVED]))
        html_table_heading(page, NULL, arena_format(report->arena, "Unserved %s", report->hours));
    if (holds_jobs(report))
        html_table_heading(page, NULL, FIGURES[HEADLINE_SUBMIT_TO_END].label);
    for (size_t i = 0; i < COUNT_OF(HEADLINE_COLUMNS); i++)
        html_table_heading(page, NULL, FIGURES[HEADLINE_COLUMNS[i]].label);
    EACH_SHOWN (report, policy)
        put_policy(report, policy);
    html_table_end(page);
}

static void explain_headlines(const struct report *report)
{
    html_put(
        report->page,
        "<p class=\"note\">Shares are of the installed %s time. <b>Allocated</b> is held by a job, "
        "and <b>busy</b> is computing. <b>Fragmented</b> is free, and enough for a waiting job, "
        "but in pieces that it cannot use. <b>Stranded</b> is free in pieces that the usual jobs "
        "could not use, whether or not any waits. One job in twenty waits longer than <b>p95</b>.",
        report->unit);
    if (report->policies.count > 1 && report_has_replicas(report))
        html_put(
            report->page,
            " Each figure is the mean of %.0f replicas: replays in which the jobs arrive a little "
            "earlier or later. Under it is its change from the baseline, with a 95%% interval.",
            report->about->replicas);
    else if (report->policies.count > 1)
        html_put(report->page, " Under each figure is its change from the baseline in one replay.");
    if (report->policies.count > 1 && report->policies.items->totals->measured)
        html_put(report->page,
                 " No policy creates work: busy moves only as work shifts into or out "
                 "of the window, or to other hardware.");
    html_put(report->page, "</p>\n");
}

static void put_costs(const struct report *report)
{
    figure_list costs = figure_costs(report->arena, &report->results->modules);
    figure_list columns = {0};
    PUSH(report->arena, columns, FIGURES[HEADLINE_WAIT_MAX]);
    versus_add_columns(report->arena, report->results, &costs, &columns);
    html_put(report->page, "<h3>What each one costs</h3>");
    html_table_begin(report->page, "costs", "<Policy");
    for (size_t i = 0; i < columns.count; i++)
        html_table_heading(report->page, NULL, columns.items[i].label);
    bool has_payers = report->policies.count > 1;
    if (has_payers)
        html_put(report->page, "<th class=\"text\">Who pays most");
    EACH_SHOWN (report, policy) {
        html_table_row(report->page, policy->colour, policy->label);
        for (size_t i = 0; i < columns.count; i++)
            html_table_figure(report->page, columns.items[i].unit,
                              figure_number(policy->result->json, columns.items[i].path));
        if (has_payers)
            html_table_text(report->page, policy->result->is_baseline
                                              ? "–"
                                              : who_pays_most(report->arena, report->results,
                                                              &policy->result->payers));
    }
    html_table_end(report->page);
}

static void note_policy(const struct report *report, const struct policy_result *policy,
                        text_list *notes)
{
    for (size_t i = 0; i < policy->unserved.count; i++) {
        struct unserved_result unserved = policy->unserved.items[i];
        text_note(report->arena, notes, "“%s” leaves %s of the jobs (%s) unserved: %s.",
                  policy->label, quantity_text(UNIT_COUNT, unserved.jobs).text,
                  quantity_hours(report->arena, unserved.gpu_hours, report->unit), unserved.cause);
    }
    const struct left_waiting_result *left = &policy->left_waiting;
    if (left->jobs > 0)
        text_note(report->arena, notes,
                  "“%s” starts %s of the %s that never started at the site, for an estimated %s. "
                  "They wait %s on average, until they start or leave.",
                  policy->label, quantity_text(UNIT_COUNT, left->started).text,
                  quantity_of(report->arena, UNIT_COUNT, left->jobs, "job"),
                  quantity_hours(report->arena, left->gpu_hours, report->unit),
                  quantity_text(UNIT_DURATION, left->mean_wait).text);
    if (policy->most_freed_gpu_hours > policy->least_freed_gpu_hours)
        text_note(report->arena, notes,
                  "“%s” frees from %s to %s idle interactive GPU-hours. The figures here are the "
                  "low end; samples of use (--usage) would settle it.",
                  policy->label, quantity_text(UNIT_AMOUNT, policy->least_freed_gpu_hours).text,
                  quantity_text(UNIT_AMOUNT, policy->most_freed_gpu_hours).text);
    double suited = policy->suited_batch_gpu_hours;
    if (suited > 0)
        text_note(report->arena, notes,
                  "%s of one-GPU batch jobs would fit a MIG slice too. They get one only where "
                  "mig:classes includes batch.",
                  quantity_hours(report->arena, suited, "GPU"));
}

static void note_headroom(const struct report *report, const struct policy_result *policy,
                          text_list *notes)
{
    double load = policy->headroom.meets_up_to;
    if (load > 0)
        text_note(report->arena, notes, "“%s” meets the targets up to %.0f%% of this demand.",
                  policy->label, 100 * load);
    else if (policy->headroom.fault)
        text_note(report->arena, notes, "“%s” misses the targets, since %s.", policy->label,
                  policy->headroom.fault);
    else if (policy->headroom.tried)
        text_note(report->arena, notes, "“%s” misses the targets even at the least demand tried.",
                  policy->label);
}

static void put_notes(const struct report *report)
{
    text_list notes = {0};
    EACH_POLICY (report->results, policy)
        note_policy(report, policy, &notes);
    EACH_POLICY (report->results, policy)
        note_headroom(report, policy, &notes);
    for (size_t i = 0; i < report->about->skipped.count; i++) {
        struct remark skipped = report->about->skipped.items[i];
        text_note(report->arena, &notes, "Not tried: %s, since %s.", skipped.subject, skipped.text);
    }
    html_list(report->page, &notes);
}

static void put_glossary(const struct report *report)
{
    text_list lines = {0};
    EACH_POLICY (report->results, policy)
        text_note(report->arena, &lines, "%s: %s.%s Its stack is %s.", policy->label,
                  policy->is_baseline ? "the baseline" : policy->action,
                  policy->in_place_of
                      ? arena_format(report->arena, " That takes the place of this: %s.",
                                     policy->in_place_of)
                      : "",
                  policy->brief_stack);
    html_put(report->page, "<details><summary>What the policies' names mean</summary>");
    html_list(report->page, &lines);
    html_put(report->page, "</details>\n");
}

void section_policies(const struct report *report)
{
    html_section(report->page, "policies", "The policies side by side", "Policies");
    put_headlines(report);
    explain_headlines(report);
    put_glossary(report);
    put_costs(report);
    put_notes(report);
    section_payers(report);
}
