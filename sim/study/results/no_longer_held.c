#include "study/results/no_longer_held.h"

#include "study/results/measure.h"
#include "study/results/paired_stats.h"

/* On average over the window. Work that is put off, refused or sent elsewhere frees nothing, so
 * where less is done, the baseline is taken for that much work only. NAN if use is unknown. */
static double gpus_freed(const struct comparison *comparison, size_t stack, int64_t replica)
{
    const double *before = comparison_replay(comparison, 0, replica)->totals->ledger;
    const double *after = comparison_replay(comparison, stack, replica)->totals->ledger;
    if (!comparison_replay(comparison, 0, replica)->totals->measured)
        return NAN;
    double work = before[LEDGER_BUSY] + before[LEDGER_UNMEASURED];
    double done = work > 0 ? fmin(1, (after[LEDGER_BUSY] + after[LEDGER_UNMEASURED]) / work) : 1;
    return versus_difference(ledger_allocated(before) * done, ledger_allocated(after)) /
           time_in_hours(comparison->window.to - comparison->window.from);
}

/* Of an hour, over the models whose held hours fall, by how far they do. NAN if one has none. */
static double price_of_freed(const struct comparison *comparison, size_t stack)
{
    if (comparison->study->price)
        return *comparison->study->price;
    const struct cluster *cluster = comparison->study->cluster;
    const struct totals *before = comparison_replay(comparison, 0, 0)->totals;
    const struct totals *after = comparison_replay(comparison, stack, 0)->totals;
    double hours = 0;
    double money = 0;
    for (size_t i = 1; i < before->groups[BY_MODEL].count; i++) {
        double fall = ledger_allocated(before->groups[BY_MODEL].items[i].group.ledger);
        if (i < after->groups[BY_MODEL].count)
            fall -= ledger_allocated(after->groups[BY_MODEL].items[i].group.ledger);
        if (!(fall > 0))
            continue;
        hours += fall;
        money += fall * (i <= cluster->models.count ? cluster->models.items[i - 1].price_per_hour
                                                    : (double)NAN);
    }
    return hours > 0 ? money / hours : (double)NAN;
}

void no_longer_held_describe(struct arena *arena, const struct comparison *comparison, size_t stack,
                             cJSON *policy)
{
    int64_t replicas = comparison->study->replicas;
    struct estimate gpus = {gpus_freed(comparison, stack, 0), NAN, NAN};
    double *samples = NEW_ARRAY(arena, double, replicas);
    for (int64_t i = 0; i < replicas; i++)
        samples[i] = gpus_freed(comparison, stack, i + 1);
    if (replicas)
        gpus = versus_estimate(samples, (size_t)replicas);
    cJSON *object = json_add_object(policy, "no_longer_held");
    json_add_number(object, "gpus", gpus.mean);
    json_add_number(object, "low", gpus.low);
    json_add_number(object, "high", gpus.high);
    json_add_number(object, "gpu_year", price_of_freed(comparison, stack) * HOURS_A_YEAR);
}
