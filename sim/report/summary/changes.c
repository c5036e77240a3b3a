/* The headline, and what to change. */
#include "report/delta.h"
#include "report/labels.h"
#include "report/summary/writer.h"
#include <string.h>

static const char CHANGE[] = "What to change";

enum { MOST_PRICED = 3 };

static const char *labels_of(const struct answer_writer *writer, const policy_list *policies)
{
    text_list labels = {0};
    for (size_t i = 0; i < policies->count; i++)
        PUSH(writer->arena, labels, answer_label(writer->arena, policies->items[i]));
    return ranking_listed(writer->arena, &labels);
}

/* Of the files' own replay, unless chance made it contradict the replicas. */
static const char *from_to(const struct answer_writer *writer, const struct policy_result *policy,
                           enum headline figure)
{
    const struct policy_result *baseline = writer->ranking.baseline;
    double change = policy->figures[figure] - baseline->figures[figure];
    double usual = policy->changes[figure].difference;
    bool contradicts = usual != 0 && !(change * usual > 0) && policy->has_replicas;
    double from = contradicts ? baseline->replicas[figure].mean : baseline->figures[figure];
    double to = contradicts ? policy->replicas[figure].mean : policy->figures[figure];
    return arena_format(
        writer->arena, "from %s to %s%s", quantity_text(FIGURES[figure].unit, from).text,
        quantity_text(FIGURES[figure].unit, to).text, contradicts ? " over the replicas" : "");
}

/* Beyond what the baseline pays; "" if nothing. */
static const char *price_of(const struct answer_writer *writer, const struct policy_result *policy)
{
    double more = policy->yearly_cost - writer->ranking.baseline->yearly_cost;
    if (!ranking_costs_more(policy, writer->ranking.baseline))
        return "";
    return isnan(more) ? ", for GPUs that have no price"
                       : arena_format(writer->arena, ", for %s a year",
                                      quantity_money(round(more), writer->about->currency).text);
}

static const char *headline_of_leaders(const struct answer_writer *writer)
{
    struct arena *arena = writer->arena;
    const struct ranking *ranking = &writer->ranking;
    const struct policy_result *leader = ranking->leaders.items[0];
    bool by_target = ranking->needs_change || !ranking_gains(leader);
    if (ranking->leaders.count > 1)
        return arena_format(
            arena, "%s %s%s, with no clear winner",
            ranking->leaders.count > MOST_PRICED
                ? arena_format(arena, "%zu policies", ranking->leaders.count)
                : arena_format(arena, "Policies %s", labels_of(writer, &ranking->leaders)),
            by_target ? "meet the target" : "cut the mean wait", price_of(writer, leader));
    const char *cut =
        arena_format(arena, "cuts the mean wait %s", from_to(writer, leader, HEADLINE_WAIT_MEAN));
    return arena_format(arena, "Policy %s %s%s%s%s", answer_label(arena, leader),
                        by_target ? "meets the target" : "",
                        by_target && ranking_gains(leader) ? " and " : "",
                        ranking_gains(leader) ? cut : "", price_of(writer, leader));
}

static const char *finding_of(const struct answer_writer *writer)
{
    struct arena *arena = writer->arena;
    const struct ranking *ranking = &writer->ranking;
    const char *baseline = answer_label(arena, ranking->baseline);
    const char *complete = ranking->incomplete.count ? "that serves all the work " : "";
    if (ranking_has_no_jobs(ranking))
        return "No job was submitted in the window";
    if (!(ranking->baseline->jobs[COUNT_STARTED] > 0))
        return arena_format(arena, "Under %s, no job of the window starts", baseline);
    if (ranking->leaders.count)
        return headline_of_leaders(writer);
    if (ranking->needs_change)
        return arena_format(arena, "No %spolicy here %smeets the target",
                            ranking->others[DRAWBACK_ORACLE].count ? "real " : "", complete);
    if (ranking->has_target)
        return arena_format(arena, "Policy %s meets the target already", baseline);
    if (ranking->baseline->figures[HEADLINE_WAIT_MEAN] == 0)
        return arena_format(arena, "Under %s, no job waits", baseline);
    if (writer->results->policies.count == 1)
        return arena_format(arena, "Under %s, jobs wait %s on average", baseline,
                            headline_text(ranking->baseline, HEADLINE_WAIT_MEAN).text);
    if (writer->about->replicas == 0)
        return "One replay cannot rank these policies";
    return arena_format(arena, "No %spolicy here %sclearly shortens the wait of %s%s",
                        ranking->others[DRAWBACK_ORACLE].count ? "real " : "", complete, baseline,
                        ranking->others[DRAWBACK_TAIL].count ? " without lengthening its tail"
                                                             : "");
}

