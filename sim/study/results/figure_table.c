#include "study/results/figure_table.h"

#include <fnmatch.h>
#include <string.h>

#define LOWER LOWER_IS_BETTER
#define NEITHER NEITHER_IS_BETTER
#define HIGHER HIGHER_IS_BETTER

const struct figure_row FIGURES[] = {
    [HEADLINE_ALLOCATION] = {"allocation", UNIT_SHARE, NEITHER, "Allocated"},
    [HEADLINE_UTILIZATION] = {"utilization", UNIT_SHARE, HIGHER, "Busy"},
    [HEADLINE_UTILIZATION_MAX] = {"utilization_max", UNIT_SHARE, NEITHER},
    [HEADLINE_FRAGMENTATION] = {"fragmentation", UNIT_SHARE, LOWER, "Fragmented"},
    [HEADLINE_STRANDED] = {"stranded", UNIT_SHARE, LOWER, "Stranded"},
    [HEADLINE_WAIT_MEAN] = {"wait.mean", UNIT_DURATION, LOWER, "Mean wait"},
    [HEADLINE_WAIT_P50] = {"wait.p50", UNIT_DURATION, LOWER},
    [HEADLINE_WAIT_P95] = {"wait.p95", UNIT_DURATION, LOWER, "p95 wait"},
    [HEADLINE_WAIT_P99] = {"wait.p99", UNIT_DURATION, LOWER},
    [HEADLINE_WAIT_MAX] = {"wait.max", UNIT_DURATION, LOWER, "Longest wait"},
    [HEADLINE_SUBMIT_TO_END] = {"submit_to_end", UNIT_DURATION, LOWER, "Submit to end"},
    [HEADLINE_BOUNDED_SLOWDOWN] = {"bounded_slowdown", UNIT_AMOUNT, LOWER},
    [HEADLINE_UNSERVED] = {"unserved_gpu_hours", UNIT_GPU_HOURS, LOWER, .unserved = true},
    [HEADLINE_EVICTIONS] = {"jobs.evictions", UNIT_COUNT, LOWER, "Evictions"},
    [HEADLINE_INTERRUPTIONS] = {"jobs.interruptions", UNIT_COUNT, LOWER, "Interruptions"},
    [HEADLINE_LOST] = {"ledger.lost", UNIT_GPU_HOURS, LOWER, "Lost GPU-hours"},

    /* The costs, in the order in which reports give them. */
    {"gpus", UNIT_COUNT, NEITHER},
    {"jobs.never_started", UNIT_COUNT, LOWER, "Jobs never started", "", .unserved = true},
    {"jobs.killed", UNIT_COUNT, LOWER, "Jobs killed", "", .unserved = true},
    {"costs.evictions", UNIT_COUNT, LOWER, "Evictions", ""},
    {"costs.lost_gpu_hours", UNIT_GPU_HOURS, LOWER, "GPU-hours lost", ""},
    {"jobs.expiries", UNIT_COUNT, LOWER, "Runs cut short", ""},
    {"costs.interruptions", UNIT_COUNT, LOWER, "Interrupted sessions", ""},
    {"costs.slowed_jobs", UNIT_COUNT, LOWER, "Slowed jobs", ""},
    {"costs.slipped_starts", UNIT_COUNT, LOWER, "Promised starts missed", ""},

    {"costs.longest_wait", UNIT_DURATION, LOWER},
    {"costs.interruption_wait", UNIT_DURATION, LOWER},
    {"costs.worst_team.mean_wait", UNIT_DURATION, LOWER},
    {"costs.worst_team.difference", UNIT_DURATION, LOWER},
    {"unserved_share", UNIT_SHARE, LOWER, .unserved = true},
    {"installed_gpu_hours", UNIT_GPU_HOURS, NEITHER},
    {"gpu_hours", UNIT_GPU_HOURS, NEITHER},

    {"jobs.total", UNIT_COUNT, NEITHER},
    {"jobs.started", UNIT_COUNT, HIGHER},
    {"jobs.failures", UNIT_COUNT, LOWER},
    {"jobs.slowed", UNIT_COUNT, LOWER, "Slowed jobs"},
    {"jobs.slipped", UNIT_COUNT, LOWER},
    {"jobs.held", UNIT_COUNT, NEITHER},

    {"left_waiting.jobs", UNIT_COUNT, NEITHER},
    {"left_waiting.started", UNIT_COUNT, HIGHER},
    {"left_waiting.mean_wait", UNIT_DURATION, LOWER},
    {"left_waiting.gpu_hours", UNIT_GPU_HOURS, NEITHER},

    {"ledger.busy", UNIT_GPU_HOURS, HIGHER},
    {"ledger.idle_interactive", UNIT_GPU_HOURS, LOWER},
    {"ledger.idle_serving", UNIT_GPU_HOURS, LOWER},
    {"ledger.idle_unused_gpus", UNIT_GPU_HOURS, LOWER},
    {"ledger.idle_data_wait", UNIT_GPU_HOURS, LOWER},
    {"ledger.idle_other", UNIT_GPU_HOURS, LOWER},
    {"ledger.unmeasured", UNIT_GPU_HOURS, NEITHER},
    {"ledger.overhead", UNIT_GPU_HOURS, LOWER},
    {"ledger.down", UNIT_GPU_HOURS, LOWER},
    {"ledger.free_fragmentation", UNIT_GPU_HOURS, LOWER},
    {"ledger.free_order", UNIT_GPU_HOURS, NEITHER},
    {"ledger.free_restricted", UNIT_GPU_HOURS, NEITHER},
    {"ledger.free_quota", UNIT_GPU_HOURS, NEITHER},
    {"ledger.free_capacity", UNIT_GPU_HOURS, NEITHER},
    {"ledger.free_no_demand", UNIT_GPU_HOURS, NEITHER},

    {"wait_reasons.quota", UNIT_DURATION, LOWER},
    {"wait_reasons.capacity", UNIT_DURATION, LOWER},
    {"wait_reasons.restricted", UNIT_DURATION, LOWER},
    {"wait_reasons.fragmentation", UNIT_DURATION, LOWER},
    {"wait_reasons.order", UNIT_DURATION, LOWER},
    {"kept_free_gpus.quota", UNIT_AMOUNT, NEITHER},
    {"kept_free_gpus.capacity", UNIT_AMOUNT, NEITHER},
    {"kept_free_gpus.restricted", UNIT_AMOUNT, NEITHER},
    {"kept_free_gpus.fragmentation", UNIT_AMOUNT, LOWER},
    {"kept_free_gpus.order", UNIT_AMOUNT, NEITHER},
    {"modelled_speed.part_of_gpu", UNIT_GPU_HOURS, NEITHER},
    {"modelled_speed.placement", UNIT_GPU_HOURS, NEITHER},
    {"modelled_speed.gpu_model", UNIT_GPU_HOURS, NEITHER},
    {"modelled_speed.storage", UNIT_GPU_HOURS, NEITHER},

    /* The first is the trace's. The second counts a steady loss as it does a steady gain. */
    {"versus_baseline.wait.mean.weeks", UNIT_COUNT, NEITHER},
    {"versus_baseline.wait.mean.weeks_held", UNIT_COUNT, NEITHER},
    {"validation.verdict", UNIT_FIT_VERDICT, HIGHER},

    /* Of a trend's periods only. */
    {"left_waiting.still_queued", UNIT_COUNT, LOWER},
    {"demand_gpus", UNIT_AMOUNT, NEITHER},
    {"allocated_gpus", UNIT_AMOUNT, NEITHER},
    {"allocated_gpu_hours", UNIT_GPU_HOURS, NEITHER},
    {"unmeasured_gpu_hours", UNIT_GPU_HOURS, NEITHER},
    {"coverage", UNIT_SHARE, HIGHER},
    {"busy", UNIT_SHARE, HIGHER},
    {"busy_gpu_hours", UNIT_GPU_HOURS, HIGHER},
    {"idle_gpu_hours", UNIT_GPU_HOURS, LOWER},
    {"serving_idle_gpu_hours", UNIT_GPU_HOURS, LOWER},
    {"idle_gpus", UNIT_AMOUNT, LOWER},
    {"idle_cost", UNIT_MONEY, LOWER},
    {"idle_cost_a_day", UNIT_MONEY, LOWER},

    /* Of a sweep's cells only. */
    {"owner_wait", UNIT_DURATION, LOWER, "Owners' wait"},
    {"yearly_cost", UNIT_MONEY_A_YEAR, LOWER, "Cost a year"},
};

