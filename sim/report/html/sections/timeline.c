/* The plots over time. Their x is the timeline's step, so zoom.js need only move the viewBox. */
#include "report/delta.h"
#include "report/html/sections/sections.h"
#include "report/html/widgets/axis.h"
#include "report/html/widgets/png.h"

enum node_state { NODE_EMPTY, NODE_MOSTLY_FREE, NODE_MOSTLY_HELD, NODE_FULL, NODE_STATES };

static const struct {
    const char *name, *colour;
    uint8_t rgb[3]; /* of that class in report.css */
} STATES[NODE_STATES] = {
    {"Empty or down", "free_no_demand", {0xe9, 0xed, 0xf1}},
    {"Up to half held", "partly_low", {0x00, 0x79, 0x5c}},
    {"Over half held", "partly_high", {0x4f, 0xb3, 0x95}},
    {"Fully held", "allocated", {0xb4, 0xc8, 0xe0}},
};

struct scales {
    struct axis time, held, queued;
    double steps; /* the last may be a part of one */
    bool has_queue;
};

static double allocated_in(const struct timeline_step *step)
{
    return ledger_allocated(step->ledger);
}

static double at_most_busy_in(const struct timeline_step *step)
{
    return step->ledger[LEDGER_BUSY] + step->ledger[LEDGER_UNMEASURED];
}

static double busy_in(const struct timeline_step *step)
{
    return step->ledger[LEDGER_BUSY];
}

static double queued_in(const struct timeline_step *step)
{
    return step->queued_gpus;
}

struct layer {
    const char *name, *colour;
    double (*hours_in)(const struct timeline_step *step);
};

static double mean_in(const struct timeline_step *step, double hours)
{
    return hours / time_in_hours(step->span.to - step->span.from);
}

static struct scales scales_of(const struct report *report)
{
    const struct timeline *first = report->policies.items->record->timeline;
    double length = time_in_seconds(first->window.to - first->window.from);
    double from = time_in_seconds(first->window.from);
    struct scales scales = {
        {"time since the window began", UNIT_DURATION, .high = length},
        {arena_format(report->arena, "%ss held", report->unit)},
        {arena_format(report->arena, "%ss that waiting jobs ask for", report->unit)},
        length / time_in_seconds(first->step)};
    if (report->about->window.has_dates)
        scales.time = (struct axis){"UTC", UNIT_DATE, false, from, from + length};
    EACH_SHOWN (report, policy) {
        const struct timeline *timeline = policy->record->timeline;
        scales.held.high = fmax(scales.held.high, gpus_as_number(timeline->installed));
        for (const struct timeline_step *step = timeline->steps;
             step < timeline->steps + timeline->count; step++)
            scales.queued.high = fmax(scales.queued.high, mean_in(step, queued_in(step)));
    }
    scales.has_queue = scales.queued.high > 0;
    if (!scales.has_queue)
        scales.queued.title = "nothing was queued";
    axis_round(&scales.held);
    axis_round(&scales.queued);
    return scales;
}

static void plot_begin(struct html *page, const struct scales *scales, const char *style,
                       const struct axis *upright, bool has_scale)
{
    html_put(page, "<div class=\"plot timed %s\"><svg role=\"img\" aria-label=\"%s, over time\">",
             style, upright->title);
    axis_put_x(page, &scales->time);
    if (has_scale)
        axis_put_y(page, upright);
    else
        html_put(page, "<text y=\"-10\">%s</text>", upright->title);
    html_put(page, "<svg class=\"zoomed\" viewBox=\"0 0 %.9g %.9g\" preserveAspectRatio=\"none\">",
             scales->steps, upright->high);
}

static void plot_end(struct html *page)
{
    html_put(page, "</svg></svg></div>\n");
}

static void put_layer(struct html *page, const struct timeline *timeline, const struct axis *axis,
                      struct layer layer)
{
    html_put(
        page,
        "<path class=\"area %s\" data-name=\"%s\" transform=\"matrix(1 0 0 -1 0 %.9g)\" d=\"M0 0",
        layer.colour, layer.name, axis->high);
    for (size_t i = 0; i < timeline->count; i++) {
        double mean = mean_in(&timeline->steps[i], layer.hours_in(&timeline->steps[i]));
        html_put(page, mean < 99.95 ? "V%.3gh1" : "V%.0fh1", mean < 0.005 ? 0 : mean);
    }
    html_put(page, "V0\"/>");
}

static void put_held(const struct report *report, const struct shown_policy *policy,
                     const struct scales *scales)
{
    struct html *page = report->page;
    const struct timeline *timeline = policy->record->timeline;
    double top = scales->held.high - gpus_as_number(timeline->installed);
    plot_begin(page, scales, "bare", &scales->held, true);
    put_layer(page, timeline, &scales->held,
              (struct layer){"Allocated", "allocated", allocated_in});
    if (versus_partly_measured(policy->result))
        put_layer(page, timeline, &scales->held,
                  (struct layer){"Busy or not measured", "unmeasured", at_most_busy_in});
    if (policy->totals->measured)
        put_layer(page, timeline, &scales->held, (struct layer){"Busy", "busy", busy_in});
    html_put(page, "<g class=\"installed\"><path class=\"line\" d=\"M0 %.9gH%zu\"/></g>", top,
             timeline->count);
    plot_end(page);
}

static enum node_state state_of(fsim_gpus held, fsim_gpus installed)
{
    if (held <= 0 || held >= installed)
        return held <= 0 ? NODE_EMPTY : NODE_FULL;
    return 2 * held <= installed ? NODE_MOSTLY_FREE : NODE_MOSTLY_HELD;
}

