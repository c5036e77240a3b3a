#include "report/summary/sweep/finding.h"

#include "report/format.h"
#include "report/summary/sweep/telling.h"
#include "report/summary/sweep/words.h"
#include "study/sweep/choice.h"

#include <string.h>

enum { MOST_SCENARIOS_TOLD = 6 };

static void say(struct arena *arena, struct sweep_finding *finding, const char *topic,
                const char *text)
{
    if (*text)
        PUSH(arena, finding->parts, (struct remark){topic, text});
}

static void tell_one(const struct telling *telling, struct sweep_finding *finding)
{
    struct arena *arena = telling->arena;
    finding->headline =
        arena_format(arena, "%s%s", telling_advice(telling), telling_price(telling));
    if (telling_advises_change(telling)) {
        say(arena, finding, "What it means", telling_action(telling));
        say(arena, finding, "What it gains", telling_moves(telling, 1));
        say(arena, finding, "What it costs", telling_costs(telling));
        say(arena, finding, "For less", telling_milder(telling));
    }
    say(arena, finding, "Just as good", telling_ties(telling));
    say(arena, finding, "To go further", telling_further(telling));
    say(arena, finding, "Ruled out", telling_ruled_out(telling));
}

/* The scenarios that take the same setting as this one. */
static size_t count_agreeing(const struct telling *telling)
{
    const struct pareto *pareto = telling->pareto;
    size_t count = 0;
    for (size_t i = 0; telling->take && i < pareto->scenarios.count; i++)
        count += pareto->scenarios.items[i].take &&
                 pareto->scenarios.items[i].take->variant == telling->take->variant;
    return count;
}

static const char *range_of_only_setting(const struct telling *first)
{
    const struct pareto *pareto = first->pareto;
    const struct scenario *least = first->scenario;
    const struct scenario *most = least;
    for (const struct scenario *at = least; at < first->scenario + pareto->scenarios.count; at++) {
        least = at->standings->figures->mean < least->standings->figures->mean ? at : least;
        most = at->standings->figures->mean >= most->standings->figures->mean ? at : most;
    }
    return arena_format(first->arena, "under “%s”, %s goes from %s (%s) to %s (%s)",
                        first->baseline->variant->name, telling_objective(first),
                        sweep_value(first->arena, pareto, least->standings, 0), least->name,
                        sweep_value(first->arena, pareto, most->standings, 0), most->name);
}

/* As ": it cuts the mean wait by between 56% and 74%"; "" unless it gains in every scenario. */
static const char *gain_everywhere(const struct telling *first)
{
    const struct pareto *pareto = first->pareto;
    double least = INFINITY;
    double most = 0;
    for (const struct scenario *at = first->scenario;
         at < first->scenario + pareto->scenarios.count; at++) {
        double share = fabs(100 * (at->take->figures->mean / at->standings->figures->mean - 1));
        if (!standing_leads(pareto, at->take, at->standings, 0) || !isfinite(share) || share < 1)
            return "";
        least = fmin(least, floor(share));
        most = fmax(most, floor(share));
    }
    return arena_format(first->arena, ": it %s %s by %s%.0f%%%s",
                        pareto->watched->direction == LOWER_IS_BETTER ? "cuts" : "raises",
                        telling_objective(first), most > least ? "between " : "", least,
                        most > least ? arena_format(first->arena, " and %.0f%%", most) : "");
}

/* Rent differs with the load. */
static const char *price_everywhere(const struct telling *first)
{
    const char *price = telling_price(first);
    for (size_t i = 1; i < first->pareto->scenarios.count; i++) {
        struct telling other = telling_of(first->arena, first->pareto, i);
        if (strcmp(telling_price(&other), price) != 0)
            return ", at a cost in money";
    }
    return price;
}

static const char *headline_of_several(const struct telling *first)
{
    const struct pareto *pareto = first->pareto;
    size_t count = pareto->scenarios.count;
    size_t advised = 0;
    for (size_t i = 0; i < count; i++)
        advised += pareto->scenarios.items[i].take != NULL;
    if (pareto->grid->variants.count == 1)
        return range_of_only_setting(first);
    if (!advised)
        return "no setting qualifies in any scenario";
    if (count_agreeing(first) < count)
        return "no one setting suits every scenario";
    return arena_format(first->arena, "%s “%s” in %s scenarios%s%s",
                        telling_advises_change(first) ? "take" : "keep", first->take->variant->name,
                        count == 2 ? "both" : arena_format(first->arena, "all %zu", count),
                        gain_everywhere(first), price_everywhere(first));
}

