/* An option's worth: how many fewer GPUs it needs than the baseline to give today's waits. */
#include "study/advise/advising.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>

/* In seconds. It stands in for the mean wait and its 95th percentile where both are hardly waits.
 */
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

static bool shows_a_queue(const struct trial *today)
{
    return today->values[0] >= HARDLY_A_WAIT || today->values[1] >= HARDLY_A_WAIT;
}

static void set_levels(struct draw *draw, const struct trial *today, bool has_queue)
{
    draw->allowance = today;
    draw->sets_levels = has_queue ? today : NULL;
    for (size_t figure = 0; figure < COUNT_OF(draw->levels); figure++)
        draw->levels[figure] =
            has_queue ? fmax(today->values[figure], HARDLY_A_WAIT) : SERVICE_LEVEL[figure];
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
        /* The answer names one kind of level, so all copies go by the trace itself. */
        bool has_queue = shows_a_queue(curves[draws == &advising->scoring ? 0 : i].items);
        set_levels(&draws->items[i], curves[i].items, has_queue);
        if (&draws->items[i] == advising->scoring.items) {
            advising->advice->has_queue = has_queue;
            advising->advice->level_mean = draws->items[i].levels[0];
            advising->advice->level_p95 = draws->items[i].levels[1];
        }
    }
    curves = curves ? advising_scan(advising, &resized) : NULL;
    for (size_t i = 0; curves && i < draws->count; i++)
        draws->items[i].need =
            crossing_of(advising->arena, &draws->items[i], &curves[i], &(enum worth_limit){0});
    if (curves && draws == &advising->scoring)
        advising->needs_by_block = crossing_by_block(advising, draws->items, curves);
    return curves;
}

/* A change with no effect begins where the baseline did, meets the same sizes, and is worth 0. */
static double start_for(const struct advising *advising, const struct draw *draw, double guess)
{
    bool is_near_today = fabs(draw->need) <= draw->margin;
    return (is_near_today || guess == 0 ? 0 : draw->need) - guess / advising->gpus_a_place;
}

/* On a large cluster a place is several nodes, and a purchase need not be whole places. */
static int odd_nodes_of(const struct advising *advising, const struct setup *setup)
{
    return (int)(setup->added_gpus * advising->step / advising->gpus_a_place + 1e-9) %
           advising->step;
}

static bool measure_on(struct advising *advising, const draw_list *draws, size_t from, size_t to,
                       struct contender *const *contenders, size_t count)
{
    scan_list scans = {0};
    for (size_t i = 0; i < count; i++) {
        struct setup setup = contenders[i]->setup;
        setup.odd_nodes = odd_nodes_of(advising, &setup);
        if (!setup_follow_floors_rule(advising, &setup))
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
        double odd = odd_nodes_of(advising, &contenders[i]->setup) / (double)advising->step;
        for (size_t at = from; at < to; at++) {
            const struct draw *draw = &draws->items[at];
            enum worth_limit limit;
            contenders[i]->curves[at] = *tried;
            double need = crossing_of(advising->arena, draw, tried++, &limit);
            contenders[i]->worths[at] = (draw->need - need + odd) * advising->gpus_a_place;
            if (at < (size_t)advising->shakes && contenders[i]->worths[at] != 0 &&
                contenders[i]->proposal.limit == WORTH_FOUND)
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
    for (size_t i = 0; i < count; i++) {
        contenders[i]->worths = NEW_ARRAY(advising->arena, double, draws->count);
        contenders[i]->curves = NEW_ARRAY(advising->arena, curve, draws->count);
    }
    return measure_on(advising, draws, 0, 1, contenders, count) &&
           measure_on(advising, draws, 1, draws->count, contenders, count);
}

static double *differences(struct arena *arena, const double *worths, const double *before,
                           size_t count)
{
    double *gains = NEW_ARRAY(arena, double, count);
    for (size_t i = 0; i < count; i++)
        gains[i] = worths[i] - before[i];
    return gains;
}

/* By Student's test, one-sided at 10%; or by a gain every time, which one huge gain would hide
 * from that test. */
bool worth_adds_clearly(const struct advising *advising, const double *worths, const double *before,
                        size_t count)
{
    const double *gains = differences(advising->arena, worths, before, count);
    double mean = gsl_stats_mean(gains, 1, count);
    double margin = gsl_cdf_tdist_Pinv(0.9, (double)count - 1) * gsl_stats_sd(gains, 1, count) /
                    sqrt((double)count);
    return mean >= advising->advice->least_gain &&
           (mean > margin || gsl_stats_min(gains, 1, count) > 0);
}

/* It also reaches to the worth under each rival baseline. A line that is nearly flat crosses
 * anywhere, so the range ends at the GPUs that there are to count in. */
static struct range range_of(const struct advising *advising, const double *worths,
                             const double *by_block)
{
    double likely = gsl_stats_mean(worths, 1, (size_t)advising->shakes);
    double margin = range_margin(advising, worths, by_block);
    double most =
        fmax(advising->gpus_a_place * advising->group.size / advising->step, fabs(likely));
    struct range range = {likely, fmax(likely - margin, -most), fmin(likely + margin, most)};
    for (size_t i = (size_t)advising->shakes; i < advising->scoring.count; i++)
        range = (struct range){likely, fmin(range.low, worths[i]), fmax(range.high, worths[i])};
    return range;
}

static const double *worths_by_block(const struct advising *advising,
                                     const struct contender *contender)
{
    double likely = gsl_stats_mean(contender->worths, 1, (size_t)advising->shakes);
    double *worths = crossing_by_block(advising, advising->scoring.items, contender->curves);
    for (size_t i = 0; i < advising->advice->blocks; i++)
        worths[i] = likely + (advising->needs_by_block[i] - worths[i]) * advising->gpus_a_place;
    return worths;
}

/* Against the last clear step, since two steps may gain clearly where the first alone is in doubt.
 */
static bool is_clear(const struct advising *advising, const struct contender *contender)
{
    const struct proposal *sure = &contender->proposal;
    do {
        if (sure->added.likely < advising->advice->least_gain)
            return false;
        sure = sure->follows;
    } while (!sure->is_clear);
    size_t count = advising->scoring.count;
    const double *gains = differences(advising->arena, contender->worths,
                                      ((const struct contender *)sure)->worths, count);
    return gsl_stats_min(gains, 1, count) > 0 &&
           worth_adds_clearly(advising, contender->proposal.by_block, sure->by_block,
                              advising->advice->blocks);
}

static void sum_up(const struct advising *advising, struct contender *contender)
{
    struct arena *arena = advising->arena;
    struct proposal *proposal = &contender->proposal;
    const struct contender *before = (const struct contender *)proposal->follows;
    size_t blocks = advising->advice->blocks;
    if (!before) {
        proposal->by_block = NEW_ARRAY(arena, double, blocks);
        proposal->is_clear = true;
        return;
    }
    const double *gains =
        differences(arena, contender->worths, before->worths, advising->scoring.count);
    if (proposal->twin && contender->worths == ((const struct contender *)proposal->twin)->worths)
        proposal->limit = proposal->twin->limit;
    proposal->by_block = worths_by_block(advising, contender);
    proposal->worth = range_of(advising, contender->worths, proposal->by_block);
    proposal->added = range_of(
        advising, gains, differences(arena, proposal->by_block, before->proposal.by_block, blocks));
    proposal->is_clear = is_clear(advising, contender);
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