/* A module need not describe its figures, and stored results may have no rows. The name then
 * decides, as docs/plugin-reports.md promises. The first pattern that matches holds. */
static const struct figure_row UNDESCRIBED[] = {
    {"*.unserved_share", UNIT_SHARE, LOWER},
    {"*.unserved_gpu_hours", UNIT_GPU_HOURS, LOWER},
    {"*_share", UNIT_SHARE, NEITHER},
    {"*_wait", UNIT_DURATION, LOWER},
    {"*cost", UNIT_AMOUNT, LOWER},
    {"*.slo_breaches", UNIT_COUNT, LOWER},
    {"*.overhead", UNIT_AMOUNT, LOWER},
    {"*.down", UNIT_AMOUNT, LOWER},
    {"*.free_fragmentation", UNIT_AMOUNT, LOWER},
};

static const struct figure_row PLAIN = {"", UNIT_AMOUNT, NEITHER};
static const struct figure_row CHANGE_VERDICT = {"", UNIT_CHANGE_VERDICT, HIGHER};

const char *const UNIT_NAMES[UNIT_KINDS] = {
    [UNIT_AMOUNT] = "number",
    [UNIT_COUNT] = "count",
    [UNIT_SHARE] = "share",
    [UNIT_DURATION] = "seconds",
    [UNIT_GPU_HOURS] = "gpu_hours",
    [UNIT_MONEY] = "money",
    [UNIT_MONEY_A_YEAR] = "money_a_year",
    [UNIT_DATE] = "date",
    [UNIT_FIT_VERDICT] = "fit_verdict",
    [UNIT_CHANGE_VERDICT] = "change_verdict",
};

