#include "report/html/sections/answer.h"
#include "report/summary/advice.h"
#include "report/trend.h"
#include "traces/cluster_check.h"

static struct report report_begin(struct arena *arena, const struct preamble *about,
                                  struct report_origin origin)
{
    struct html *page = NEW(arena, struct html);
    *page = (struct html){arena, .hours = arena_format(arena, "%s-hours", about->unit),
                          .currency = about->currency};
    return (struct report){arena,           page, about, .unit = about->unit, .hours = page->hours,
                           .origin = origin};
}

static void gather_policies(struct report *report, const struct records *records)
{
    for (size_t stack = 0; stack < report->results->policies.count; stack++) {
        const struct policy_result *result = &report->results->policies.items[stack];
        PUSH(report->arena, report->policies,
             (struct shown_policy){result, result->label, html_series_colour(stack),
                                   comparison_replay(report->comparison, stack, 0)->totals,
                                   &records->by_stack[stack]});
    }
}

static const struct recorded_use *recorded_use(struct arena *arena, const struct study *study)
{
    fsim_span window = study->window_kind == WINDOW_STATED ? study->window : WHOLE_TRACE;
    return inspect_use(arena,
                       &(struct inspection){study->trace, study->cluster, study->signal, window});
}

static struct report report_of_policies(struct arena *arena, const struct comparison *comparison,
                                        const struct results *results,
                                        const struct records *records, struct report_origin origin)
{
    struct report report = report_begin(arena, results->about, origin);
    report.comparison = comparison;
    report.results = results;
    report.ranking = ranking_make(arena, results);
    report.use = recorded_use(arena, comparison->study);
    report.showbacks = showback_of_replays(arena, comparison, records);
    gather_policies(&report, records);
    return report;
}

static void put_comparison(const struct report *report)
{
    section_policies(report);
    section_ledger(report);
    bool has_jobs = !ranking_has_no_jobs(&report->ranking); /* else these would blame the trace */
    if (has_jobs) {
        section_outcomes(report);
        section_reconciliation(report);
        section_waits(report);
    }
    section_time(report);
    if (has_jobs) {
        section_groups(report);
        section_teams(report);
        section_showback(report, report->about->window);
        section_use(report);
    }
    section_trust(report);
    section_repeat(report);
}

const char *report_of_comparison(struct arena *arena, const struct comparison *comparison,
                                 const struct results *results, const struct records *records,
                                 struct report_origin origin)
{
    struct report report = report_of_policies(arena, comparison, results, records, origin);
    struct answer answer = answer_of_comparison(arena, results);
    struct first_screen screen = first_screen_of_comparison(&report, &answer);
    section_first_screen(&report, &answer, &screen);
    section_reasoning(&report, &answer, &screen);
    section_how_to_advise(&report);
    put_comparison(&report);
    return html_document(report.page, unbroken(arena, answer.headline));
}

const char *report_of_advice(struct arena *arena, const struct advice *advice,
                             const struct records *records, struct report_origin origin)
{
    struct report report =
        report_of_policies(arena, advice->comparison, advice->results, records, origin);
    struct preamble about = *report.about;
    struct answer answer = answer_of_advice(arena, advice, &(const char *){0});
    about.assumptions = advice->assumptions;
    about.warnings = advice->warnings;
    report.about = &about;
    report.ranking = advice_ranking(arena, advice);
    struct first_screen screen = first_screen_of_advice(&report, advice, &answer);
    section_first_screen(&report, &answer, &screen);
    section_reasoning(&report, &answer, &screen);
    section_advice_steps(&report, advice);
    section_advice_options(&report, advice);
    put_comparison(&report);
    return html_document(report.page, unbroken(arena, answer.headline));
}

const char *report_of_trend(struct arena *arena, const struct trend *trend,
                            struct report_origin origin)
{
    struct answer answer = answer_of_trend(arena, trend);
    struct report report = report_begin(arena, trend->about, origin);
    section_plain_answer(&report, &answer);
    section_trend(&report, trend);
    section_trust(&report);
    section_repeat(&report);
    return html_document(report.page, unbroken(arena, answer.headline));
}

const char *report_of_inspection(struct arena *arena, const struct inspected *found,
                                 struct report_origin origin)
{
    struct answer answer = answer_of_inspection(arena, found);
    struct report report = report_begin(arena, found->about, origin);
    report.can_judge = found->can_judge;
    report.use = found->use;
    PUSH(arena, report.showbacks, showback_of_record(arena, found->subject));
    section_plain_answer(&report, &answer);
    html_section(report.page, "outcomes", "How the jobs ended", "Outcomes");
    section_outcomes(&report);
    section_recorded_waits(&report);
    section_wait_split(&report, &found->subject->split);
    section_teams(&report);
    section_showback(&report, found->load.window);
    section_use(&report);
    section_trust(&report);
    section_repeat(&report);
    return html_document(report.page, answer.headline);
}