static const char *picture_of(struct arena *arena, const struct node_map *map)
{
    size_t width = map->timeline->count;
    uint8_t *pixels = NEW_ARRAY(arena, uint8_t, width * map->rows.count);
    uint8_t colours[3 * NODE_STATES];
    for (size_t i = 0; i < sizeof colours; i++)
        colours[i] = STATES[i / 3].rgb[i % 3];
    for (size_t y = 0; y < map->rows.count; y++) {
        fsim_gpus held = 0;
        for (size_t x = 0; x < width; x++) {
            held += map->rows.items[y].changes[x];
            pixels[y * width + x] = (uint8_t)state_of(held, map->rows.items[y].gpus);
        }
    }
    return png_address(arena,
                       &(struct picture){width, map->rows.count, pixels, colours, NODE_STATES});
}

static void put_map(const struct report *report, const struct node_map *map,
                    const struct scales *scales)
{
    const char *title =
        map->rows.count < map->gpu_nodes
            ? arena_format(report->arena, "%zu of %s nodes, evenly chosen", map->rows.count,
                           quantity_text(UNIT_COUNT, (double)map->gpu_nodes).text)
        : map->rows.count == 1
            ? "1 node"
            : arena_format(report->arena, "%zu nodes, a row for each", map->rows.count);
    plot_begin(report->page, scales, "map", &(struct axis){title, .high = (double)map->rows.count},
               false);
    html_put(report->page, "<image width=\"%zu\" height=\"%zu\" href=\"%s\" data-nodes=\"",
             map->timeline->count, map->rows.count, picture_of(report->arena, map));
    for (size_t i = 0; i < map->rows.count; i++)
        html_put(report->page, "%s\n", map->rows.items[i].name);
    html_put(report->page, "\"/>");
    plot_end(report->page);
    html_put(report->page, "<p class=\"legend nodes\">");
    for (int state = 0; state < NODE_STATES; state++)
        html_key(report->page, STATES[state].colour, STATES[state].name);
    html_put(report->page, "</p>");
}

static bool has_worst_day(const struct record *record)
{
    return record->backlog->last + 1 - record->backlog->first < record->timeline->count;
}

static void put_queued(struct html *page, const struct record *record, const struct scales *scales,
                       const char *style)
{
    const struct backlog *backlog = record->backlog;
    plot_begin(page, scales, style, &scales->queued, scales->has_queue);
    if (has_worst_day(record))
        html_put(page, "<rect class=\"area worst_day\" x=\"%zu\" width=\"%zu\" height=\"100%%\"/>",
                 backlog->first, backlog->last + 1 - backlog->first);
    put_layer(page, record->timeline, &scales->queued,
              (struct layer){"Queued", "queued", queued_in});
    plot_end(page);
}

static void put_legend(struct html *page, const struct shown_policy *policy)
{
    html_put(page, "<p class=\"legend\">");
    html_key(page, "installed", "Installed");
    html_key(page, "allocated", "Allocated");
    if (policy->totals->measured)
        html_key(page, "busy", "Busy");
    if (versus_partly_measured(policy->result))
        html_key(page, "unmeasured", CAUSES[LEDGER_UNMEASURED].name);
    html_key(page, "queued", "Queued");
    if (has_worst_day(policy->record))
        html_key(page, "worst_day", "The worst day");
    html_put(page, "</p>");
}

static void put_policy(const struct report *report, const struct shown_policy *policy,
                       const struct scales *scales)
{
    bool has_map = policy->record->map->rows.count > 1;
    html_tab_begin(report->page, policy->label, policy == report->policies.items);
    html_put(report->page, "<figure>");
    put_legend(report->page, policy);
    put_held(report, policy, scales);
    put_queued(report->page, policy->record, scales, has_map ? "low bare" : "low");
    if (has_map)
        put_map(report, policy->record->map, scales);
    html_put(report->page, "</figure>");
    section_backlog(report, policy->record);
    html_tab_end(report->page);
}

void section_time(const struct report *report)
{
    struct html *page = report->page;
    const struct record *first = report->policies.items->record;
    html_section(page, "time", "Over time", "Over time");
    if (!(report->ranking.baseline->installed_gpu_hours > 0)) {
        html_missing(page, "The window holds no GPU time. Supply jobs and nodes with GPUs.");
        return;
    }
    struct scales scales = scales_of(report);
    html_put(page, "<div id=\"timeline\" data-from=\"%.3f\" data-step=\"%.3f\" data-dates=\"%d\">",
             scales.time.low, time_in_seconds(first->timeline->step),
             scales.time.unit == UNIT_DATE);
    html_tabs_begin(page);
    EACH_SHOWN (report, policy)
        put_policy(report, policy, &scales);
    html_tabs_end(page);
    html_put(page,
             "</div><p class=\"note\">The curves are means over steps of %s, on the same scales "
             "for every policy.",
             duration_format(first->timeline->step).text);
    if (first->map->rows.count > 1)
        html_put(page, " The map shows each node in the middle of each step.");
    else
        html_put(page, " For a map of the nodes, supply a cluster file with more than one.");
    html_put(page,
             " A partly held node is fragmented: what is left over on it is of no use to a job "
             "that needs a whole node.</p><p class=\"note\">The tables give means over their span, "
             "from the replay of the trace as it is. The worst day is the 24 hours in which most "
             "was queued. A reason is what stood in a job's way, and need not be what would "
             "shorten its wait. Outside the worst day the page names only the teams, users and "
             "nodes that had the largest days, so “Others” may hide a large one. Each policy's "
             "jobs.csv and runs.csv name them all.</p>");
}
