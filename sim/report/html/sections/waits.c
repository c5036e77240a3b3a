#include "report/delta.h"
#include "report/html/sections/sections.h"
#include "report/html/widgets/bars.h"
#include "report/html/widgets/chart.h"
#include "report/remedies.h"

static void put_bars(const struct report *report)
{
    struct bar_part parts[REASON_COUNT];
    for (int i = 0; i < REASON_COUNT; i++)
        parts[i] = (struct bar_part){WAIT_CAUSES[i].name, LEDGER_NAMES[REASON_ROWS[i]]};
    const char *gpus = arena_format(report->arena, "%ss", report->unit);
    struct bars waits = {"The mean wait, by its reason", UNIT_DURATION, NULL, parts, REASON_COUNT};
    struct bars kept_free = {
        arena_format(report->arena, "The %s that each reason kept free, on average", gpus),
        UNIT_AMOUNT, gpus, parts, REASON_COUNT};
    EACH_SHOWN (report, policy) {
        const struct policy_result *result = policy->result;
        double *means = NEW_ARRAY(report->arena, double, REASON_COUNT);
        versus_reasons(report->comparison, (size_t)(policy - report->policies.items), DIMENSIONS, 0,
                       means);
        PUSH(report->arena, waits.rows,
             (struct bar){policy->label, policy->colour, means,
                          arena_format(report->arena, "%s%s",
                                       headline_text(result, HEADLINE_WAIT_MEAN).text,
                                       result->incomplete ? ", incomplete" : "")});
        PUSH(report->arena, kept_free.rows,
             (struct bar){policy->label, policy->colour, result->kept_free,
                          kept_free_text(report->arena, result, reasons_total(result->kept_free))});
    }
    html_put(report->page, "<div class=\"pair\">");
    html_bars(report->page, &waits);
    html_bars(report->page, &kept_free);
    html_put(report->page, "</div>");
}

static void put_table(const struct report *report, const struct policy_result *policy,
                      const double *means, bool with_replays)
{
    struct html *page = report->page;
    double all = reasons_total(means);
    html_table_begin(page, with_replays ? "reasons" : "group reasons",
                     arena_format(report->arena,
                                  "<Reason|Wait a job|Share|%ss kept free, of %s%s%s", report->unit,
                                  with_replays ? "" : "the cluster's ",
                                  quantity_text(UNIT_COUNT, policy->gpus).text,
                                  with_replays ? "|<What the replays show" : ""));
    for (enum reason reason = 0; reason < REASON_COUNT; reason++) {
        if (!(means[reason] > 0))
            continue;
        html_table_row(page, LEDGER_NAMES[REASON_ROWS[reason]], WAIT_CAUSES[reason].name);
        if (with_replays)
            html_put(page, "<small>%s</small>", WAIT_CAUSES[reason].meaning);
        html_table_figure(page, UNIT_DURATION, means[reason]);
        html_table_figure(page, UNIT_SHARE, means[reason] / all);
        html_table_figure(page, UNIT_AMOUNT, policy->kept_free[reason]);
        if (with_replays)
            html_put(page, "<td class=\"text prose\">%s",
                     remedies_of_reason(report->arena, report->results, reason));
    }
    html_table_end(page);
}

void reasons_put_table(const struct report *report, const struct policy_result *policy,
                       const double means[REASON_COUNT])
{
    put_table(report, policy, means, false);
}

void reasons_put_how_to_try(const struct report *report)
{
    html_put(report->page,
             "<p class=\"note\">To replay a change that was not tried, run <code>fleetsim "
             "compare</code> on the same inputs with <code>%s</code>, where CHANGE is its name in "
             "brackets.</p>\n",
             remedies_options(report->arena, report->results));
}

static void put_reasons(const struct report *report)
{
    const struct policy_result *baseline = report->policies.items->result;
    html_put(report->page,
             "<p>%s The %ss that stood free meanwhile show how much room the reason kept from the "
             "waiting jobs. Only a replay shows what a change saves.</p>\n",
             REASONS_ARE_NOT_CAUSES, report->unit);
    double means[REASON_COUNT];
    versus_reasons(report->comparison, 0, DIMENSIONS, 0, means);
    if (reasons_total(means) > 0) {
        html_put(report->page, "<h3>The reasons under “%s”</h3>", baseline->label);
        put_table(report, baseline, means, true);
        reasons_put_how_to_try(report);
    }
    put_bars(report);
}

