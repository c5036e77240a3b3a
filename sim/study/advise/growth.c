/* When each option stops meeting the targets, as demand grows. */
#include "study/advise/advising.h"
#include "study/run/load_scale.h"
#include "traces/period.h"
#include "traces/transform/resample.h"

#include <gsl/gsl_statistics_double.h>

/* The search ends after five years, or once some team's demand has grown eightfold. */
enum { MOST_MONTHS = 60, MOST_GROWTH = 8, FIRST_LEAP = 2 };

static double factor_after(const struct growth *growth, int months)
{
    return pow(growth->yearly, (double)time_max(months * MONTH - growth->from, 0) / (12.0 * MONTH));
}

bool growth_apply(const struct advising *advising, struct arena *arena, int months,
                  struct study *study, fsim_error *error)
{
    text_list factors = {0};
    struct resampling terms = {NULL, span_overlap(trace_submits(study->recorded), study->window),
                               (uint64_t)study->seed};
    for (const struct growth *growth = advising->growths.items;
         growth < advising->growths.items + advising->growths.count; growth++) {
        if (!growth->like)
            PUSH(arena, factors,
                 arena_format(arena, "%s%s%.6f", growth->team ? growth->team : "",
                              growth->team ? "=" : "", factor_after(growth, months)));
        else if (months && months * MONTH >= growth->from)
            study->recorded =
                trace_add_team(arena, study->recorded, &terms,
                               names_find(study->recorded->teams, growth->like), growth->team);
    }
    return demand_grow(arena, study, &factors, error);
}

static int horizon_of(const struct advising *advising)
{
    int months = MOST_MONTHS;
    for (size_t i = 0; i < advising->growths.count; i++)
        while (months > 1 && factor_after(&advising->growths.items[i], months) > MOST_GROWTH)
            months--;
    return months;
}

/* The first two targets are the waits, which are only read. */
static bool meets_the_targets(const void *context, const struct trial *trial)
{
    const struct probe *probe = context;
    bool met = !trial->fault;
    for (size_t i = 0; i < probe->advising->advice->targets.count; i++)
        met &= trial->held[2 + i];
    return met;
}

/* With no target, an option lasts while it gives today's waits. */
static struct scan months_scan(const struct advising *advising, const struct draw *draw,
                               const struct contender *contender, struct scan_axis axis)
{
    const target_list *targets = &advising->advice->targets;
    struct scan scan = draw_scan(advising, draw, &contender->setup, axis, true);
    if (!targets->count)
        return scan;
    target_list *read = NEW(advising->arena, target_list);
    for (size_t i = 0; i < 2 + targets->count; i++)
        PUSH(advising->arena, *read, i < 2 ? advising->waits.items[i] : targets->items[i - 2]);
    scan.targets = read;
    scan.accepts = meets_the_targets;
    return scan;
}

/* The first month that misses; one beyond the horizon if none does. */
static double month_of_miss(const curve *tried)
{
    const struct trial *steady = curve_steady_pass(tried);
    return steady ? 1 - steady->at : 0;
}

/* Whatever the targets are, the waits in the last month that meets them show how full the cluster
 * may get. Other weeks' demand would reach those waits sooner or later. */
static void level_at_last_pass(struct draw *draw, const curve *tried)
{
    const struct trial *steady = curve_steady_pass(tried);
    for (size_t figure = 0; steady && figure < COUNT_OF(draw->levels); figure++)
        draw->levels[figure] = fmax(steady->values[figure], HARDLY_A_WAIT);
}

static bool try_months(struct advising *advising, struct contender *contender)
{
    struct arena *arena = advising->arena;
    size_t shakes = (size_t)advising->shakes;
    int horizon = advising->advice->horizon;
    struct scan_axis axis = {-horizon, 0, 1, 0, FIRST_LEAP, .margin = 2, .only_eases = true};
    struct draw *draws = arena_copy(arena, advising->scoring.items, shakes, sizeof *draws);
    double *months = NEW_ARRAY(arena, double, shakes);
    scan_list scans = {0};
    for (size_t i = 0; i < shakes; i++) {
        /* Copies of the jobs that are never served are no fault of the option's. */
        draws[i].allowance = draws[i].sets_levels = NULL;
        PUSH(arena, scans, months_scan(advising, &draws[i], contender, axis));
    }
    const curve *curves = advising_scan(advising, &scans);
    if (!curves)
        return false;
    for (size_t i = 0; i < shakes; i++) {
        months[i] = month_of_miss(&curves[i]);
        if (advising->advice->targets.count)
            level_at_last_pass(&draws[i], &curves[i]);
    }
    double margin = range_margin(advising, months, crossing_by_block(advising, draws, curves));
    double likely = round(gsl_stats_mean(months, 1, shakes));
    contender->proposal.months = (struct range){likely, fmax(0, round(likely - margin)),
                                                fmin(horizon + 1, round(likely + margin))};
    return true;
}

bool growth_try(struct advising *advising)
{
    if (!advising->growths.count)
        return true;
    advising->advice->horizon = horizon_of(advising);
    for (size_t i = 0; i < advising->contenders.count; i++) {
        struct contender *contender = advising->contenders.items[i];
        struct proposal *proposal = &contender->proposal;
        bool may_be_advised = !proposal->breaches.count && (proposal->is_clear || proposal->offer ||
                                                            advising->advice->targets.count);
        if (proposal->misses.count)
            proposal->months = (struct range){0};
        else if (may_be_advised && !try_months(advising, contender))
            return false;
    }
    return true;
}
