#include "report/summary/advice.h"

#include "report/summary/rule_words.h"
#include "report/summary/who_pays.h"
#include "report/summary/writer.h"

static const char NEXT[] = "To go further";

struct adviser {
    struct answer_writer writer;
    struct arena *arena;
    const struct advice *advice;
    const struct proposal *today;
    text_buffer lead;
};

#define LEAD(adviser, ...)                                                                         \
    text_append((adviser)->arena, &(adviser)->lead, "%s%s", (adviser)->lead.count ? " " : "",      \
                arena_format((adviser)->arena, __VA_ARGS__))

static const char *money_text(struct arena *arena, const struct advice *advice, double amount)
{
    return arena_text(arena, quantity_money(amount, advice->results->about->currency).text);
}

/* As "64 GPUs (48 to 80), or 1.1 M EUR a year". */
static const char *value_text(struct arena *arena, const struct advice *advice,
                              const struct proposal *proposal, struct range worth)
{
    const char *gpus =
        advice_worth_text(arena, worth, proposal->limit, advice->results->about->unit);
    if (!proposal_is_free(advice, proposal))
        return isnan(proposal->yearly_cost)
                   ? arena_format(arena, "%s, at a price that was not given", gpus)
                   : arena_format(arena, "%s, and costs %s a year", gpus,
                                  money_text(arena, advice, proposal->yearly_cost));
    return isnan(advice->gpu_year) || round(worth.likely) <= 0
               ? gpus
               : arena_format(arena, "%s, or %s a year", gpus,
                              money_text(arena, advice, round(worth.likely) * advice->gpu_year));
}

static const char *worth_of(const struct adviser *adviser, const struct proposal *proposal)
{
    return value_text(adviser->arena, adviser->advice, proposal, proposal->worth);
}

static const char *targets_text(const struct adviser *adviser)
{
    text_list texts = {0};
    for (size_t i = 0; i < adviser->advice->targets.count; i++)
        PUSH(adviser->arena, texts, adviser->advice->targets.items[i].text);
    return answer_targets(&adviser->writer, &texts);
}

const char *advice_breach_text(struct arena *arena, const struct advice *advice,
                               const struct breach *breach)
{
    const figure_list *modules = &advice->results->modules;
    struct attainment found = breach->found;
    if (!found.path)
        return breach->detail;
    enum unit unit = figure_find(modules, found.path)->unit;
    return arena_format(arena, "%s would be %s, against a bound of %s",
                        words_of_figure(arena, modules, found.path),
                        isnan(found.value) ? "unknown" : quantity_text(unit, found.value).text,
                        quantity_text(unit, found.bound).text);
}

static size_t count_offers(const struct advice *advice)
{
    size_t count = 0;
    EACH_PROPOSAL (advice, proposal)
        count += proposal->offer && !proposal->twin && !proposal->follows->follows;
    return count;
}

/* Some change seems to gain, but the periods of demand disagree. */
static const struct proposal *doubtful_gain(const struct advice *advice)
{
    const struct proposal *best = NULL;
    EACH_PROPOSAL (advice, proposal)
        if (proposal_is_free(advice, proposal) && !proposal->is_clear &&
            !proposal->breaches.count &&
            proposal->worth.likely >= fmax(advice->least_gain, best ? best->worth.likely : 0))
            best = proposal;
    return best;
}

static const char *headline_of(struct adviser *adviser)
{
    const struct advice *advice = adviser->advice;
    const struct proposal *advised = advice->recommended;
    if (advised) {
        const char *order =
            answer_order(&adviser->writer, proposal_action(adviser->arena, advised));
        double gpus = advised->worth.likely;
        return adviser->writer.answer.actions.count && gpus >= 1
                   ? arena_format(adviser->arena, "%s, which together are worth %s.", order,
                                  advice_worth_text(adviser->arena,
                                                    (struct range){gpus, gpus, gpus},
                                                    advised->limit, adviser->writer.unit))
                   : arena_format(adviser->arena, "%s.", order);
    }
    if (advice_falls_short(advice))
        return "Nothing that was tried does what you ask.";
    if (!advice->targets.count && doubtful_gain(advice))
        return "These inputs cannot tell whether a change would help.";
    return "Change nothing.";
}

/* Whether growth calls for a purchase within the months that were tried. */
static bool is_order_due(const struct advice *advice)
{
    return advice->next_purchase && advice_longest_free(advice)->months.low <= advice->horizon;
}

