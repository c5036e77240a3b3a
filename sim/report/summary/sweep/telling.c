#include "report/summary/sweep/telling.h"

#include "report/format.h"
#include "report/summary/sweep/words.h"
#include "study/sweep/choice.h"

#include <string.h>

enum { MOST_NAMED = 3 };

/* Some figures hardly vary between replicas, so even a trifling change in them is clear. */
static const double TRIFLE = 0.02;

struct telling telling_of(struct arena *arena, const struct pareto *pareto, size_t number)
{
    const struct scenario *scenario = &pareto->scenarios.items[number];
    return (struct telling){arena, pareto, scenario, scenario->standings, scenario->take};
}

const char *telling_objective(const struct telling *telling)
{
    return sweep_figure_phrase(telling->arena, telling->pareto->watched);
}

/* As "cuts the mean wait from 3.7 h to 1.7 h". */
static const char *move_of(const struct telling *telling, const struct standing *from,
                           const struct standing *to, size_t watched)
{
    struct arena *arena = telling->arena;
    return arena_format(arena, "%s %s from %s to %s",
                        to->figures[watched].mean < from->figures[watched].mean ? "cuts" : "raises",
                        sweep_figure_phrase(arena, &telling->pareto->watched[watched]),
                        sweep_value(arena, telling->pareto, from, watched),
                        sweep_value(arena, telling->pareto, to, watched));
}

/* 1 if `to` is clearly better in it, and -1 if clearly worse. A figure that is no objective has its
 * usual direction, and with no replicas only a large change in it counts. */
static int edge_of(const struct pareto *pareto, const struct standing *from,
                   const struct standing *to, size_t watched)
{
    const struct figure_row *figure = &pareto->watched[watched];
    const struct spread *before = &from->figures[watched];
    bool is_objective = figure->direction != NEITHER_IS_BETTER;
    double least = !watched || figure->unit == UNIT_MONEY_A_YEAR ? 0
                   : is_objective || !isnan(before->margin)      ? TRIFLE
                                                                 : SMALL_PART;
    if (fabs(to->figures[watched].mean - before->mean) <= least * fabs(before->mean))
        return 0;
    return standings_differ(pareto, to, from, watched) *
           (int)(is_objective ? figure : figure_find(NULL, figure->path))->direction;
}

/* The gains, or with an `edge` of -1 the costs. */
static text_list moves_of(const struct telling *telling, const struct standing *from,
                          const struct standing *to, int edge)
{
    const struct pareto *pareto = telling->pareto;
    text_list moves = {0};
    for (size_t i = 0; i < pareto->grid->design->watched.count; i++) {
        if (edge_of(pareto, from, to, i) == edge)
            PUSH(telling->arena, moves, move_of(telling, from, to, i));
        else if (edge < 0 && pareto->watched[i].unit == UNIT_MONEY_A_YEAR &&
                 isnan(to->figures[i].mean) && !isnan(from->figures[i].mean))
            PUSH(telling->arena, moves, "needs GPUs that have no price");
    }
    return moves;
}

/* As "cuts the one and the other": a verb is not repeated. */
static const char *moves_listed(struct arena *arena, const text_list *moves)
{
    text_list brief = {0};
    for (size_t i = 0; i < moves->count; i++) {
        size_t verb = strcspn(moves->items[i], " ") + 1;
        bool repeats = i && !strncmp(moves->items[i], moves->items[i - 1], verb);
        PUSH(arena, brief, moves->items[i] + (repeats ? verb : 0));
    }
    return list_in_words(arena, &brief);
}

static bool all_are_alike(const struct telling *telling)
{
    for (size_t i = 1; i < telling->pareto->grid->variants.count; i++)
        if (standings_differ(telling->pareto, &telling->baseline[i], telling->baseline, 0) ||
            !standing_is_eligible(&telling->baseline[i]))
            return false;
    return true;
}

static bool all_are_eligible(const struct telling *telling)
{
    for (size_t i = 0; i < telling->pareto->grid->variants.count; i++)
        if (!standing_is_eligible(&telling->baseline[i]))
            return false;
    return true;
}