/* A headline gets quoted alone, so it carries its own doubt. */
const char *answer_headline(const struct answer_writer *writer)
{
    const char *verdict = writer->about->validation.verdict;
    bool is_alone = writer->ranking.has_target && writer->about->replicas == 0;
    return arena_format(
        writer->arena, "%s%s%s", finding_of(writer), is_alone ? ", in one replay" : "",
        verdict && !strcmp(verdict, "untrusted") ? ", on an untrusted baseline" : "");
}

/* Its label, and what it changes unless the label says so. */
static const char *introduced(const struct answer_writer *writer,
                              const struct policy_result *policy)
{
    struct arena *arena = writer->arena;
    const char *change = ranking_difference(arena, writer->ranking.baseline, policy);
    if (!strcmp(change, arena_format(arena, "adds %s", policy->label)))
        return answer_label(arena, policy);
    return arena_format(arena, "%s (%s)", answer_label(arena, policy), change);
}

static void say_leader(struct answer_writer *writer, const struct policy_result *policy)
{
    const struct policy_result *baseline = writer->ranking.baseline;
    answer_say(writer, CHANGE, "%s takes the mean wait %s, and the 95th percentile %s.",
               introduced(writer, policy), from_to(writer, policy, HEADLINE_WAIT_MEAN),
               from_to(writer, policy, HEADLINE_WAIT_P95));
    double freed = causes_waste(baseline->ledger) - causes_waste(policy->ledger);
    if (freed > NOTABLE * baseline->installed_gpu_hours)
        answer_say(writer, CHANGE, "It holds %s idle.",
                   quantity_of(writer->arena, UNIT_AMOUNT, freed, "fewer GPU-hour"));
}

static const char *with_figures(const struct answer_writer *writer,
                                const struct policy_result *policy, enum drawback drawback)
{
    double change = policy->changes[HEADLINE_WAIT_MEAN].difference;
    const char *tail = arena_format(writer->arena, ", with the 95th percentile %s",
                                    from_to(writer, policy, HEADLINE_WAIT_P95));
    return arena_format(writer->arena, "%s (%s%s%s)", answer_label(writer->arena, policy),
                        quantity_change(UNIT_DURATION, change).text,
                        drawback == DRAWBACK_TAIL ? tail : "", price_of(writer, policy));
}

static void say_others(struct answer_writer *writer, enum drawback drawback)
{
    static const char *const LEADS[DRAWBACKS] = {
        [DRAWBACK_SMALLER] = "Smaller gains in the mean wait, in no order",
        [DRAWBACK_DEARER] = "Not put forward, for costing more",
        [DRAWBACK_TAIL] = "Not put forward, for lengthening the longest waits",
        [DRAWBACK_MISSES] = "Not put forward, for missing the target",
        [DRAWBACK_ORACLE] = "Not put forward, for reading true durations, which no scheduler can"};
    const policy_list *others = &writer->ranking.others[drawback];
    text_list items = {0};
    for (size_t i = 0; i < others->count; i++)
        PUSH(writer->arena, items, with_figures(writer, others->items[i], drawback));
    if (items.count)
        answer_say(writer, CHANGE, "%s: %s.", LEADS[drawback],
                   ranking_listed(writer->arena, &items));
}

static void say_why_none(struct answer_writer *writer)
{
    const struct ranking *ranking = &writer->ranking;
    if (ranking_has_no_jobs(ranking))
        answer_say(writer, CHANGE, "There are no waits to compare. Widen --window.");
    else if (writer->results->policies.count == 1)
        answer_say(writer, CHANGE, "Only one policy was replayed. Name more with -p to compare.");
    else if (!ranking->needs_change)
        answer_say(writer, CHANGE, "None of the changes tried is a clear gain.");
}

void answer_changes(struct answer_writer *writer)
{
    const struct ranking *ranking = &writer->ranking;
    const policy_list *leaders = &ranking->leaders;
    if (ranking->has_target)
        answer_say(writer, CHANGE, "The target is %s, and %s %s it.",
                   text_join(writer->arena, &writer->about->targets, " and "),
                   answer_label(writer->arena, ranking->baseline),
                   ranking->needs_change ? "misses" : "meets");
    if (!leaders->count)
        say_why_none(writer);
    if (leaders->count > 1)
        answer_say(writer, CHANGE, "%s are too close to rank: choose by their price.",
                   labels_of(writer, leaders));
    for (size_t i = 0; i < leaders->count && leaders->count <= MOST_PRICED; i++) {
        say_leader(writer, leaders->items[i]);
        answer_price(writer, leaders->items[i]);
    }
    for (enum drawback drawback = 0; drawback < DRAWBACKS; drawback++)
        say_others(writer, drawback);
    if (ranking->incomplete.count)
        answer_say(
            writer, CHANGE, "%s %s not recommended, for serving less work than the baseline.",
            labels_of(writer, &ranking->incomplete), ranking->incomplete.count > 1 ? "are" : "is");
}