static void lead_target(struct adviser *adviser)
{
    const struct advice *advice = adviser->advice;
    const struct proposal *outcome = advice_outcome(advice);
    const char *subject = advice->recommended ? "It" : "Today's policy";
    size_t offers = count_offers(advice);
    if (outcome->breaches.count)
        LEAD(adviser, "%s breaks a requirement: %s.", subject,
             advice_breach_text(adviser->arena, advice, outcome->breaches.items));
    if (outcome->misses.count) {
        LEAD(adviser,
             "The target is to %s, and no option meets it within the guardrails: under %s, %s.",
             targets_text(adviser), advice->recommended ? "this one" : "today's policy",
             advice_breach_text(adviser->arena, advice, outcome->misses.items));
        answer_say(&adviser->writer, NEXT,
                   "'fleetsim size' finds how many nodes would meet the target.");
    } else if (advice->targets.count && !proposal_is_free(advice, outcome)) {
        LEAD(adviser, "It is the cheapest way to %s: no change of policy alone does that.",
             targets_text(adviser));
    } else if (advice->targets.count) {
        LEAD(adviser, "%s meets the target, to %s%s.", subject, targets_text(adviser),
             !offers ? ""
                     : arena_format(adviser->arena, ", so %s needed at today's demand",
                                    offers > 1 ? "no offer is" : "the offer is not"));
    } else if (advice->recommended && adviser->today->breaches.count) {
        LEAD(adviser, "It keeps a requirement that today's policy breaks%s.",
             proposal_is_free(advice, outcome) ? "" : ", and nothing cheaper does");
    } else if (offers && !is_order_due(advice) && !outcome->breaches.count) {
        LEAD(adviser, "Whether to buy as well depends on the waits that you want.");
        answer_say(&adviser->writer, NEXT,
                   "To learn whether to buy, give the waits that you want with --target.");
    }
}

static void write_lead(struct adviser *adviser)
{
    const struct advice *advice = adviser->advice;
    const struct proposal *doubtful = doubtful_gain(advice);
    bool has_gain = advice->recommended || advice->best_free;
    if (!has_gain && doubtful)
        LEAD(adviser,
             "To %s may be worth %s, but periods of demand disagree. A longer trace could settle "
             "it.",
             proposal_action(adviser->arena, doubtful),
             advice_worth_text(adviser->arena, doubtful->worth, doubtful->limit,
                               adviser->writer.unit));
    else if (!has_gain)
        LEAD(adviser, "No change of policy that keeps the guardrails clearly spares %ss.",
             adviser->writer.unit);
    lead_target(adviser);
    if (is_order_due(advice) && !advice_outcome(advice)->offer)
        LEAD(adviser, "As demand grows, you will need to %s: order %s%s.",
             advice->next_purchase->action, advice->order_in < 1 ? "" : "by ",
             advice_month_text(adviser->arena, advice, advice->order_in));
}

static void say_further(struct adviser *adviser)
{
    const struct proposal *best = adviser->advice->best_free;
    const struct proposal *advised = adviser->advice->recommended;
    if (!best || best == advised || (advised && advised->follows == best))
        return;
    answer_say(&adviser->writer, advised && advised->offer ? "Without buying" : NEXT,
               "The option “%s” is to %s. That is worth %s%s.", best->label,
               proposal_action(adviser->arena, best), worth_of(adviser, best),
               best->misses.count ? ", but misses the target" : "");
}

static const char *months_text(const struct adviser *adviser, struct range months)
{
    struct arena *arena = adviser->arena;
    const struct advice *advice = adviser->advice;
    const char *likely = advice_month_text(arena, advice, months.likely);
    bool is_a_month = months.likely >= 1 && months.likely <= advice->horizon;
    return arena_format(arena, "%s%s%s", is_a_month ? "in about " : "", likely,
                        months.low == months.high
                            ? ""
                            : arena_format(arena, " (%s to %s)",
                                           advice_month_text(arena, advice, months.low),
                                           advice_month_text(arena, advice, months.high)));
}

static void say_growth(struct adviser *adviser)
{
    static const char TOPIC[] = "Growth";
    const struct advice *advice = adviser->advice;
    const struct proposal *outcome = advice_outcome(advice);
    const struct proposal *lasting = advice_longest_free(advice);
    const struct proposal *purchase = advice->next_purchase;
    if (!advice->growth.count || isnan(outcome->months.likely) || outcome->misses.count)
        return;
    answer_say(&adviser->writer, TOPIC,
               "With growth of %s from the end of the trace, %s stops %s %s.",
               list_in_words(adviser->arena, &advice->growth), outcome->label,
               advice->targets.count ? "meeting the target"
               : advice->has_queue   ? "giving today's waits"
                                     : "giving the service level",
               months_text(adviser, outcome->months));
    if (lasting != outcome && !lasting->misses.count)
        answer_say(&adviser->writer, TOPIC, "With no purchase, %s lasts longest, and runs out %s.",
                   lasting->label, months_text(adviser, lasting->months));
    if (is_order_due(advice))
        answer_say(&adviser->writer, TOPIC, "Order %s %s%s, %s.", purchase->offer->label,
                   advice->order_in < 1 ? "" : "by ",
                   advice_month_text(adviser->arena, advice, advice->order_in),
                   purchase->offer->lead
                       ? arena_format(
                             adviser->arena,
                             "to have it for the earliest of those dates with its lead time of %s",
                             duration_format(purchase->offer->lead).text)
                       : "or earlier by its lead time, which was not given");
    if (purchase && purchase != outcome)
        answer_say(&adviser->writer, TOPIC, "With the purchase, %s runs out %s.", purchase->label,
                   months_text(adviser, purchase->months));
}