enum unit unit_named(const char *name)
{
    for (enum unit unit = 0; name && unit < UNIT_KINDS; unit++)
        if (!strcmp(UNIT_NAMES[unit], name))
            return unit;
    return UNIT_AMOUNT;
}

const char *direction_name(enum direction direction)
{
    return direction == LOWER ? "lower" : direction == HIGHER ? "higher" : NULL;
}

/* Whether the first `length` bytes of `path` end in the whole keys of `end`. */
static bool ends_in(const char *path, size_t length, const char *end)
{
    size_t size = strlen(end);
    return size <= length && !strncmp(path + length - size, end, size) &&
           (size == length || path[length - size - 1] == '.');
}

/* The longest match wins, so that wait_reasons.fragmentation is not taken for fragmentation. */
static const struct figure_row *own_row(const char *path, size_t length)
{
    const struct figure_row *best = &PLAIN;
    for (const struct figure_row *row = FIGURES; row < FIGURES + COUNT_OF(FIGURES); row++)
        if (ends_in(path, length, row->path) && strlen(row->path) > strlen(best->path))
            best = row;
    return best;
}

/* The row modules.M.NAME stands for modules.M.by_team.TEAM.NAME too. */
static bool is_a_teams(const char *path, const char *row)
{
    const char *dot = strchr(row + strlen("modules."), '.');
    size_t module = dot ? (size_t)(dot - row) : 0;
    return dot && !strncmp(path, row, module) && text_starts_with(path + module, ".by_team.") &&
           text_ends_with(path, dot);
}

static const struct figure_row *module_row(const figure_list *modules, const char *path)
{
    for (size_t i = 0; modules && i < modules->count; i++)
        if (!strcmp(modules->items[i].path, path) || is_a_teams(path, modules->items[i].path))
            return &modules->items[i];
    for (size_t i = 0; i < COUNT_OF(UNDESCRIBED); i++)
        if (!fnmatch(UNDESCRIBED[i].path, path, 0))
            return &UNDESCRIBED[i];
    return &PLAIN;
}

const struct figure_row *figure_find(const figure_list *modules, const char *path)
{
    static const char *const STATISTICS[] = {".mean", ".low", ".high", ".difference"};
    if (figure_is_a_modules(path))
        return module_row(modules, path);
    if (!fnmatch("*versus_baseline.*.verdict", path, 0))
        return &CHANGE_VERDICT;
    const struct figure_row *row = own_row(path, strlen(path));
    for (size_t i = 0; row == &PLAIN && i < COUNT_OF(STATISTICS); i++)
        if (text_ends_with(path, STATISTICS[i]))
            row = own_row(path, strlen(path) - strlen(STATISTICS[i]));
    return row;
}

bool figure_is_unserved(const char *path)
{
    return own_row(path, strlen(path))->unserved;
}

enum headline figure_headline(const char *path)
{
    const struct figure_row *row = figure_is_a_modules(path) ? &PLAIN : own_row(path, strlen(path));
    enum headline figure = 0;
    while (figure < HEADLINES && row != &FIGURES[figure])
        figure++;
    return figure;
}

figure_list figure_costs(struct arena *arena, const figure_list *modules)
{
    figure_list costs = {0};
    for (size_t i = 0; i < COUNT_OF(FIGURES); i++)
        if (FIGURES[i].cost)
            PUSH(arena, costs, FIGURES[i]);
    for (size_t i = 0; i < modules->count; i++)
        if (modules->items[i].cost)
            PUSH(arena, costs, modules->items[i]);
    return costs;
}
