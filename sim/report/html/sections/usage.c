/* Requested against measured, from the trace as it was recorded. */
#include "report/html/sections/sections.h"
#include "report/html/widgets/bars.h"

enum { MOST_HOLDERS = 15 };

struct measure {
    const char *heading;
    enum use_figure figure;
    double whole;
};

static const struct measure SIGNALS[] = {
    {"GPU-Util", USE_SIGNAL(FIGURE_GPU_UTIL), 100},
    {"SM activity", USE_SIGNAL(FIGURE_SM_ACTIVE), 100},
    {"Memory bandwidth", USE_SIGNAL(FIGURE_MEM_BW), 100},
    {"Tensor activity", USE_SIGNAL(FIGURE_TENSOR_ACTIVE), 100},
    {"MFU", USE_SIGNAL(FIGURE_MFU), 100},
    {0},
};

static const struct measure REQUESTS[] = {
    {"GPUs touched", USE_GPUS_USED, 1},
    {"GPU memory, peak", USE_GPU_MEMORY, 1},
    {"Host memory, peak", USE_HOST_MEMORY, 1},
    {"Time limit used", USE_TIME_LIMIT, 1},
    {0},
};

static double share_in(const struct use_result *group, const struct measure *measure)
{
    return group->figures[measure->figure] / measure->whole;
}

static bool is_known(const struct report *report, const struct measure *measure)
{
    return !isnan(share_in(&report->use->overall, measure));
}

static void put_gauges(const struct report *report, const char *title,
                       const struct measure *measures, const char *remedy)
{
    struct bars bars = {title, UNIT_SHARE, NULL, &(struct bar_part){"mean", "plain"},
                        1,     .whole = 1};
    for (; measures->heading; measures++) {
        double share = share_in(&report->use->overall, measures);
        if (!isnan(share))
            PUSH(report->arena, bars.rows,
                 (struct bar){measures->heading, NULL,
                              arena_copy(report->arena, &share, 1, sizeof share)});
    }
    html_put(report->page, "<div>");
    if (bars.rows.count) {
        html_bars(report->page, &bars);
    } else {
        html_put(report->page, "<h3>%s</h3>", title);
        html_missing(report->page, remedy);
    }
    html_put(report->page, "</div>");
}

/* The headings, where `group` is NULL. */
static void put_measures(const struct report *report, const struct measure *measures,
                         const struct use_result *group)
{
    for (; measures->heading; measures++) {
        if (is_known(report, measures) && group)
            html_table_figure(report->page, UNIT_SHARE, share_in(group, measures));
        else if (is_known(report, measures))
            html_table_heading(report->page, NULL, measures->heading);
    }
}

static void put_grouping(const struct report *report, struct grouping grouping)
{
    size_t rows = grouping_rows(report, grouping);
    if (!rows)
        return;
    bool measured = report->use->overall.figures[USE_COVERAGE] > 0;
    html_tab_begin(report->page, grouping.name, grouping.first);
    groups_begin_rows(report, rows);
    html_table_begin(report->page,
                     arena_format(report->arena, "use %s", DIMENSION_NAMES[grouping.by]),
                     arena_format(report->arena, "<%s|Jobs|%s, whole runs%s", grouping.name,
                                  report->hours, measured ? "|Measured" : ""));
    put_measures(report, SIGNALS, NULL);
    put_measures(report, REQUESTS, NULL);
    for (size_t i = 0; i < rows; i++) {
        const struct use_result *group = &report->use->groups[grouping.by].items[i];
        groups_put_row(report, grouping.by, group->name);
        html_table_figure(report->page, UNIT_COUNT, group->figures[USE_JOBS]);
        html_table_figure(report->page, UNIT_AMOUNT, group->figures[USE_GPU_HOURS]);
        if (measured)
            html_table_figure(report->page, UNIT_SHARE, group->figures[USE_COVERAGE]);
        put_measures(report, SIGNALS, group);
        put_measures(report, REQUESTS, group);
    }
    html_table_end(report->page);
    groups_end_rows(report, rows);
    grouping_note_rest(report, grouping);
    html_tab_end(report->page);
}

