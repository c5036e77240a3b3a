#include "study/sweep/choice.h"

#include <string.h>

int standings_differ(const struct pareto *pareto, const struct standing *a,
                     const struct standing *b, size_t watched)
{
    const struct spread *one = &a->figures[watched];
    const struct spread *other = &b->figures[watched];
    double difference = one->mean - other->mean;
    double margin = fmax(hypot(one->margin, other->margin), 1e-9 * fabs(other->mean));
    if (!(fabs(difference) > margin))
        return 0;
    /* The replicas' margin leaves out what a seed draws of the load. */
    for (size_t seed = 0; seed < pareto->grid->design->seeds.count; seed++)
        if ((one->by_seed[seed] - other->by_seed[seed]) * difference < 0)
            return 0;
    return difference > 0 ? 1 : -1;
}

bool standing_leads(const struct pareto *pareto, const struct standing *a, const struct standing *b,
                    size_t watched)
{
    return standings_differ(pareto, a, b, watched) * (int)pareto->watched[watched].direction > 0;
}

/* The higher the better. What is unknown is worst. */
static double merit_of(const struct pareto *pareto, const struct standing *standing, size_t watched)
{
    double merit = standing->figures[watched].mean * (int)pareto->watched[watched].direction;
    return isnan(merit) ? -(double)INFINITY : merit;
}

static const struct standing *best_of(const struct pareto *pareto, const standing_list *field,
                                      size_t watched)
{
    const struct standing *best = field->items[0];
    for (size_t i = 1; i < field->count; i++)
        if (merit_of(pareto, field->items[i], watched) > merit_of(pareto, best, watched))
            best = field->items[i];
    return best;
}

/* Keeps those that cannot be told from the best in that figure, or lie within `slack` of it. */
static void narrow(const struct pareto *pareto, standing_list *field, size_t watched, double slack)
{
    const struct standing *best = best_of(pareto, field, watched);
    size_t kept = 0;
    for (size_t i = 0; i < field->count; i++) {
        const struct standing *standing = field->items[i];
        double lag = merit_of(pareto, best, watched) - merit_of(pareto, standing, watched);
        if (!(lag > slack) || (isfinite(lag) && !standing_leads(pareto, best, standing, watched)))
            field->items[kept++] = standing;
    }
    field->count = kept;
}

static void keep_fewest_gpus(standing_list *field)
{
    double fewest = INFINITY;
    size_t kept = 0;
    for (size_t i = 0; i < field->count; i++)
        fewest = fmin(fewest, field->items[i]->gpus);
    for (size_t i = 0; i < field->count; i++)
        if (!(field->items[i]->gpus > fewest))
            field->items[kept++] = field->items[i];
    field->count = kept;
}

/* What has no price is not free. Between two such, the GPUs decide. */
static void narrow_by_money(const struct pareto *pareto, standing_list *field)
{
    for (size_t i = 0; i < pareto->grid->design->watched.count; i++) {
        if (strcmp(pareto->watched[i].path, "yearly_cost") != 0 ||
            pareto->watched[i].direction != LOWER_IS_BETTER)
            continue;
        narrow(pareto, field, i, 0);
        if (isnan(field->items[0]->figures[i].mean))
            keep_fewest_gpus(field);
    }
}

/* Where the best is a real gain on the baseline, so must each be that is kept. */
static void narrow_by_gain(const struct pareto *pareto, const struct standing *baseline,
                           standing_list *field)
{
    const struct standing *best = best_of(pareto, field, 0);
    bool gains = standing_leads(pareto, best, baseline, 0);
    size_t kept = 0;
    for (size_t i = 0; i < field->count; i++)
        if (!gains || standing_leads(pareto, field->items[i], baseline, 0))
            field->items[kept++] = field->items[i];
    field->count = kept;
    narrow(pareto, field, 0,
           gains ? SMALL_PART * fabs(best->figures->mean - baseline->figures->mean) : 0);
}

/* Of those that are about as good as the best in the first objective, the cheapest in money.
 * Requirements say what is good enough, so with them money goes first. */
static standing_list shortlist_of(struct arena *arena, const struct pareto *pareto,
                                  struct scenario *scenario)
{
    standing_list field = {0};
    for (size_t i = 0; i < pareto->grid->variants.count; i++)
        if (standing_is_eligible(&scenario->standings[i]))
            PUSH(arena, field, &scenario->standings[i]);
    if (!field.count)
        return field;
    scenario->best = best_of(pareto, &field, 0);
    if (pareto->grid->design->requirements.count)
        narrow_by_money(pareto, &field);
    narrow_by_gain(pareto, scenario->standings, &field);
    narrow_by_money(pareto, &field);
    return field;
}

static double range_of(const struct pareto *pareto, const struct standing *standings,
                       size_t watched)
{
    double low = INFINITY;
    double high = -INFINITY;
    for (size_t i = 0; i < pareto->grid->variants.count; i++)
        if (standing_is_eligible(&standings[i])) {
            low = fmin(low, standings[i].figures[watched].mean);
            high = fmax(high, standings[i].figures[watched].mean);
        }
    return fmax(high - low, 0);
}

/* By the other objectives in turn. A small difference in one leaves the choice to the next, and the
 * baseline wins if it is still in the field. */
static const struct standing *cheapest_of(struct arena *arena, const struct pareto *pareto,
                                          const struct standing *standings, standing_list field)
{
    field.items = arena_copy(arena, field.items, field.count, sizeof *field.items);
    for (size_t i = 1; i < pareto->grid->design->watched.count; i++)
        if (pareto->watched[i].direction != NEITHER_IS_BETTER)
            narrow(pareto, &field, i, SMALL_PART * range_of(pareto, standings, i));
    return field.items[0] == standings ? standings : best_of(pareto, &field, 0);
}

static bool is_on_every_list(const struct pareto *pareto, const standing_list *shortlists,
                             const struct variant *variant)
{
    for (size_t i = 0; i < pareto->scenarios.count; i++) {
        bool listed = false;
        for (size_t at = 0; at < shortlists[i].count && !listed; at++)
            listed = shortlists[i].items[at]->variant == variant;
        if (!listed)
            return false;
    }
    return true;
}

/* A site runs one setting whatever the load, so one that does well everywhere goes first. */
static void prefer_one_for_all(struct pareto *pareto, const standing_list *shortlists)
{
    for (size_t i = 0; i < pareto->scenarios.count; i++) {
        const struct standing *take = pareto->scenarios.items[i].take;
        if (!take || !is_on_every_list(pareto, shortlists, take->variant))
            continue;
        for (size_t at = 0; at < pareto->scenarios.count; at++)
            pareto->scenarios.items[at].take =
                &pareto->scenarios.items[at]
                     .standings[take->variant - pareto->grid->variants.items];
        return;
    }
}

void choice_make(struct arena *arena, struct pareto *pareto)
{
    struct arena *scratch = arena_child(arena);
    standing_list *shortlists = NEW_ARRAY(scratch, standing_list, pareto->scenarios.count);
    for (size_t i = 0; i < pareto->scenarios.count; i++) {
        struct scenario *scenario = &pareto->scenarios.items[i];
        shortlists[i] = shortlist_of(scratch, pareto, scenario);
        if (!shortlists[i].count)
            continue;
        scenario->take = cheapest_of(scratch, pareto, scenario->standings, shortlists[i]);
        if (scenario->take == scenario->standings) /* it stays, whatever the others take */
            shortlists[i].count = 1;
    }
    prefer_one_for_all(pareto, shortlists);
    arena_destroy(scratch);
}
