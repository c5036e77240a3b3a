/* An option's worth: how many fewer GPUs it needs than the baseline to give today's waits. */
#include "study/advise/advising.h"
#include "study/policy/levers.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_fit.h>
#include <gsl/gsl_statistics_double.h>

/* In seconds. Where the mean wait and its 95th percentile are both below HARDLY_A_WAIT, they say
 * nothing of how near the cluster is to its limit, and the service level stands in for them. */
#define HARDLY_A_WAIT 60
static const double SERVICE_LEVEL[2] = {5 * 60, 15 * 60};

/* A change that gives today's waits on no cluster up to half as large again is left at that. */
enum { LEAST_PLACES_UP = 4 };

static struct scan_axis axis_from(const struct advising *advising, const struct draw *draw,
                                  double start)
{
    const struct elastic_group *group = &advising->group;
    int least = (group->least - group->size) / advising->step;
    int most = (int)time_min((group->most - group->size) / advising->step,
                             time_max(group->size / advising->step / 2, LEAST_PLACES_UP));
    return (struct scan_axis){least,
                              most,
                              1,
                              (int)fmax(least, fmin(round(start), most)),
                              1,
                              .margin = draw->margin,
                              .only_eases = true};
}

/* Where a line through the logarithms of that figure meets its level; or minus infinity. */
static double fitted_crossing(struct arena *arena, const struct draw *draw, const curve *tried,
                              size_t figure, int from, int to)
{
    double *places = NEW_ARRAY(arena, double, tried->count);
    double *excesses = NEW_ARRAY(arena, double, tried->count);
    size_t count = 0;
    for (const struct trial *trial = tried->items; trial < tried->items + tried->count; trial++) {
        places[count] = trial->at;
        excesses[count] = draw_excess(draw, trial, figure);
        count += trial->at >= from && trial->at <= to && isfinite(excesses[count]);
    }
    double intercept = 0;
    double slope = 0;
    double unused[4];
    if (count > 1)
        gsl_fit_linear(places, 1, excesses, 1, count, &intercept, &slope, &unused[0], &unused[1],
                       &unused[2], &unused[3]);
    return slope < 0 ? -intercept / slope : -(double)INFINITY;
}

/* The place, with its fraction, from which the curve gives both levels. */
static double need_of(struct arena *arena, const struct draw *draw, const curve *tried,
                      enum worth_limit *limit)
{
    const struct trial *first = curve_first_pass(tried);
    const struct trial *steady = curve_steady_pass(tried);
    const struct trial *last = &tried->items[tried->count - 1];
    *limit = !first ? WORTH_AT_MOST : first == tried->items ? WORTH_AT_LEAST : WORTH_FOUND;
    if (*limit != WORTH_FOUND)
        return first ? first->at : last->at;
    int from = first->at - draw->margin;
    int to = (steady ? steady : last)->at + draw->margin - 1;
    double crossing = fmax(fitted_crossing(arena, draw, tried, 0, from, to),
                           fitted_crossing(arena, draw, tried, 1, from, to));
    /* No fraction of a node serves a job that needs the whole of it. */
    bool serves_below = isfinite(draw_excess(draw, first - 1, 0));
    return fmin(fmax(crossing, first->at - (serves_below && isfinite(crossing))), to);
}

static bool set_levels(struct draw *draw, const struct trial *today)
{
    bool has_queue = today->values[0] >= HARDLY_A_WAIT || today->values[1] >= HARDLY_A_WAIT;
    draw->today = *today;
    for (size_t figure = 0; figure < COUNT_OF(draw->levels); figure++)
        draw->levels[figure] =
            has_queue ? fmax(today->values[figure], HARDLY_A_WAIT) : SERVICE_LEVEL[figure];
    return has_queue;
}

bool worth_calibrate(struct advising *advising, draw_list *draws)
{
    const struct setup *today = &advising->contenders.items[0]->setup;
    scan_list as_it_is = {0};
    scan_list resized = {0};
    for (const struct draw *draw = draws->items; draw < draws->items + draws->count; draw++) {
        PUSH(advising->arena, as_it_is, draw_scan(advising, draw, today, axis_at(0), false));
        PUSH(advising->arena, resized,
             draw_scan(advising, draw, today, axis_from(advising, draw, 0), false));
    }
    const curve *curves = advising_scan(advising, &as_it_is);
    for (size_t i = 0; curves && i < draws->count; i++) {
        bool has_queue = set_levels(&draws->items[i], curves[i].items);
        if (!draws->items[i].number) {
            advising->advice->has_queue = has_queue;
            advising->advice->level_mean = draws->items[i].levels[0];
            advising->advice->level_p95 = draws->items[i].levels[1];
        }
    }
    curves = curves ? advising_scan(advising, &resized) : NULL;
    for (size_t i = 0; curves && i < draws->count; i++)
        draws->items[i].need =
            need_of(advising->arena, &draws->items[i], &curves[i], &(enum worth_limit){0});
    return curves;
}

/* A change with no effect begins where the baseline did, meets the same sizes, and is worth 0. */
static double start_for(const struct advising *advising, const struct draw *draw, double guess)
{
    bool is_near_today = fabs(draw->need) <= draw->margin;
    return (is_near_today || guess == 0 ? 0 : draw->need) - guess / advising->gpus_a_place;
}