/* Up to the first mark that no job passed. */
static size_t marks_needed(const struct report *report)
{
    size_t count = 2;
    EACH_SHOWN (report, policy)
        while (count < WAIT_MARKS && policy->record->waits.longer[count - 1])
            count++;
    return count;
}

static void put_distribution(const struct report *report)
{
    struct chart chart = {"How many jobs waited longer than a given time",
                          {"wait", UNIT_DURATION, true},
                          {"jobs that waited longer", UNIT_SHARE},
                          .hides_points = true};
    size_t marks = marks_needed(report);
    EACH_SHOWN (report, policy) {
        const struct wait_curve *waits = &policy->record->waits;
        struct chart_series series = {policy->label, policy->colour, true};
        for (size_t i = 0; i < marks; i++)
            PUSH(report->arena, series.points,
                 (struct chart_point){time_in_seconds(WAIT_MARK_LENGTHS[i]),
                                      (double)waits->longer[i] / (double)waits->jobs});
        PUSH(report->arena, chart.series, series);
    }
    html_chart(report->page, &chart);
}

void section_waits(const struct report *report)
{
    struct html *page = report->page;
    html_section(page, "waits", "Why jobs waited", "Waits");
    bool waited = false;
    EACH_SHOWN (report, policy)
        waited |= policy->totals->all.longest_wait > 0;
    if (!waited) {
        html_missing(page,
                     "No job waited under any policy. To see where queues would begin, try more "
                     "demand (--load 1.5) or a smaller cluster.");
        return;
    }
    put_reasons(report);
    put_distribution(report);
    html_put(page, "<h3>Waits by the size and the class of job</h3>");
    html_tabs_begin(page);
    groups_put_waits(report, BY_SIZE, arena_format(report->arena, "Size in %ss", report->unit),
                     true);
    groups_put_waits(report, BY_CLASS, "Class", false);
    html_tabs_end(page);
}

static void put_recorded(const struct report *report, struct grouping grouping)
{
    size_t rows = grouping_rows(report, grouping);
    if (!rows)
        return;
    html_tab_begin(report->page, grouping.name, grouping.first);
    groups_begin_rows(report, rows);
    html_table_begin(
        report->page, arena_format(report->arena, "recorded %s", DIMENSION_NAMES[grouping.by]),
        arena_format(report->arena, "<%s|Jobs|Mean wait|Median|p95|Longest", grouping.name));
    for (size_t i = 0; i < rows; i++) {
        static const enum use_figure WAITS[] = {USE_WAIT_MEAN, USE_WAIT_P50, USE_WAIT_P95,
                                                USE_WAIT_MAX};
        const struct use_result *group = &report->use->groups[grouping.by].items[i];
        groups_put_row(report, grouping.by, group->name);
        html_table_figure(report->page, UNIT_COUNT, group->figures[USE_WAIT_JOBS]);
        for (size_t j = 0; j < COUNT_OF(WAITS); j++)
            html_table_figure(report->page, UNIT_DURATION, group->figures[WAITS[j]]);
    }
    html_table_end(report->page);
    groups_end_rows(report, rows);
    grouping_note_rest(report, grouping);
    html_tab_end(report->page);
}

void section_recorded_waits(const struct report *report)
{
    static const struct grouping GROUPINGS[] = {{BY_SIZE, "Size", true},
                                                {BY_CLASS, "Class"},
                                                {BY_TEAM, "Team"},
                                                {BY_USER, "User"},
                                                {BY_PARTITION, "Partition"}};
    html_section(report->page, "waits", "Recorded waits", "Waits");
    if (report->use->overall.figures[USE_WAIT_JOBS] == 0) {
        html_missing(report->page,
                     "The trace does not say when its jobs started. Supply a start column.");
        return;
    }
    html_tabs_begin(report->page);
    for (size_t i = 0; i < COUNT_OF(GROUPINGS); i++)
        put_recorded(report, GROUPINGS[i]);
    html_tabs_end(report->page);
}
