#include "metrics/backlog.h"

#include "metrics/group.h"

#include <stdlib.h>

/* In each table. A name counts as a few steps, since it takes as much of the page. */
enum { MOST_ROWS = 100, STEPS_A_NAME = 8 };

/* A number of GPUs that changes from time to time. */
struct gauge {
    struct backlog_row row;
    fsim_gpus gpus;
    fsim_time since;
    double largest_day;
    size_t place; /* on the worst day, from 0 */
};

typedef VECTOR(struct gauge) gauge_list;

struct backlog_log {
    struct arena *arena;
    const struct site *site;
    const struct timeline *timeline;
    size_t most_steps;
    gauge_list gauges[BACKLOG_VIEWS];
    fsim_gpus *held; /* by node */
};

struct backlog_log *backlog_begin(struct arena *arena, const struct site *site,
                                  const struct timeline *timeline, size_t most_steps)
{
    struct backlog_log *log = NEW(arena, struct backlog_log);
    *log = (struct backlog_log){arena, site, timeline, most_steps,
                                .held = NEW_ARRAY(arena, fsim_gpus, site->nodes.count)};
    return log;
}

static struct gauge *gauge_of(struct backlog_log *log, enum backlog_view view, int number)
{
    gauge_list *gauges = &log->gauges[view];
    while (gauges->count <= (size_t)number) {
        struct gauge gauge = {{gauges->count}};
        PUSH(log->arena, *gauges, gauge);
    }
    return &gauges->items[number];
}

/* Adds the GPU-hours since its last change to the steps, and then changes it. */
static void set_gauge(struct backlog_log *log, struct gauge *gauge, fsim_time now, fsim_gpus gpus)
{
    const struct timeline *timeline = log->timeline;
    struct backlog_row *row = &gauge->row;
    if (gpus == gauge->gpus)
        return;
    fsim_span rest = span_overlap((fsim_span){gauge->since, now}, timeline->window);
    while (gauge->gpus && rest.from < rest.to) {
        size_t step = (size_t)((rest.from - timeline->window.from) / timeline->step);
        fsim_time end = time_min(rest.to, timeline->steps[step].span.to);
        if (!row->steps.count || row->steps.items[row->steps.count - 1].number != step)
            PUSH(log->arena, row->steps, (struct backlog_step){step});
        row->steps.items[row->steps.count - 1].gpu_hours +=
            gpus_as_number(gauge->gpus) * time_in_hours(end - rest.from);
        rest.from = end;
    }
    gauge->gpus = gpus;
    gauge->since = now;
}

void backlog_add_interval(struct backlog_log *log, fsim_span span, const struct fleet *fleet)
{
    for (int reason = 0; reason < REASON_COUNT; reason++)
        set_gauge(log, gauge_of(log, BACKLOG_REASONS, reason), span.from, fleet->wanted[reason]);
}

void backlog_add_queued(struct backlog_log *log, fsim_time now, const fsim_job *job, fsim_gpus gpus)
{
    struct gauge *gauges[] = {gauge_of(log, BACKLOG_TEAMS, job->team),
                              gauge_of(log, BACKLOG_USERS, job->user),
                              gauge_of(log, BACKLOG_SIZES, size_class_of(llabs(gpus)))};
    for (size_t i = 0; i < COUNT_OF(gauges); i++)
        set_gauge(log, gauges[i], now, gauges[i]->gpus + gpus);
}

void backlog_add_held(struct backlog_log *log, fsim_time now, const piece_list *pieces, int sign)
{
    for (const struct piece *piece = pieces->items; piece < pieces->items + pieces->count;
         piece++) {
        fsim_gpus held = log->held[piece->node] += sign * piece_gpus(piece);
        fsim_gpus left = log->site->nodes.items[piece->node].gpus * FSIM_GPU - held;
        set_gauge(log, gauge_of(log, BACKLOG_NODES, piece->node), now,
                  held > 0 && left > 0 ? left : 0);
    }
}

/* A step that is shorter than a day divides it. */
static size_t steps_a_day(const struct timeline *timeline)
{
    return (size_t)time_max(1, FSIM_DAY / timeline->step);
}

/* Of equal days, the first. */
static void find_worst_day(struct backlog *backlog, const struct timeline *timeline)
{
    size_t length = steps_a_day(timeline);
    double most = 0;
    double queued = 0;
    backlog->last = timeline->count - 1;
    for (size_t i = 0; i < timeline->count; i++) {
        queued += timeline->steps[i].queued_gpus;
        queued -= i >= length ? timeline->steps[i - length].queued_gpus : 0;
        if (i + 1 >= length && queued > most * (1 + 1e-9)) {
            most = queued;
            *backlog = (struct backlog){i + 1 - length, i};
        }
    }
}

