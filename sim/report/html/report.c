#include "report/delta.h"
#include "report/html/sections/sections.h"
#include "report/summary/advice.h"
#include "report/trend.h"
#include "traces/cluster_check.h"

#include <ctype.h>
#include <string.h>

static void put_tile(const struct report *report, const char *what, const char *figure,
                     const char *detail)
{
    html_put(report->page, "<div>%s<b>%s</b>%s</div>", what, figure, detail);
}

static void put_waste_tile(const struct report *report, const struct shown_policy *baseline)
{
    const double *hours = baseline->totals->ledger;
    const char *detail = report->hours;
    if (!baseline->totals->measured) {
        put_tile(report, "Held but idle", "unknown", "use was not measured");
        return;
    }
    if (baseline->record->bill) {
        double money[LEDGER_ROWS];
        bill_ledger(baseline->record->bill, hours, money);
        detail = arena_format(report->arena, "%s, priced at %s", detail,
                              quantity_money(causes_waste(money), report->about->currency).text);
    }
    put_tile(report,
             hours[LEDGER_IDLE_SERVING] > 0 ? "Held but idle, serving aside" : "Held but idle",
             arena_format(report->arena, "%s%s", versus_bound(baseline->result),
                          quantity_text(UNIT_AMOUNT, causes_waste(hours)).text),
             detail);
}

static void put_wait_tile(const struct report *report, const struct policy_result *baseline)
{
    const policy_list *leaders = &report->ranking.leaders;
    struct number_text wait = headline_text(baseline, HEADLINE_WAIT_MEAN);
    if (leaders->count != 1 ||
        !(leaders->items[0]->figures[HEADLINE_WAIT_MEAN] < baseline->figures[HEADLINE_WAIT_MEAN])) {
        put_tile(report, "Mean wait", wait.text,
                 arena_format(report->arena, "95th percentile: %s",
                              headline_text(baseline, HEADLINE_WAIT_P95).text));
        return;
    }
    put_tile(report, "Mean wait",
             arena_format(report->arena, "%s → %s", wait.text,
                          headline_text(leaders->items[0], HEADLINE_WAIT_MEAN).text),
             arena_format(report->arena, "with “%s”", leaders->items[0]->label));
}

static void put_tiles(const struct report *report)
{
    const struct shown_policy *baseline = report->policies.items;
    const char *of_all = arena_format(report->arena, "of the installed %s time", report->unit);
    bool measured = baseline->totals->measured;
    html_put(report->page, "<div class=\"tiles\">");
    put_tile(report, arena_format(report->arena, "Allocated under “%s”", baseline->label),
             headline_text(baseline->result, HEADLINE_ALLOCATION).text, of_all);
    put_tile(report, "Busy",
             measured ? versus_busy_text(report->arena, baseline->result) : "unknown",
             measured ? of_all : "use was not measured");
    put_waste_tile(report, baseline);
    put_wait_tile(report, baseline->result);
    html_put(report->page, "</div>\n");
}

/* Keeps "2.0 h" on one line. */
static const char *unbroken(struct arena *arena, const char *text)
{
    static const char *const UNITS[] = {" s", " min", " h", " d"};
    text_buffer out = {0};
    for (const char *at = text; *at; at++) {
        bool binds = false;
        for (size_t i = 0; i < COUNT_OF(UNITS) && at > text && isdigit((unsigned char)at[-1]); i++)
            binds |=
                text_starts_with(at, UNITS[i]) && !isalpha((unsigned char)at[strlen(UNITS[i])]);
        text_append_n(arena, &out, binds ? "\u00a0" : at, binds ? strlen("\u00a0") : 1);
    }
    return out.items;
}

static bool is_deserted(const struct ranking *ranking)
{
    return ranking_has_no_jobs(ranking) && !(ranking->baseline->figures[HEADLINE_ALLOCATION] > 0);
}

static void put_answer(const struct report *report, const struct answer *answer)
{
    struct html *page = report->page;
    size_t warnings = report->about->warnings.count;
    html_put(page, "<p class=\"note\">%s", answer->setting);
    if (warnings)
        html_put(page, " <a href=\"#trust\">Read the %s first.</a>",
                 warnings > 1 ? arena_format(report->arena, "%zu warnings", warnings) : "warning");
    html_put(page, "</p>\n");
    if (report->origin.note)
        html_put(page, "<p class=\"banner\">%s</p>\n", report->origin.note);
    for (size_t i = 0; i < answer->cautions.count; i++)
        html_put(page, "<p class=\"banner\">%s</p>\n", answer->cautions.items[i]);
    if (report->policies.count && !is_deserted(&report->ranking))
        put_tiles(report);
    html_put(page, "<dl class=\"answer\">");
    for (size_t i = 0; i < answer->parts.count; i++)
        html_put(page, "<dt>%s</dt><dd>%s</dd>\n", answer->parts.items[i].topic,
                 unbroken(report->arena, answer->parts.items[i].text.items));
    html_put(page, "</dl>\n");
}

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
        section_waits(report);
    }
    section_time(report);
    if (has_jobs) {
        section_groups(report);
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
    put_answer(&report, &answer);
    put_comparison(&report);
    return html_document(report.page, unbroken(arena, answer.headline));
}

const char *report_of_advice(struct arena *arena, const struct advice *advice,
                             const struct records *records, struct report_origin origin)
{
    struct report report =
        report_of_policies(arena, advice->comparison, advice->results, records, origin);
    struct preamble about = *report.about;
    const char *lead;
    struct answer answer = answer_of_advice(arena, advice, &lead);
    about.assumptions = advice->assumptions;
    about.warnings = advice->warnings;
    report.about = &about;
    /* The comparison is not to put forward another option than the advice does. */
    report.ranking.leaders = (policy_list){0};
    if (advice->recommended)
        PUSH(arena, report.ranking.leaders, advice->recommended->result);
    html_put(report.page, "<p><b>%s</b></p>\n", unbroken(arena, lead));
    put_answer(&report, &answer);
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
    put_answer(&report, &answer);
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
    put_answer(&report, &answer);
    html_section(report.page, "outcomes", "How the jobs ended", "Outcomes");
    section_outcomes(&report);
    section_recorded_waits(&report);
    section_wait_split(&report, &found->subject->split);
    section_use(&report);
    section_trust(&report);
    section_repeat(&report);
    return html_document(report.page, answer.headline);
}
