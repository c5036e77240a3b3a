#include "report/format.h"
#include "report/trend.h"

/* Below this, a sum over the measured time is only a lower bound. */
static const double ALL_MEASURED = 0.9995;

struct tabulation {
    struct arena *arena;
    const struct trend *trend;
    struct trend_table table;
    bool has_bounds;
};

static void put_cell(struct tabulation *tabulation, const char *text, enum unit unit, double value)
{
    PUSH(tabulation->arena, tabulation->table.cells,
         (struct trend_cell){arena_text(tabulation->arena, text), unit, value});
}

static void put_figure(struct tabulation *tabulation, struct trend_group group,
                       enum trend_figure figure)
{
    double value = group.figures[figure];
    bool is_bound = figure >= TREND_UTILIZATION && !isnan(value) &&
                    group.figures[TREND_COVERAGE] < ALL_MEASURED;
    tabulation->has_bounds |= is_bound;
    put_cell(tabulation,
             arena_format(tabulation->arena, "%s%s", is_bound ? "≥" : "",
                          quantity_text(trend_unit(figure), value).text),
             trend_unit(figure), value);
}

static const char *name_of(struct arena *arena, const struct trend_period *period)
{
    return arena_format(arena, "%s%s", period->label, period->whole ? "" : "*");
}

static bool is_known(const struct trend *trend, enum trend_figure figure)
{
    EACH_PERIOD(trend, period)
    if (!isnan(period->overall.figures[figure]))
        return true;
    return false;
}

struct column {
    enum trend_figure figure;
    const char *heading;
};

/* A row for each period. */
static struct trend_table site_table(struct tabulation *tabulation, const char *title,
                                     const struct column *columns)
{
    struct arena *arena = tabulation->arena;
    const struct trend *trend = tabulation->trend;
    tabulation->table = (struct trend_table){title};
    PUSH(arena, tabulation->table.headings, period_noun(&trend->subject->rule));
    PUSH(arena, tabulation->table.headings, "days");
    for (const struct column *column = columns; column->heading; column++)
        if (is_known(trend, column->figure))
            PUSH(arena, tabulation->table.headings, column->heading);
    EACH_PERIOD(trend, period)
    {
        double recorded = (double)period->recorded / (double)FSIM_DAY;
        double days = round((double)(period->span.to - period->span.from) / (double)FSIM_DAY);
        put_cell(tabulation, name_of(arena, period), UNIT_AMOUNT, NAN);
        /* Rounded down, so that a part never reads as the whole. */
        const char *part = recorded > 0 && recorded < 0.1
                               ? "<0.1 of "
                               : arena_format(arena, "%g of ", floor(recorded * 10) / 10);
        put_cell(tabulation, arena_format(arena, "%s%.0f", period->whole ? "" : part, days),
                 UNIT_AMOUNT, recorded);
        for (const struct column *column = columns; column->heading; column++)
            if (is_known(trend, column->figure))
                put_figure(tabulation, period->overall, column->figure);
    }
    return tabulation->table;
}

/* A row for each team, and a column for each period. */
static struct trend_table team_table(struct tabulation *tabulation, struct column column,
                                     size_t top, size_t periods)
{
    struct arena *arena = tabulation->arena;
    const struct trend *trend = tabulation->trend;
    const struct trend_period *end = trend->periods.items + trend->periods.count;
    const struct trend_period *first =
        periods < trend->periods.count ? end - periods : trend->periods.items;
    tabulation->table = (struct trend_table){column.heading};
    PUSH(arena, tabulation->table.headings, "team");
    for (const struct trend_period *period = first; period < end; period++)
        PUSH(arena, tabulation->table.headings, name_of(arena, period));
    if (trend->before)
        PUSH(arena, tabulation->table.headings, "change");
    for (size_t i = 0; i < trend->teams.count && i < top; i++) {
        put_cell(tabulation, *trend->teams.items[i] ? trend->teams.items[i] : "(not stated)",
                 UNIT_AMOUNT, NAN);
        for (const struct trend_period *period = first; period < end; period++)
            put_figure(tabulation, trend_team(period, i), column.figure);
        if (!trend->before)
            continue;
        double change = trend_comparable(trend_team(trend->after, i), column.figure) -
                        trend_comparable(trend_team(trend->before, i), column.figure);
        put_cell(tabulation, quantity_change(trend_unit(column.figure), change).text,
                 trend_unit(column.figure), change);
    }
    return tabulation->table;
}

