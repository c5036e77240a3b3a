#include "report/html/sections/sections.h"
#include "report/summary/summary.h"

#include <string.h>

static void put_fate(const struct report *report, const char *fate, double rows, double hours)
{
    html_table_row(report->page, NULL, fate);
    html_table_figure(report->page, UNIT_COUNT, rows);
    html_table_figure(report->page, UNIT_AMOUNT, hours);
}

static void put_rows(const struct report *report, const struct trace_result *trace)
{
    html_put(report->page, "<div><h3>What became of the %s</h3>",
             quantity_of(report->arena, UNIT_COUNT, trace->rows, "row"));
    html_table_begin(report->page, "rows",
                     arena_format(report->arena, "<Fate|Rows|%s", report->hours));
    put_fate(report, "read as jobs", trace->jobs, trace->gpu_hours);
    for (size_t i = 0; i < trace->fates.count; i++) {
        struct fate_result fate = trace->fates.items[i];
        put_fate(report, arena_format(report->arena, "%s: %s", fate.fate, fate.cause), fate.rows,
                 fate.gpu_hours);
    }
    html_table_end(report->page);
    html_put(report->page,
             "<p class=\"note\">These are the hours of the whole trace, with each job from its "
             "start to its end. %s%s</p></div>",
             trace->dropped_rows > 0 ? "" : "No row was dropped. ",
             trace->repaired_rows > 0 ? "A repaired row is also a job." : "");
}

static void put_coverage(const struct report *report, const struct trace_result *trace)
{
    html_put(report->page, "<div><h3>How much of the time has each measurement</h3>");
    if (trace->signals.count) {
        html_table_begin(report->page, "coverage", "<Measurement|GPU-hours|Coverage");
        for (size_t i = 0; i < trace->signals.count; i++) {
            struct signal_result signal = trace->signals.items[i];
            html_table_row(report->page, NULL, signal.name);
            if (!strcmp(signal.name, trace->signal))
                html_put(report->page, "<small>read as “busy”</small>");
            html_table_figure(report->page, UNIT_AMOUNT, signal.gpu_hours);
            html_table_figure(report->page, UNIT_SHARE, signal.coverage);
        }
        html_table_end(report->page);
    } else {
        html_missing(report->page, "None of it. Join telemetry with --usage.");
    }
    if (!isnan(trace->telemetry.samples))
        html_put(report->page,
                 "<p class=\"note\">Of %s of telemetry, %s %s dropped or matched no job.</p>",
                 quantity_of(report->arena, UNIT_COUNT, trace->telemetry.samples, "sample"),
                 quantity_text(UNIT_COUNT, trace->telemetry.unused).text,
                 trace->telemetry.unused == 1 ? "was" : "were");
    html_put(report->page, "</div>");
}

static void put_side(const struct report *report, const char *name, const struct waits_result *side)
{
    html_table_row(report->page, NULL, name);
    html_table_figure(report->page, UNIT_COUNT, side->jobs);
    for (enum headline figure = HEADLINE_WAIT_MEAN; figure <= HEADLINE_WAIT_MAX; figure++)
        html_table_figure(report->page, UNIT_DURATION, side->figures[figure]);
}

static void put_validation(const struct report *report)
{
    struct html *page = report->page;
    const struct validation_result *check = &report->about->validation;
    html_put(page, "<h3>Recorded against simulated waits</h3>");
    if (!check->verdict) {
        html_missing(
            page, "The replay was not checked against the record. That takes a trace with a start "
                  "column.");
        return;
    }
    html_table_begin(page, "validation", "<Waits|Jobs|Mean|Median|p95|p99|Longest");
    put_side(report, "Recorded", &check->recorded);
    put_side(report,
             arena_format(report->arena, "Simulated under “%s”%s", check->label,
                          report_has_replicas(report) ? ", over the replicas" : ""),
             &check->simulated);
    html_table_end(page);
    html_put(page, "<p>%s <code>fleetsim validate</code> shows where they differ.</p>",
             answer_validation_verdict(check->verdict));
    const struct study *study = report->comparison->study;
    struct wait_split split =
        wait_split_make(report->arena, study->recorded, study->cluster, report->comparison->window);
    section_wait_split(report, &split);
}

static void put_judgements(const struct report *report)
{
    html_put(report->page, "<h3>What these inputs can judge</h3>");
    html_table_begin(report->page, "judge", "<Policy or question|<Can be judged|<Why");
    for (size_t i = 0; i < report->can_judge.count; i++) {
        const struct answerable *entry = &report->can_judge.items[i];
        html_table_row(report->page, NULL, entry->question);
        html_table_text(report->page, entry->verdict);
        html_put(report->page, "<td class=\"text prose\">%s", entry->reason);
    }
    html_table_end(report->page);
}

static void put_notes(const struct report *report, const char *title, const text_list *notes)
{
    if (!notes->count)
        return;
    html_put(report->page, "<h3>%s</h3>", title);
    html_list(report->page, notes);
}

void section_trust(const struct report *report)
{
    const struct preamble *about = report->about;
    html_section(report->page, "trust", "Can this be trusted?", "Trust");
    put_notes(report, "Warnings", &about->warnings);
    if (report->comparison)
        put_validation(report);
    html_put(report->page, "<div class=\"pair\">");
    put_rows(report, &about->trace);
    put_coverage(report, &about->trace);
    html_put(report->page, "</div>");
    if (report->can_judge.count)
        put_judgements(report);
    put_notes(report, "Assumptions", &about->assumptions);
    put_notes(report, "The site's settings that are not modelled", &about->cluster.not_modelled);
}
