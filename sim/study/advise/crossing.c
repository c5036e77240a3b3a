/* Where along a scan the waits cross a draw's levels, and how far other weeks could move that.
 *
 * Waits jump from one place to the next, so the crossing is read from a line through their
 * logarithms. The infinitesimal jackknife fits that line again with one week's jobs counting a
 * little more. It needs no further replay, and no model of how users would act in another month. */
#include "study/advise/advising.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_fit.h>
#include <gsl/gsl_statistics_double.h>

/* In seconds. It is added to a wait before its logarithm is taken: seconds more or less do not
 * matter to anyone, and 0 has none. */
#define SLIGHT_WAIT 60

/* How much more a block counts. */
#define NUDGE 0.1

#define NO_BLOCK SIZE_MAX

static double excess_nudged(const struct draw *draw, const struct trial *trial, size_t figure,
                            size_t block)
{
    double wait = trial->values[figure];
    double level = draw->levels[figure];
    if (trial->fault || isnan(wait) || trial_serves_less(trial, draw->allowance))
        return INFINITY;
    if (block != NO_BLOCK) {
        wait = fmax(wait + NUDGE * trial->shifts[block].of[figure], 0);
        if (draw->sets_levels)
            level = fmax(draw->sets_levels->values[figure] +
                             NUDGE * draw->sets_levels->shifts[block].of[figure],
                         HARDLY_A_WAIT);
    }
    return log((wait + SLIGHT_WAIT) / (level + SLIGHT_WAIT));
}

double draw_excess(const struct draw *draw, const struct trial *trial, size_t figure)
{
    return excess_nudged(draw, trial, figure, NO_BLOCK);
}

/* The places of a curve that lie near its crossing. */
struct bracket {
    enum worth_limit limit;
    int from, to;
    double least; /* the crossing is no lower */
};

static struct bracket near_crossing(const struct draw *draw, const curve *tried)
{
    const struct trial *first = curve_first_pass(tried);
    const struct trial *steady = curve_steady_pass(tried);
    const struct trial *last = &tried->items[tried->count - 1];
    if (!first)
        return (struct bracket){WORTH_AT_MOST, last->at, last->at, last->at};
    if (first == tried->items)
        return (struct bracket){WORTH_AT_LEAST, first->at, first->at, first->at};
    /* No fraction of a node serves a job that needs the whole of it. */
    bool serves_below = isfinite(draw_excess(draw, first - 1, 0));
    return (struct bracket){WORTH_FOUND, first->at - draw->margin,
                            (steady ? steady : last)->at + draw->margin - 1,
                            first->at - serves_below};
}

/* Where one line through the curves meets the level; or minus infinity, if it does not fall. */
static double fit_figure(struct arena *arena, const struct draw *draws, const curve *curves,
                         size_t count, size_t figure, size_t block)
{
    VECTOR(double) places = {0};
    VECTOR(double) excesses = {0};
    for (size_t i = 0; i < count; i++) {
        struct bracket near = near_crossing(&draws[i], &curves[i]);
        for (const struct trial *trial = curves[i].items; trial < curves[i].items + curves[i].count;
             trial++) {
            double excess = excess_nudged(&draws[i], trial, figure, block);
            if (near.limit == WORTH_FOUND && trial->at >= near.from && trial->at <= near.to &&
                isfinite(excess)) {
                PUSH(arena, places, trial->at);
                PUSH(arena, excesses, excess);
            }
        }
    }
    double intercept = 0;
    double slope = 0;
    double unused[4];
    if (places.count > 1)
        gsl_fit_linear(places.items, 1, excesses.items, 1, places.count, &intercept, &slope,
                       &unused[0], &unused[1], &unused[2], &unused[3]);
    return slope < 0 ? -intercept / slope : -(double)INFINITY;
}

static double fit_both(struct arena *arena, const struct draw *draws, const curve *curves,
                       size_t count, size_t block)
{
    return fmax(fit_figure(arena, draws, curves, count, 0, block),
                fit_figure(arena, draws, curves, count, 1, block));
}

double crossing_of(struct arena *arena, const struct draw *draw, const curve *tried,
                   enum worth_limit *limit)
{
    struct bracket near = near_crossing(draw, tried);
    double fitted = fit_both(arena, draw, tried, 1, NO_BLOCK);
    *limit = near.limit;
    if (near.limit != WORTH_FOUND)
        return near.least;
    return isfinite(fitted) ? fmin(fmax(fitted, near.least), near.to) : curve_first_pass(tried)->at;
}

double *crossing_by_block(const struct advising *advising, const struct draw *draws,
                          const curve *curves)
{
    size_t blocks = advising->advice->blocks;
    size_t count = (size_t)advising->shakes;
    double *moves = NEW_ARRAY(advising->arena, double, blocks);
    double whole = fit_both(advising->arena, draws, curves, count, NO_BLOCK);
    bool waits_decide = false;
    for (size_t i = 0; i < count; i++) {
        struct bracket near = near_crossing(&draws[i], &curves[i]);
        waits_decide |= near.limit == WORTH_FOUND && whole > near.least - draws[i].margin;
    }
    for (size_t block = 0; waits_decide && block < blocks; block++) {
        double fitted = fit_both(advising->arena, draws, curves, count, block);
        moves[block] = isfinite(fitted) ? (fitted - whole) * (double)blocks / NUDGE : 0;
    }
    double mean = gsl_stats_mean(moves, 1, blocks);
    for (size_t block = 0; block < blocks; block++)
        moves[block] -= mean;
    return moves;
}

/* The recorded period and the next each stray from what is usual at the site, so their difference
 * has twice the variance of one. */
double range_margin(const struct advising *advising, const double *by_shake, const double *by_block)
{
    size_t blocks = advising->advice->blocks;
    size_t shakes = (size_t)advising->shakes;
    double variance =
        fmax(gsl_stats_variance(by_block, 1, blocks) / (double)blocks,
             shakes > 1 ? gsl_stats_variance(by_shake, 1, shakes) / (double)shakes : 0);
    return gsl_cdf_tdist_Pinv((1 + RANGE_CONFIDENCE) / 2, (double)blocks - 1) * sqrt(2 * variance);
}