static void explain(const struct tabulation *tabulation, size_t top, size_t periods,
                    struct trend_tables *all)
{
    text_list *legend = &all->legend;
    struct arena *arena = tabulation->arena;
    const struct trend *trend = tabulation->trend;
    const char *noun = period_noun(&trend->subject->rule);
    EACH_PERIOD(trend, period)
    if (!period->whole)
        text_note(arena, legend,
                  "* Only part of that %s was recorded. Its figures are of that part, and it "
                  "is compared with nothing.",
                  noun);
    text_note(arena, legend, "Demand is the work submitted, as the %ss that it would keep full.",
              trend->about->unit);
    all->legend_of_the_first = legend->count;
    if (tabulation->has_bounds)
        text_note(arena, legend,
                  "≥ Some use was not measured, and counts as neither busy nor idle.");
    if (is_known(trend, TREND_BUSY))
        text_note(arena, legend,
                  "“Busy of held” is of the measured time that jobs held. Idle GPUs and their cost "
                  "leave out serving headroom.");
    if (trend->teams.count > 1 && trend->before)
        text_note(arena, legend, "A team's change is from %s to %s.", trend->before->label,
                  trend->after->label);
    if (trend->teams.count > top)
        text_note(arena, legend, "These %zu of %zu teams held the most of late; --json has all.",
                  top, trend->teams.count);
    if (trend->teams.count > 1 && trend->periods.count > periods)
        text_note(arena, legend, "The teams' tables have the last %zu %ss; --json has all.",
                  periods, noun);
}

struct trend_tables trend_tabulate(struct arena *arena, const struct trend *trend, size_t top,
                                   size_t periods)
{
    struct tabulation tabulation = {arena, trend};
    struct trend_tables all = {0};
    const char *unit = trend->about->unit;
    const char *currency = trend->about->currency;
    const char *demand = arena_format(arena, "demand, %ss", unit);
    struct column last = trace_has_never_started(trend->subject->trace)
                             ? (struct column){TREND_LEFT_WAITING, "never started"}
                             : (struct column){TREND_WAIT_MAX, "longest"};
    const struct column waits[] = {{TREND_JOBS, "jobs"},
                                   {TREND_DEMAND, demand},
                                   {TREND_WAIT_MEAN, "mean wait"},
                                   {TREND_WAIT_P50, "median"},
                                   {TREND_WAIT_P95, "p95 wait"},
                                   last,
                                   {0}};
    const struct column use[] = {
        {isnan(trend->gpus) ? TREND_ALLOCATED_GPUS : TREND_ALLOCATION,
         isnan(trend->gpus) ? arena_format(arena, "%ss held", unit) : "allocated"},
        {TREND_UTILIZATION, "busy"},
        {TREND_BUSY, "busy of held"},
        {TREND_COVERAGE, "measured"},
        {TREND_IDLE_GPUS, "idle GPUs"},
        {TREND_IDLE_COST, money_heading(arena, "their cost", currency)},
        {0}};
    PUSH(arena, all.tables, site_table(&tabulation, "Demand and recorded waits", waits));
    if (trend->has_starts || is_known(trend, TREND_BUSY))
        PUSH(arena, all.tables, site_table(&tabulation, "Allocated against busy", use));
    all.of_the_site = all.tables.count;
    enum trend_figure idle = trend_idle_figure(trend);
    const struct column teams[] = {
        {TREND_DEMAND, arena_format(arena, "Demand by team, in %ss", unit)},
        {TREND_WAIT_P95, "p95 wait by team"},
        {TREND_ALLOCATED_GPUS, arena_format(arena, "Held by team, in %ss", unit)},
        {TREND_BUSY, "Busy of held, by team"},
        {idle, idle == TREND_IDLE_GPUS
                   ? "Idle GPUs by team"
                   : money_heading(arena, "Cost of idle GPUs a day, by team", currency)}};
    for (size_t i = 0; trend->teams.count > 1 && i < COUNT_OF(teams); i++)
        if (is_known(trend, teams[i].figure))
            PUSH(arena, all.tables, team_table(&tabulation, teams[i], top, periods));
    explain(&tabulation, top, periods, &all);
    return all;
}