static const char *why_keep(const struct telling *telling)
{
    if (standing_leads(telling->pareto, telling->scenario->best, telling->baseline, 0))
        return "it meets the requirements at the least cost";
    if (isnan(telling->baseline->figures->mean))
        return arena_format(telling->arena, "%s is unknown", telling_objective(telling));
    if (all_are_alike(telling))
        return arena_format(telling->arena, "the settings cannot be told apart by %s",
                            telling_objective(telling));
    return arena_format(telling->arena, "no setting %sclearly improves %s",
                        all_are_eligible(telling) ? "" : "that qualifies ",
                        telling_objective(telling));
}

size_t telling_spending(const struct telling *telling)
{
    for (size_t i = 1; telling->take && i < telling->pareto->grid->design->watched.count; i++)
        if (telling->pareto->watched[i].unit == UNIT_MONEY_A_YEAR &&
            telling->take != telling->baseline &&
            !(telling->take->figures[i].mean <= telling->baseline->figures[i].mean))
            return i;
    return 0;
}

const char *telling_price(const struct telling *telling)
{
    size_t money = telling_spending(telling);
    if (!money)
        return "";
    double more = telling->take->figures[money].mean - telling->baseline->figures[money].mean;
    const char *currency = scenario_baseline(telling->scenario)->site.currency;
    return isnan(more) ? ", for GPUs that have no price"
                       : arena_format(telling->arena, ", for %s a year",
                                      quantity_money(round(more), currency).text);
}

const char *telling_advice(const struct telling *telling)
{
    struct arena *arena = telling->arena;
    const struct standing *baseline = telling->baseline;
    if (telling->pareto->grid->variants.count == 1)
        return arena_format(arena, "under “%s”, %s is %s", baseline->variant->name,
                            telling_objective(telling),
                            sweep_value(arena, telling->pareto, baseline, 0));
    if (!telling->take)
        return "no setting qualifies";
    const char *name = telling->take->variant->name;
    if (telling->take == baseline)
        return arena_format(arena, "keep “%s”: %s", name, why_keep(telling));
    if (baseline->incomplete || baseline->is_oracle)
        return arena_format(arena, "take “%s”, since the baseline %s", name,
                            sweep_verdict(arena, telling->scenario, baseline));
    if (isnan(baseline->figures->mean))
        return arena_format(arena, "take “%s”: %s is %s, and is unknown for the baseline", name,
                            telling_objective(telling),
                            sweep_value(arena, telling->pareto, telling->take, 0));
    text_list gains = moves_of(telling, baseline, telling->take, 1);
    if (baseline->breaks)
        return arena_format(arena, "take “%s”: it meets %s%s%s", name, baseline->breaks,
                            gains.count ? ", and " : "", gains.count ? gains.items[0] : "");
    return arena_format(arena, "take “%s”: it %s", name,
                        gains.count ? gains.items[0] : "does as well as the baseline here");
}

bool telling_advises_change(const struct telling *telling)
{
    return telling->take && telling->take != telling->baseline;
}

const char *telling_action(const struct telling *telling)
{
    const struct cell *cells = telling->scenario->cells;
    return sentence_from(telling->arena,
                         action_at(telling->arena, scenario_baseline(telling->scenario)->site,
                                   cells->stack, cells[telling->take - telling->baseline].stack)
                             .text);
}

const char *telling_moves(const struct telling *telling, int edge)
{
    text_list moves = moves_of(telling, telling->baseline, telling->take, edge);
    return moves.count
               ? arena_format(telling->arena, "It %s.", moves_listed(telling->arena, &moves))
               : "";
}

const char *telling_costs(const struct telling *telling)
{
    const char *costs = telling_moves(telling, -1);
    return *costs ? costs : "None of the sweep's figures gets clearly worse.";
}

