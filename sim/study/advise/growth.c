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

/* With no target, an option lasts while it gives today's waits. */
static struct scan months_scan(const struct advising *advising, const struct draw *draw,
                               const struct contender *contender, double guess)
{
    const struct advice *advice = advising->advice;
    struct scan_axis axis = {
        -advice->horizon,  0, 1, -(int)fmin(guess, advice->horizon), FIRST_LEAP, .margin = 1,
        .only_eases = true};
    struct scan scan = draw_scan(advising, draw, &contender->setup, axis, true);
    if (advice->targets.count) {
        scan.targets = &advice->targets;
        scan.accepts = NULL;
    }
    return scan;
}

/* The first month that misses; one beyond the horizon if none does. */
static double month_of_miss(const curve *tried)
{
    const struct trial *steady = curve_steady_pass(tried);
    return steady ? 1 - steady->at : 0;
}

static bool try_months(struct advising *advising, struct contender *contender)
{
    const draw_list *draws = &advising->scoring;
    double *months = NEW_ARRAY(advising->arena, double, draws->count);
    for (size_t from = 0, to = RECORDED_DRAWS; from < draws->count; from = to, to = draws->count) {
        scan_list scans = {0};
        for (size_t i = from; i < to; i++)
            PUSH(advising->arena, scans,
                 months_scan(advising, &draws->items[i], contender, months[0]));
        const curve *tried = advising_scan(advising, &scans);
        if (!tried)
            return false;
        for (size_t i = from; i < to; i++)
            months[i] = month_of_miss(tried++);
    }
    contender->proposal.months = (struct range){gsl_stats_median(months, 1, RECORDED_DRAWS),
                                                gsl_stats_min(months, 1, draws->count),
                                                gsl_stats_max(months, 1, draws->count)};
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