static void put_groupings(const struct report *report)
{
    static const struct grouping GROUPINGS[] = {{BY_CLASS, "Class", true},
                                                {BY_TEAM, "Team"},
                                                {BY_USER, "User"},
                                                {BY_PARTITION, "Partition"},
                                                {BY_SIZE, "Size"}};
    html_tabs_begin(report->page);
    for (size_t i = 0; i < COUNT_OF(GROUPINGS); i++)
        put_grouping(report, GROUPINGS[i]);
    html_tabs_end(report->page);
}

static void put_holder(const struct report *report, const struct idle_holder *holder,
                       bool with_team)
{
    struct html *page = report->page;
    html_table_row(page, NULL, holder->job_id);
    if (*holder->name)
        html_put(page, "<small>%s</small>", holder->name);
    html_table_text(page, holder->user);
    if (with_team)
        html_table_text(page, holder->team);
    html_table_figure(page, UNIT_AMOUNT, holder->gpus);
    html_table_figure(page, UNIT_DURATION, holder->duration);
    html_table_figure(page, UNIT_SHARE, holder->busy);
    html_table_figure(page, UNIT_AMOUNT, holder->idle_gpu_hours);
    html_put(page, "<td class=\"text cause\">%s<td class=\"text prose%s\">%s", holder->cause,
             holder->next_time ? " ask" : "",
             holder->next_time ? holder->next_time
                               : "Nothing measured supports a smaller request.");
}

void usage_put_holders(const struct report *report, const idle_holders *holders, const char *team)
{
    html_table_begin(
        report->page, team ? arena_format(report->arena, "holders of %s", team) : "holders",
        arena_format(report->arena,
                     "<Job|<User%s|GPUs|Ran for|Busy|Idle GPU-hours, whole run|<Likely "
                     "cause|<Next time",
                     team ? "" : "|<Team"));
    for (size_t i = 0; i < holders->count && i < MOST_HOLDERS; i++)
        put_holder(report, &holders->items[i], !team);
    html_table_end(report->page);
}

void usage_explain_holders(const struct report *report)
{
    html_put(report->page,
             "<p class=\"note\">A likely cause is a hint from the job's averages. A smaller "
             "request is suggested only where the job's own measurements support it: which of its "
             "GPUs worked, when they paused, or how much memory it took. A MIG slice is a part of "
             "one GPU, which the site may or may not offer.</p>\n");
}

static void put_holders(const struct report *report)
{
    if (!report->use->holders.count)
        return;
    html_put(report->page, "<h3>The jobs that held the most idle time</h3>");
    usage_put_holders(report, &report->use->holders, NULL);
    usage_explain_holders(report);
}

void section_use(const struct report *report)
{
    struct html *page = report->page;
    html_section(page, "use", "Requested against measured", "Use");
    html_put(page, "<p class=\"note\">");
    reconcile_put_basis(report);
    html_put(page, " Each share is a mean over the jobs that have it.</p><div class=\"pair\">");
    put_gauges(report, "How much of the request was used", REQUESTS,
               "Supply time limits, or gpus_used and gpu_mem_gb, to see how much of each request "
               "was used.");
    put_gauges(report, "How hard the hardware worked", SIGNALS,
               "No use was measured, so no time is known to be busy or idle. Join DCGM, Prometheus "
               "or jobstats telemetry with --usage, or supply a gpu_util column.");
    html_put(page, "</div>");
    if (is_known(report, &SIGNALS[0]))
        html_put(
            page,
            "<p class=\"note\">GPU-Util is the time in which any kernel ran, however small. SM "
            "activity is how much of the GPU those kernels filled, and is nearer the truth.</p>\n");
    put_groupings(report);
    put_holders(report);
}
