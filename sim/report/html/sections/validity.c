#include "report/html/sections/sections.h"
#include "report/summary/summary.h"
#include "study/results/results.h"

static void put_fate(const struct report *report, const cJSON *trace, const char *fate)
{
    const cJSON *hours = json_get(json_get(trace, "gpu_hours_by_cause"), fate);
    const cJSON *cause;
    cJSON_ArrayForEach (cause, json_get(trace, fate)) {
        html_table_row(report->page, NULL,
                       arena_format(report->arena, "%s: %s", fate, cause->string));
        html_table_figure(report->page, UNIT_COUNT, cause->valuedouble);
        html_table_figure(report->page, UNIT_AMOUNT, json_number(hours, cause->string));
    }
}

static void put_rows(const struct report *report, const cJSON *trace)
{
    html_put(report->page, "<div><h3>What became of the %s rows</h3>",
             quantity_at(UNIT_COUNT, trace, "rows").text);
    html_table_begin(report->page, "rows",
                     arena_format(report->arena, "<Fate|Rows|%s", report->hours));
    html_table_row(report->page, NULL, "read as jobs");
    report_figure(report, UNIT_COUNT, trace, "jobs");
    report_figure(report, UNIT_AMOUNT, trace, "gpu_hours");
    put_fate(report, trace, "merged");
    put_fate(report, trace, "dropped");
    put_fate(report, trace, "repaired");
    html_table_end(report->page);
    html_put(report->page, "<p class=\"note\">%s%s</p></div>",
             json_get(trace, "dropped")->child ? "" : "No row was dropped. ",
             json_get(trace, "repaired")->child ? "A repaired row is also a job." : "");
}

static void put_samples(const struct report *report, const cJSON *usage)
{
    double unused = 0;
    const cJSON *cause;
    cJSON_ArrayForEach (cause, json_get(usage, "dropped"))
        unused += cause->valuedouble;
    cJSON_ArrayForEach (cause, json_get(usage, "unmatched"))
        unused += cause->valuedouble;
    html_put(report->page,
             "<p class=\"note\">Of %s samples of telemetry, %s were dropped or matched no job.</p>",
             quantity_at(UNIT_COUNT, usage, "samples").text,
             quantity_text(UNIT_COUNT, unused).text);
}

static void put_coverage(const struct report *report, const cJSON *trace)
{
    const cJSON *signals = json_get(trace, "signals");
    html_put(report->page, "<div><h3>How much of the time has each measurement</h3>");
    if (signals->child) {
        html_table_begin(report->page, "coverage", "<Measurement|GPU-hours|Coverage");
        for (const cJSON *signal = signals->child; signal; signal = signal->next) {
            html_table_row(report->page, NULL, signal->string);
            if (signal == json_get(signals, json_text(trace, "signal")))
                html_put(report->page, "<small>read as “busy”</small>");
            report_figure(report, UNIT_AMOUNT, signal, "gpu_hours");
            report_figure(report, UNIT_SHARE, signal, "coverage");
        }
        html_table_end(report->page);
    } else {
        html_missing(report->page, "None of it. Join telemetry with --usage.");
    }
    if (json_get(trace, "usage"))
        put_samples(report, json_get(trace, "usage"));
    html_put(report->page, "</div>");
}

static void put_side(const struct report *report, const char *name, const cJSON *side)
{
    static const char *const PATHS[] = {"wait.mean", "wait.p50", "wait.p95", "wait.p99",
                                        "wait.max"};
    html_table_row(report->page, NULL, name);
    report_figure(report, UNIT_COUNT, side, "jobs");
    for (size_t i = 0; i < COUNT_OF(PATHS); i++)
        report_figure(report, UNIT_DURATION, side, PATHS[i]);
}

static void put_validation(const struct report *report)
{
    struct html *page = report->page;
    const cJSON *check = json_get(report->document, "validation");
    html_put(page, "<h3>Recorded against simulated waits</h3>");
    if (!check) {
        html_missing(
            page, "The replay was not checked against the record. That takes a trace with a start "
                  "column.");
        return;
    }
    html_table_begin(page, "validation", "<Waits|Jobs|Mean|Median|p95|p99|Longest");
    put_side(report, "Recorded", json_get(check, "recorded"));
    put_side(report,
             arena_format(report->arena, "Simulated under “%s”%s", json_text(check, "label"),
                          report_has_replicas(report) ? ", over the replicas" : ""),
             json_get(check, "simulated"));
    html_table_end(page);
    html_put(
        page,
        "<p>%s <code>fleetsim validate</code> shows where they differ, and the likely causes.</p>",
        answer_validation_verdict(check));
}

static void put_judgements(const struct report *report)
{
    html_put(report->page, "<h3>What these inputs can judge</h3>");
    html_table_begin(report->page, "judge", "<Policy or question|<Can be judged|<Why");
    const cJSON *entry;
    cJSON_ArrayForEach (entry, json_get(report->document, "can_judge")) {
        html_table_row(report->page, NULL, json_text(entry, "question"));
        html_table_text(report->page, json_text(entry, "verdict"));
        html_put(report->page, "<td class=\"text prose\">%s", json_text(entry, "reason"));
    }
    html_table_end(report->page);
}

static void put_notes(const struct report *report, const char *title, const cJSON *parent,
                      const char *key)
{
    text_list notes = results_notes(report->arena, parent, key);
    if (!notes.count)
        return;
    html_put(report->page, "<h3>%s</h3>", title);
    html_list(report->page, &notes);
}

void section_trust(const struct report *report)
{
    const cJSON *trace = json_get(report->document, "trace");
    html_section(report->page, "trust", "Can this be trusted?", "Trust");
    put_notes(report, "Warnings", report->document, "warnings");
    if (report->comparison)
        put_validation(report);
    html_put(report->page, "<div class=\"pair\">");
    put_rows(report, trace);
    put_coverage(report, trace);
    html_put(report->page, "</div>");
    if (!report->comparison)
        put_judgements(report);
    put_notes(report, "Assumptions", report->document, "assumptions");
    put_notes(report, "The site's settings that are not modelled",
              json_get(report->document, "cluster"), "not_modelled");
}
