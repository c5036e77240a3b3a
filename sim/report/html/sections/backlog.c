/* Under the plots over time: who was queued on the worst day, and the fragmented nodes. The tables
 * carry their steps, from which backlog.js fills them for any other span. */
#include "report/html/sections/sections.h"

#include <math.h>

struct listing {
    struct html *page;
    const struct timeline *timeline;
    enum backlog_view view;
    const struct backlog_table *table;
    double hours; /* of the worst day */
};

static const char *name_of(const struct listing *listing, const struct backlog_row *row)
{
    return listing->view == BACKLOG_REASONS ? WAIT_CAUSES[row->number].name : group_name(row->name);
}

static void put_run(struct html *page, double tenths, size_t length)
{
    html_put(page, "%s", number_format(tenths).text);
    if (length > 1)
        html_put(page, "*%s", number_format((double)length).text);
    html_put(page, " ");
}

/* Each step's mean in tenths of a GPU, with "7*3" for "7 7 7". It is the running sum that is
 * rounded, so that errors do not add up over a span. */
static void put_steps(const struct listing *listing, const struct backlog_row *row)
{
    double scale = 10 / time_in_hours(listing->timeline->step);
    double sum = 0;
    double run = 0;
    size_t length = 0;
    for (size_t step = 0, next = 0; next < row->steps.count; step++, length++) {
        double before = round(sum);
        if (row->steps.items[next].number == step)
            sum += scale * row->steps.items[next++].gpu_hours;
        if (length && round(sum) - before != run) {
            put_run(listing->page, run, length);
            length = 0;
        }
        run = round(sum) - before;
    }
    if (length)
        put_run(listing->page, run, length);
}

/* A line of the name, the worst day's mean and the steps. The others' line has no name. */
static void put_line(const struct listing *listing, const char *name, const struct backlog_row *row)
{
    html_put(listing->page, "%s\t%s\t", name,
             number_format(round(1e4 * row->worst_day / listing->hours) / 1e4).text);
    put_steps(listing, row);
}

static struct number_text mean_text(double mean)
{
    return mean >= 0.05 ? number_grouped(mean, 1) : (struct number_text){"<0.1"};
}

static double worst_day_of(const struct backlog_table *table)
{
    double all = table->others.worst_day;
    for (size_t i = 0; i < table->rows.count; i++)
        all += table->rows.items[i].worst_day;
    return all;
}

static void put_figures(const struct listing *listing, double gpu_hours, double all)
{
    double mean = gpu_hours / listing->hours;
    html_table_value(listing->page, "", UNIT_AMOUNT, mean, mean_text(mean).text);
    html_table_value(listing->page, "", UNIT_SHARE, gpu_hours / all,
                     gpu_hours < 0.005 * all
                         ? "<1%"
                         : arena_format(listing->page->arena, "%.0f%%", 100 * gpu_hours / all));
}

static void put_worst_day(const struct listing *listing)
{
    const struct backlog_table *table = listing->table;
    double others = table->others.worst_day;
    double all = worst_day_of(table);
    for (size_t i = 0; i < table->rows.count && table->rows.items[i].worst_day > 0; i++) {
        const struct backlog_row *row = &table->rows.items[i];
        if (i >= BACKLOG_LEADERS) {
            others += row->worst_day;
            continue;
        }
        html_table_row(listing->page, NULL, name_of(listing, row));
        put_figures(listing, row->worst_day, all);
    }
    if (others > 0) {
        html_table_total(listing->page, "Others");
        put_figures(listing, others, all);
    }
}

static void put_listing(const struct listing *listing, const char *unit)
{
    static const char *const NAMES[BACKLOG_VIEWS] = {"queued teams", "queued users", "queued sizes",
                                                     "queued reasons", "fragmented nodes"};
    static const char *const HEADINGS[BACKLOG_VIEWS] = {"Team", "User", "Size of the job", "Reason",
                                                        "Partly held node"};
    struct html *page = listing->page;
    const struct backlog_table *table = listing->table;
    if (!table->rows.count || (table->rows.count == 1 && !*table->rows.items->name))
        return;
    html_put(page, "<div%s data-steps=\"", worst_day_of(table) > 0 ? "" : " hidden");
    for (size_t i = 0; i < table->rows.count; i++) {
        put_line(listing, name_of(listing, &table->rows.items[i]), &table->rows.items[i]);
        html_put(page, "\n");
    }
    put_line(listing, "", &table->others);
    html_put(page, "\">");
    html_table_begin(page, NAMES[listing->view],
                     arena_format(page->arena, "<%s|%ss %s|Share", HEADINGS[listing->view], unit,
                                  listing->view == BACKLOG_NODES ? "left over" : "queued"));
    put_worst_day(listing);
    html_table_end(page);
    html_put(page, "</div>");
}

/* As timeline.js writes a time. */
static const char *time_text(const struct report *report, fsim_span window, fsim_time time)
{
    if (report->about->window.has_dates)
        return arena_text(report->arena, quantity_date(time_in_seconds(time), TO_THE_MINUTE).text);
    int64_t minutes = (time - window.from) / (60 * FSIM_SECOND);
    return arena_format(report->arena, "%d d %02d:%02d", (int)(minutes / 60 / 24),
                        (int)(minutes / 60 % 24), (int)(minutes % 60));
}

void section_backlog(const struct report *report, const struct record *record)
{
    const struct backlog *backlog = record->backlog;
    const struct timeline *timeline = record->timeline;
    fsim_span day = {timeline->steps[backlog->first].span.from,
                     timeline->steps[backlog->last].span.to};
    html_put(report->page,
             "<div class=\"backlog\" data-first=\"%zu\" data-last=\"%zu\">"
             "<h3>%s: %s to %s</h3>",
             backlog->first, backlog->last,
             backlog->last + 1 - backlog->first == timeline->count ? "The whole window"
             : timeline->step > FSIM_DAY                           ? "The worst days"
                                                                   : "The worst day",
             time_text(report, timeline->window, day.from),
             time_text(report, timeline->window, day.to));
    double hours = time_in_hours(day.to - day.from);
    double queued = worst_day_of(&backlog->tables[BACKLOG_REASONS]) / hours;
    html_put(report->page,
             "<p>Waiting jobs asked for <b>%s</b> %ss on average.</p><div class=\"columns\"><div>",
             queued > 0 ? mean_text(queued).text : "0", report->unit);
    for (int view = 0; view < BACKLOG_VIEWS; view++) {
        if (view == BACKLOG_SIZES || view == BACKLOG_NODES) /* who, for what, and where */
            html_put(report->page, "</div><div>");
        put_listing(&(struct listing){report->page, timeline, (enum backlog_view)view,
                                      &backlog->tables[view], hours},
                    report->unit);
    }
    html_put(report->page, "</div></div></div>\n");
}