static void say_barred(struct adviser *adviser)
{
    const struct advice *advice = adviser->advice;
    EACH_PROPOSAL (advice, proposal) {
        if (!proposal->follows || !proposal->breaches.count || !advice_shows(advice, proposal) ||
            proposal->added.likely < advice->least_gain)
            continue;
        answer_say(&adviser->writer, "Barred", "To %s (“%s”) would %s %s, but %s.",
                   proposal->action, proposal->label,
                   proposal->follows->follows ? "gain a further" : "be worth",
                   advice_worth_text(adviser->arena, proposal->added, proposal->limit,
                                     adviser->writer.unit),
                   advice_breach_text(adviser->arena, advice, proposal->breaches.items));
    }
}

static void say_twins(struct adviser *adviser)
{
    EACH_PROPOSAL (adviser->advice, proposal)
        if (proposal->twin && advice_twin_matters(proposal))
            answer_say(&adviser->writer, "Floors",
                       "It matters who gets the nodes of %s: it has them shared by all teams, and "
                       "%s hands them out as floors.",
                       proposal->twin->label, proposal->label);
}

static void say_idle_purchases(struct adviser *adviser)
{
    const struct advice *advice = adviser->advice;
    EACH_PROPOSAL (advice, proposal)
        if (advice_buys_no_relief(advice, proposal) && advice_shows(advice, proposal))
            answer_say(&adviser->writer, "No help", "To %s (“%s”) would not shorten the waits.",
                       proposal->action, proposal->label);
}

static void say_how_sure(struct adviser *adviser)
{
    const struct advice *advice = adviser->advice;
    struct answer_writer *writer = &adviser->writer;
    const struct proposal *advised = advice->recommended;
    if (advised && advised->weeks > 1)
        answer_say(writer, ANSWER_SURE, "It shortens the mean wait in %d of %d weeks.",
                   advised->weeks_won, advised->weeks);
    if (advice->has_other_weeks)
        answer_say(
            writer, ANSWER_SURE,
            "In another such period, the worth should fall within its range %.0f times in 10, "
            "if the same users go on as they have.",
            10 * RANGE_CONFIDENCE);
    else
        text_note(adviser->arena, &writer->answer.cautions,
                  "The trace is under two weeks long, so the ranges show how its own parts "
                  "differ, and not how other weeks might.");
    if (!advice->has_queue)
        text_note(adviser->arena, &writer->answer.cautions,
                  "Hardly anything waits today, so worth is counted at a service level: a mean "
                  "wait of %s, and %s at the 95th percentile.",
                  duration_rounded(advice->level_mean).text,
                  duration_rounded(advice->level_p95).text);
    answer_model_caveats(writer);
}

struct ranking advice_ranking(struct arena *arena, const struct advice *advice)
{
    struct ranking ranking = ranking_make(arena, advice->results);
    ranking.leaders = (policy_list){0};
    if (advice->recommended)
        PUSH(arena, ranking.leaders, advice->recommended->result);
    return ranking;
}

struct answer answer_of_advice(struct arena *arena, const struct advice *advice, const char **lead)
{
    struct adviser adviser = {answer_begin(arena, advice->results->about), arena, advice,
                              advice->options.items[0]};
    adviser.writer.results = advice->results;
    adviser.writer.ranking = advice_ranking(arena, advice);
    adviser.writer.answer.headline = headline_of(&adviser);
    adviser.writer.answer.setting = answer_setting(&adviser.writer);
    if (advice->recommended)
        answer_payers(&adviser.writer, advice->recommended->result);
    write_lead(&adviser);
    say_further(&adviser);
    say_growth(&adviser);
    say_twins(&adviser);
    say_barred(&adviser);
    say_idle_purchases(&adviser);
    say_how_sure(&adviser);
    adviser.writer.answer.lead = adviser.lead.items;
    text_list sentences = {0};
    for (size_t i = 0; i < adviser.writer.answer.actions.count; i++)
        PUSH(arena, sentences, adviser.writer.answer.actions.items[i]);
    if (advice->recommended)
        text_note(arena, &sentences, "That is worth %s.", worth_of(&adviser, advice->recommended));
    if (adviser.lead.count)
        PUSH(arena, sentences, adviser.lead.items);
    *lead = text_join(arena, &sentences, " ");
    return adviser.writer.answer;
}

advice_steps advice_steps_of(struct arena *arena, const struct advice *advice)
{
    const struct proposal *last = advice->recommended ? advice->recommended : advice->best_free;
    proposal_list path = proposal_steps(arena, last ? last : advice->options.items[0]);
    advice_steps steps = {0};
    for (size_t i = 0; i < path.count; i++) {
        const struct proposal *step = path.items[i];
        PUSH(arena, steps,
             (struct advice_step){
                 step, sentence_from(arena, step->action),
                 arena_format(arena, "It %s %s.", i ? "adds" : "is worth",
                              value_text(arena, advice, step, step->added)),
                 arena_format(arena, "%s.",
                              who_pays_in_short(arena, advice->results, &step->payers, 1))});
    }
    return steps;
}

const char *advice_steps_title(const struct advice *advice)
{
    return advice->recommended ? "Steps" : "Steps, if you want to spare GPUs all the same";
}