static void measure(struct gauge *gauge, const struct backlog *backlog, size_t length)
{
    const struct backlog_step *steps = gauge->row.steps.items;
    double day = 0;
    for (size_t first = 0, i = 0; i < gauge->row.steps.count; i++) {
        day += steps[i].gpu_hours;
        while (steps[first].number + length <= steps[i].number)
            day -= steps[first++].gpu_hours;
        gauge->largest_day = fmax(gauge->largest_day, day);
        if (steps[i].number >= backlog->first && steps[i].number <= backlog->last)
            gauge->row.worst_day += steps[i].gpu_hours;
    }
}

static int by_worst_day(const void *first, const void *second)
{
    const struct backlog_row *a = first;
    const struct backlog_row *b = second;
    if (a->worst_day != b->worst_day)
        return a->worst_day < b->worst_day ? 1 : -1;
    return a->number < b->number ? -1 : 1;
}

static bool is_leader(const struct gauge *gauge)
{
    return gauge->place < BACKLOG_LEADERS && gauge->row.worst_day > 0;
}

/* The order in which rows keep their steps: the leaders, and then by their own largest day. */
static int leaders_first(const void *first, const void *second)
{
    const struct gauge *a = first;
    const struct gauge *b = second;
    if (is_leader(a) != is_leader(b))
        return is_leader(b) - is_leader(a);
    if (a->largest_day != b->largest_day)
        return a->largest_day < b->largest_day ? 1 : -1;
    return by_worst_day(a, b);
}

static const char *name_of(const struct backlog_log *log, enum backlog_view view, size_t number)
{
    const struct workload *workload = log->timeline->workload;
    switch (view) {
    case BACKLOG_TEAMS:
        return workload->teams.items[number]->name;
    case BACKLOG_USERS:
        return names_text(workload->trace->users, (int)number);
    case BACKLOG_SIZES:
        return size_class_name(log->arena, (int)number);
    case BACKLOG_REASONS:
        return REASON_NAMES[number];
    default:
        return log->site->nodes.items[number].name;
    }
}

/* Those that were ever above 0, measured, with the leaders first. */
static gauge_list rank_gauges(struct backlog_log *log, const struct backlog *backlog,
                              enum backlog_view view)
{
    gauge_list ranked = {log->gauges[view].items};
    for (size_t i = 0; i < log->gauges[view].count; i++) {
        struct gauge *gauge = &log->gauges[view].items[i];
        set_gauge(log, gauge, log->timeline->window.to, 0);
        measure(gauge, backlog, steps_a_day(log->timeline));
        if (gauge->row.steps.count)
            ranked.items[ranked.count++] = *gauge;
    }
    if (!ranked.count)
        return ranked;
    qsort(ranked.items, ranked.count, sizeof *ranked.items, by_worst_day);
    for (size_t i = 0; i < ranked.count; i++)
        ranked.items[i].place = i;
    qsort(ranked.items, ranked.count, sizeof *ranked.items, leaders_first);
    return ranked;
}

static struct backlog_table table_of(struct arena *arena, struct backlog_log *log,
                                     const struct backlog *backlog, enum backlog_view view)
{
    struct backlog_table table = {0};
    gauge_list ranked = rank_gauges(log, backlog, view);
    double *others = NEW_ARRAY(log->arena, double, log->timeline->count);
    for (size_t i = 0, spent = 0; i < ranked.count; i++) {
        const struct gauge *gauge = &ranked.items[i];
        struct backlog_row row = {gauge->row.number, .worst_day = gauge->row.worst_day};
        spent += gauge->row.steps.count + STEPS_A_NAME;
        for (size_t j = 0; j < gauge->row.steps.count; j++) {
            struct backlog_step step = gauge->row.steps.items[j];
            if (is_leader(gauge) || spent <= log->most_steps)
                PUSH(arena, row.steps, step);
            else
                others[step.number] += step.gpu_hours;
        }
        if (row.steps.count || (gauge->place < MOST_ROWS && row.worst_day > 0)) {
            row.name = arena_text(arena, name_of(log, view, row.number));
            PUSH(arena, table.rows, row);
        } else {
            table.others.worst_day += row.worst_day;
        }
    }
    for (size_t i = 0; i < log->timeline->count; i++)
        if (others[i] > 0)
            PUSH(arena, table.others.steps, (struct backlog_step){i, others[i]});
    if (table.rows.count)
        qsort(table.rows.items, table.rows.count, sizeof *table.rows.items, by_worst_day);
    return table;
}

struct backlog *backlog_finish(struct arena *arena, struct backlog_log *log)
{
    struct backlog *backlog = NEW(arena, struct backlog);
    find_worst_day(backlog, log->timeline);
    for (int view = 0; view < BACKLOG_VIEWS; view++)
        backlog->tables[view] = table_of(arena, log, backlog, (enum backlog_view)view);
    return backlog;
}