static bool measure_on(struct advising *advising, const draw_list *draws, size_t from, size_t to,
                       struct contender *const *contenders, size_t count)
{
    scan_list scans = {0};
    for (size_t i = 0; i < count; i++) {
        /* The rule for floors is the same for all, whatever a purchase says of its own. */
        struct setup setup = contenders[i]->setup;
        if (stack_has(setup.stacks, PURCHASE_MODULE) &&
            !setup_change(advising, &setup, PURCHASE_SHARED))
            return false;
        for (const struct draw *draw = draws->items + from; draw < draws->items + to; draw++)
            PUSH(advising->arena, scans,
                 draw_scan(
                     advising, draw, &setup,
                     axis_from(advising, draw, start_for(advising, draw, contenders[i]->guess)),
                     false));
    }
    const curve *tried = advising_scan(advising, &scans);
    for (size_t i = 0; tried && i < count; i++) {
        for (size_t at = from; at < to; at++) {
            const struct draw *draw = &draws->items[at];
            enum worth_limit limit;
            double need = need_of(advising->arena, draw, tried++, &limit);
            contenders[i]->worths[at] = (draw->need - need) * advising->gpus_a_place;
            if (!at && contenders[i]->worths[at] != 0)
                contenders[i]->proposal.limit = limit;
        }
        contenders[i]->guess = gsl_stats_mean(contenders[i]->worths, 1, to);
    }
    return tried;
}

/* The first draw shows the others where to look. */
bool worth_measure(struct advising *advising, const draw_list *draws,
                   struct contender *const *contenders, size_t count)
{
    for (size_t i = 0; i < count; i++)
        contenders[i]->worths = NEW_ARRAY(advising->arena, double, draws->count);
    return measure_on(advising, draws, 0, 1, contenders, count) &&
           measure_on(advising, draws, 1, draws->count, contenders, count);
}

static double *differences(struct arena *arena, const double *worths, const double *before,
                           size_t count)
{
    double *gains = NEW_ARRAY(arena, double, count);
    for (size_t i = 0; i < count; i++)
        gains[i] = worths[i] - (before ? before[i] : 0);
    return gains;
}

/* By Student's test, one-sided at 5%; or by a gain in every draw, which one huge gain would hide
 * from that test. */
bool worth_adds_clearly(const struct advising *advising, const double *worths, const double *before,
                        size_t count)
{
    const double *gains = differences(advising->arena, worths, before, count);
    double mean = gsl_stats_mean(gains, 1, count);
    double margin = gsl_cdf_tdist_Pinv(0.95, (double)count - 1) * gsl_stats_sd(gains, 1, count) /
                    sqrt((double)count);
    return mean >= advising->advice->least_gain &&
           (mean > margin || gsl_stats_min(gains, 1, count) > 0);
}

/* The recorded period and the next each stray from the site's usual worth as a draw does, so their
 * difference has twice a draw's variance. Draws from n weeks show (n - 1) / n of it.
 *
 * Real users hold back when their team's GPUs are full, and drawn ones do not. So draws can be far
 * more crowded than the record, and a change worth more in them: their spread then counts in
 * proportion. What was `bought` is the same in all. */
static struct range range_of(const struct advising *advising, const double *worths, double bought)
{
    size_t count = advising->scoring.count - RECORDED_DRAWS;
    double periods = fmax(advising->periods, 2);
    double slight = advising->advice->least_gain;
    double likely = gsl_stats_mean(worths, 1, RECORDED_DRAWS);
    double drawn = gsl_stats_mean(worths + RECORDED_DRAWS, 1, count);
    double variance = gsl_stats_variance(worths + RECORDED_DRAWS, 1, count);
    double proportion = fmin(1, (fabs(likely - bought) + slight) / (fabs(drawn - bought) + slight));
    double margin = gsl_cdf_tdist_Pinv((1 + RANGE_CONFIDENCE) / 2, (double)count - 1) * proportion *
                    sqrt(2 * variance * periods / (periods - 1));
    return (struct range){likely, likely - margin, likely + margin};
}

static void sum_up(const struct advising *advising, struct contender *contender)
{
    struct proposal *proposal = &contender->proposal;
    const struct contender *before = (const struct contender *)proposal->follows;
    const double *earlier = before ? before->worths : NULL;
    size_t count = advising->scoring.count;
    double bought = contender->setup.added_gpus;
    proposal->draws = contender->worths + RECORDED_DRAWS;
    proposal->worth = range_of(advising, contender->worths, bought);
    proposal->added =
        range_of(advising, differences(advising->arena, contender->worths, earlier, count),
                 bought - (before ? before->setup.added_gpus : 0));
    proposal->is_clear =
        !before ||
        (before->proposal.is_clear && proposal->added.likely >= advising->advice->least_gain &&
         worth_adds_clearly(advising, contender->worths, earlier, count));
}

bool worth_score(struct advising *advising)
{
    VECTOR(struct contender *) fresh = {0};
    for (size_t i = 0; i < advising->contenders.count; i++) {
        struct contender *contender = advising->contenders.items[i];
        if (!i)
            contender->worths = NEW_ARRAY(advising->arena, double, advising->scoring.count);
        else if (!contender->worths)
            PUSH(advising->arena, fresh, contender);
    }
    if (!worth_measure(advising, &advising->scoring, fresh.items, fresh.count))
        return false;
    for (size_t i = 0; i < advising->contenders.count; i++)
        sum_up(advising, advising->contenders.items[i]);
    return true;
}