static void tell_several(const struct telling *first, struct sweep_finding *finding)
{
    struct arena *arena = first->arena;
    size_t count = first->pareto->scenarios.count;
    bool is_shared = count_agreeing(first) == count && telling_advises_change(first);
    finding->headline = headline_of_several(first);
    if (is_shared)
        say(arena, finding, "What it means", telling_action(first));
    for (size_t i = 0; i < count && i < MOST_SCENARIOS_TOLD; i++) {
        struct telling telling = telling_of(arena, first->pareto, i);
        text_list told = {0};
        const char *gains = is_shared ? telling_moves(&telling, 1) : "";
        PUSH(arena, told, *gains ? gains : sentence_from(arena, telling_advice(&telling)));
        if (telling_advises_change(&telling) && !is_shared)
            text_note(arena, &told, "That means: %s", telling_action(&telling));
        if (telling_advises_change(&telling))
            PUSH(arena, told, telling_costs(&telling));
        if (*telling_ruled_out(&telling))
            text_note(arena, &told, "Ruled out: %s", telling_ruled_out(&telling));
        say(arena, finding, arena_format(arena, "With %s", telling.scenario->name),
            text_join(arena, &told, " "));
    }
    if (count > MOST_SCENARIOS_TOLD)
        say(arena, finding, "The rest",
            arena_format(arena, "sweep.json has the setting to take in each of the %zu scenarios.",
                         count));
}

/* In the first scenario. */
static void tell_parameters(const struct telling *first, struct sweep_finding *finding)
{
    const struct design *design = first->pareto->grid->design;
    const char *where = first->pareto->scenarios.count > 1
                            ? arena_format(first->arena, " This is with %s.", first->scenario->name)
                            : "";
    for (size_t i = 0; i < design->parameters.count; i++) {
        const char *told = finding_of_parameter(first->arena, first->pareto, first->scenario, i);
        if (*told)
            say(first->arena, finding,
                arena_format(first->arena, "Varying %s", design->parameters.items[i].name),
                arena_format(first->arena, "%s%s", told, where));
    }
}

static const char *how_sure(const struct telling *first)
{
    size_t seeds = first->pareto->grid->design->seeds.count;
    if (isnan(first->baseline->figures->margin))
        return arena_format(first->arena,
                            "There are no replicas of %s, so a small difference may be chance.",
                            telling_objective(first));
    return arena_format(first->arena,
                        "Each setting was replayed %.0f times with slightly shifted arrivals. A "
                        "difference counts only if it is beyond chance at 95%%%s. Another period's "
                        "jobs may fare differently.",
                        scenario_baseline(first->scenario)->replicas,
                        seeds > 1 ? ", and no seed contradicts it" : "");
}

/* A headline gets quoted alone, so it carries its own doubt. */
struct sweep_finding sweep_finding(struct arena *arena, const struct pareto *pareto)
{
    struct sweep_finding finding = {0};
    struct telling first = telling_of(arena, pareto, 0);
    bool untrusted = false;
    (pareto->scenarios.count > 1 ? tell_several : tell_one)(&first, &finding);
    /* An hour of waiting has no price, so only a requirement can justify spending. */
    if (telling_spending(&first) && !pareto->grid->design->requirements.count)
        say(arena, &finding, "Before you buy",
            "Whether the gain is worth the money depends on the waits that you want. Require one, "
            "such as wait.p95<=4h, to get the cheapest setting that meets it.");
    tell_parameters(&first, &finding);
    say(arena, &finding, "How sure", how_sure(&first));
    if (pareto->synthetic)
        PUSH(arena, finding.cautions, "The jobs are synthetic, and describe no real site.");
    for (size_t i = 0; i < pareto->scenarios.count; i++) {
        const struct cell_figures *baseline = scenario_baseline(&pareto->scenarios.items[i]);
        untrusted |= baseline->verdict && !strcmp(baseline->verdict, "untrusted");
        if (baseline->caution)
            text_note(arena, &finding.cautions, "%s", baseline->caution);
    }
    finding.headline =
        arena_format(arena, "%s%s%s", capitalized(arena, finding.headline),
                     scenario_baseline(first.scenario)->replicas > 0 ? "" : ", without replicas",
                     untrusted ? ", on an untrusted baseline" : "");
    return finding;
}
