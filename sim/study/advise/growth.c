/* When each option stops meeting the targets, as demand grows. */
#include "study/advise/advising.h"
#include "study/run/load_scale.h"
#include "traces/period.h"
#include "traces/transform/resample.h"

#include <gsl/gsl_statistics_double.h>

/* The search ends after five years, or once some team's demand has grown eightfold. */
enum { MOST_MONTHS = 60, MOST_GROWTH = 8, LEAST_LEAP = 2 };

/* Over less growth than this, waits move more by chance than by demand. */
#define TELLING_GROWTH 1.1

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

/* The months in which the fastest rate makes a telling difference; 0 if no demand grows. */
static int telling_months(const struct advising *advising)
{
    double fastest = 1;
    for (size_t i = 0; i < advising->growths.count; i++)
        fastest = fmax(fastest, advising->growths.items[i].yearly);
    return fastest > 1 ? (int)fmin(ceil(12 * log(TELLING_GROWTH) / log(fastest)), MOST_MONTHS) : 0;
}

/* The first month whose demand is not today's. */
static double first_change(const struct advising *advising)
{
    double first = INFINITY;
    for (size_t i = 0; i < advising->growths.count; i++)
        first = fmin(first, ceil((double)advising->growths.items[i].from / (double)MONTH));
    return first;
}

/* The figures before the targets are only read. */
static bool meets_the_targets(const void *context, const struct trial *trial)
{
    const struct probe *probe = context;
    bool met = !trial->fault;
    for (size_t i = 0; i < probe->advising->advice->targets.count; i++)
        met &= trial->held[probe->advising->waits.count + i];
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
    for (size_t i = 0; i < advising->waits.count; i++)
        PUSH(advising->arena, *read, advising->waits.items[i]);
    for (size_t i = 0; i < targets->count; i++)
        PUSH(advising->arena, *read, targets->items[i]);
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

/* A copy that outlasts the horizon has no month to average, so the middle copy counts. Where demand
 * only steps up, no line runs through the waits, and the range is that of the copies. */
static struct range months_range(const struct advising *advising, const struct draw *draws,
                                 const curve *curves, double *months)
{
    size_t shakes = (size_t)advising->shakes;
    double likely = round(gsl_stats_median(months, 1, shakes));
    struct range range = {likely, gsl_stats_min(months, 1, shakes),
                          gsl_stats_max(months, 1, shakes)};
    if (!telling_months(advising))
        return range;
    double margin = range_margin(advising, months, crossing_by_block(advising, draws, curves));
    double earliest = fmin(first_change(advising), range.low);
    return (struct range){likely, fmax(earliest, round(likely - margin)),
                          fmin(advising->advice->horizon + 1, round(likely + margin))};
}

static bool try_months(struct advising *advising, struct contender *contender)
{
    struct arena *arena = advising->arena;
    size_t shakes = (size_t)advising->shakes;
    int leap = (int)time_max(telling_months(advising), LEAST_LEAP);
    struct scan_axis axis = {-advising->advice->horizon, 0, 1, 0, leap, .margin = 2,
                             .only_eases = true};
    struct draw *draws = arena_copy(arena, advising->scoring.items, shakes, sizeof *draws);
    double *months = NEW_ARRAY(arena, double, shakes);
    scan_list scans = {0};
    for (size_t i = 0; i < shakes; i++) {
        /* Copies of the jobs that are never served are no fault of the option's. */
        draws[i].allowance = draws[i].sets_levels = NULL;
        draws[i].margin = 2 * leap;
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
    contender->proposal.months = months_range(advising, draws, curves, months);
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
