/* Requested against measured, from the trace as it was recorded. */
#include "report/html/sections/sections.h"
#include "report/html/widgets/bars.h"

enum { MOST_HOLDERS = 15 };

struct measure {
    const char *heading, *path;
    double whole;
};

static const struct measure SIGNALS[] = {
    {"GPU-Util", "signals.gpu_util", 100},
    {"GPU-Util at its peak", "signals.gpu_util_peak", 100},
    {"SM activity", "signals.sm_active", 100},
    {"Memory bandwidth", "signals.mem_bw", 100},
    {"Tensor activity", "signals.tensor_active", 100},
    {"MFU", "signals.mfu", 100},
    {0},
};

static const struct measure REQUESTS[] = {
    {"GPUs touched", "gpus_used", 1},
    {"GPU memory, peak", "gpu_memory_used", 1},
    {"Host memory, peak", "host_memory_used", 1},
    {"Time limit used", "time_limit_used", 1},
    {0},
};

static double share_in(const cJSON *group, const struct measure *measure)
{
    return figure_number(group, measure->path) / measure->whole;
}

static bool is_known(const struct report *report, const struct measure *measure)
{
    return !isnan(share_in(json_get(report->use, "overall"), measure));
}

static void put_gauges(const struct report *report, const char *title,
                       const struct measure *measures, const char *remedy)
{
    struct bars bars = {title, UNIT_SHARE, NULL, &(struct bar_part){"mean", "plain"},
                        1,     .whole = 1};
    for (; measures->heading; measures++) {
        double share = share_in(json_get(report->use, "overall"), measures);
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
                         const cJSON *group)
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
    const cJSON *groups = json_get(report->use, grouping.key);
    bool measured = figure_number(report->use, "overall.coverage") > 0;
    group_list shown = groups_largest(report->arena, groups);
    html_tab_begin(report->page, grouping.name, grouping.first);
    html_table_begin(report->page, arena_format(report->arena, "use %s", grouping.key),
                     arena_format(report->arena, "<%s|Jobs|%s%s", grouping.name, report->hours,
                                  measured ? "|Measured" : ""));
    put_measures(report, SIGNALS, NULL);
    put_measures(report, REQUESTS, NULL);
    for (size_t i = 0; i < shown.count; i++) {
        html_table_row(report->page, NULL, group_name(shown.items[i]->string));
        report_figure(report, UNIT_COUNT, shown.items[i], "jobs");
        report_figure(report, UNIT_AMOUNT, shown.items[i], "gpu_hours");
        if (measured)
            report_figure(report, UNIT_SHARE, shown.items[i], "coverage");
        put_measures(report, SIGNALS, shown.items[i]);
        put_measures(report, REQUESTS, shown.items[i]);
    }
    html_table_end(report->page);
    groups_note_rest(report, groups, shown.count);
    html_tab_end(report->page);
}

static void put_groupings(const struct report *report)
{
    static const struct grouping GROUPINGS[] = {{"by_class", "Class", true},
                                                {"by_team", "Team"},
                                                {"by_user", "User"},
                                                {"by_partition", "Partition"},
                                                {"by_size", "Size"}};
    html_tabs_begin(report->page);
    for (size_t i = 0; i < COUNT_OF(GROUPINGS); i++)
        if (groups_named(json_get(report->use, GROUPINGS[i].key)))
            put_grouping(report, GROUPINGS[i]);
    html_tabs_end(report->page);
}

static void put_holder(const struct report *report, const cJSON *holder)
{
    html_table_row(report->page, NULL, json_text(holder, "job_id"));
    html_put(report->page, "<small>%s</small>", json_text(holder, "name"));
    html_table_text(report->page, json_text(holder, "user"));
    html_table_text(report->page, json_text(holder, "team"));
    report_figure(report, UNIT_AMOUNT, holder, "gpus");
    report_figure(report, UNIT_DURATION, holder, "duration");
    report_figure(report, UNIT_SHARE, holder, "busy");
    report_figure(report, UNIT_AMOUNT, holder, "idle_gpu_hours");
    html_table_text(report->page, json_text(holder, "cause"));
}

static void put_holders(const struct report *report)
{
    const cJSON *holder = json_get(report->use, "idle_holders")->child;
    if (!holder)
        return;
    html_put(report->page, "<h3>The jobs that held the most idle time</h3>");
    html_table_begin(report->page, "holders",
                     "<Job|<User|<Team|GPUs|Ran for|Busy|Idle GPU-hours|<Likely cause");
    for (int i = 0; holder && i < MOST_HOLDERS; holder = holder->next, i++)
        put_holder(report, holder);
    html_table_end(report->page);
    html_put(report->page,
             "<p class=\"note\">A cause is a hint from the job's averages, not a diagnosis.</p>\n");
}

void section_use(const struct report *report)
{
    struct html *page = report->page;
    html_section(page, "use", "Requested against measured", "Use");
    html_put(page, "<p class=\"note\">The jobs as they were recorded, with no replay. Each figure "
                   "is a mean over the jobs that have it.</p><div class=\"pair\">");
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