const char *telling_further(const struct telling *telling)
{
    struct arena *arena = telling->arena;
    const struct standing *best = telling->scenario->best;
    if (!best || best == telling->take ||
        !standing_leads(telling->pareto, best, telling->baseline, 0))
        return "";
    text_list costs = moves_of(telling, telling->take, best, -1);
    const char *gain = standing_leads(telling->pareto, best, telling->take, 0)
                           ? move_of(telling, telling->take, best, 0)
                           : arena_format(arena, "brings %s to %s, which is within chance",
                                          telling_objective(telling),
                                          sweep_value(arena, telling->pareto, best, 0));
    return arena_format(arena, "“%s” %s%s%s.", best->variant->name, gain,
                        costs.count ? ", but it " : "", moves_listed(arena, &costs));
}

static bool is_tied(const struct telling *telling, const struct standing *other)
{
    for (size_t i = 0; i < telling->pareto->grid->design->watched.count; i++)
        if (edge_of(telling->pareto, telling->take, other, i))
            return false;
    return other != telling->take && standing_is_eligible(other) && !isnan(other->figures->mean);
}

const char *telling_ties(const struct telling *telling)
{
    text_list tied = {0};
    size_t count = 0;
    for (size_t i = 0; telling->take && i < telling->pareto->grid->variants.count; i++)
        if (is_tied(telling, &telling->baseline[i]) && count++ < MOST_NAMED)
            text_note(telling->arena, &tied, "“%s”", telling->baseline[i].variant->name);
    if (count > MOST_NAMED)
        text_note(telling->arena, &tied, "%zu more", count - MOST_NAMED);
    return count ? arena_format(telling->arena, "No figure tells it apart from %s.",
                                list_in_words(telling->arena, &tied))
                 : "";
}

const char *telling_ruled_out(const struct telling *telling)
{
    static const char *const FAULTS[] = {
        "for leaving more work unserved than the baseline, or over 1% of it",
        "for breaking a requirement", "for reading true durations, which no scheduler can"};
    double counts[COUNT_OF(FAULTS)] = {0};
    text_list told = {0};
    for (size_t i = 0; i < telling->pareto->grid->variants.count; i++) {
        const struct standing *standing = &telling->baseline[i];
        if (!standing_is_eligible(standing))
            counts[standing->incomplete ? 0 : standing->breaks ? 1 : 2]++;
    }
    for (size_t i = 0; i < COUNT_OF(FAULTS); i++)
        if (counts[i] > 0)
            text_note(telling->arena, &told, "%s, %s.",
                      quantity_of(telling->arena, UNIT_COUNT, counts[i], "setting"), FAULTS[i]);
    return text_join(telling->arena, &told, " ");
}

/* Of those that keep half of the gain, the one that is cheapest in the first cost. */
static const struct standing *milder_than_take(const struct telling *telling)
{
    const struct pareto *pareto = telling->pareto;
    const struct standing *baseline = telling->baseline;
    const struct standing *milder = telling->take;
    double gain = telling->take->figures->mean - baseline->figures->mean;
    size_t count = pareto->grid->design->watched.count;
    size_t cost = telling_spending(telling);
    for (size_t i = 1; !cost && i < count; i++)
        cost = standing_leads(pareto, baseline, telling->take, i) ? i : 0;
    for (const struct standing *other = baseline;
         cost && other < baseline + pareto->grid->variants.count; other++) {
        int edge = edge_of(pareto, milder, other, cost);
        if (standing_is_eligible(other) && standing_leads(pareto, other, baseline, 0) &&
            (other->figures->mean - baseline->figures->mean) / gain >= 0.5 &&
            (edge > 0 ||
             (!edge && milder != telling->take && standing_leads(pareto, other, milder, 0))))
            milder = other;
    }
    return milder == telling->take ? NULL : milder;
}

const char *telling_milder(const struct telling *telling)
{
    const struct standing *milder = milder_than_take(telling);
    if (!milder)
        return "";
    text_list costs = moves_of(telling, telling->baseline, milder, -1);
    return arena_format(telling->arena, "“%s” %s%s%s.", milder->variant->name,
                        move_of(telling, telling->baseline, milder, 0), costs.count ? ", and " : "",
                        moves_listed(telling->arena, &costs));
}
