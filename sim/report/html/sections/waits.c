#include "report/delta.h"
#include "report/html/sections/sections.h"
#include "report/html/widgets/bars.h"
#include "report/html/widgets/chart.h"

static void put_reasons(const struct report *report)
{
    struct bar_part parts[REASON_COUNT];
    for (int i = 0; i < REASON_COUNT; i++)
        parts[i] = (struct bar_part){WAIT_CAUSES[i].name, LEDGER_NAMES[WAIT_CAUSES[i].row]};
    struct bars bars = {"The mean wait, by its reason", UNIT_DURATION, NULL, parts, REASON_COUNT};
    EACH_SHOWN (report, policy) {
        double *means = NEW_ARRAY(report->arena, double, REASON_COUNT);
        for (int i = 0; i < REASON_COUNT; i++)
            means[i] = policy->result->waited[i] / policy->result->jobs[COUNT_STARTED];
        const char *note = policy->result->incomplete ? ", incomplete" : "";
        PUSH(report->arena, bars.rows,
             (struct bar){policy->label, policy->colour, means,
                          arena_format(report->arena, "%s%s",
                                       headline_text(policy->result, HEADLINE_WAIT_MEAN).text,
                                       note)});
    }
    html_bars(report->page, &bars);
}

static void explain_reasons(const struct report *report)
{
    html_put(report->page, "<p class=\"note\">");
    for (int i = 0; i < REASON_COUNT; i++) {
        bool met = false;
        EACH_SHOWN (report, policy)
            met |= policy->totals->all.waited[i] > 0;
        if (met)
            html_put(report->page, "<b>%s</b>: %s. ", WAIT_CAUSES[i].name, WAIT_CAUSES[i].meaning);
    }
    html_put(report->page, "</p>");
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
    html_put(page, "<div class=\"pair\"><div>");
    put_reasons(report);
    explain_reasons(report);
    html_put(page, "</div>");
    put_distribution(report);
    html_put(page, "</div><h3>Waits by the size and the class of job</h3>");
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
    html_table_begin(
        report->page, arena_format(report->arena, "recorded %s", DIMENSION_NAMES[grouping.by]),
        arena_format(report->arena, "<%s|Jobs|Mean wait|Median|p95|Longest", grouping.name));
    for (size_t i = 0; i < rows; i++) {
        static const enum use_figure WAITS[] = {USE_WAIT_MEAN, USE_WAIT_P50, USE_WAIT_P95,
                                                USE_WAIT_MAX};
        const struct use_result *group = &report->use->groups[grouping.by].items[i];
        html_table_row(report->page, NULL, group_name(group->name));
        html_table_figure(report->page, UNIT_COUNT, group->figures[USE_WAIT_JOBS]);
        for (size_t j = 0; j < COUNT_OF(WAITS); j++)
            html_table_figure(report->page, UNIT_DURATION, group->figures[WAITS[j]]);
    }
    html_table_end(report->page);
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
