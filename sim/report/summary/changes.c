/* The headline, and what to change. */
#include "report/delta.h"
#include "report/summary/who_pays.h"
#include "report/summary/writer.h"

#include <stdlib.h>
#include <string.h>

static const char CHANGE[] = "What to change";

enum { MOST_TOLD = 4 }; /* of tied policies, one by one */

static const char *labels_of(const struct answer_writer *writer, const policy_list *policies)
{
    text_list labels = {0};
    for (size_t i = 0; i < policies->count; i++)
        PUSH(writer->arena, labels, answer_label(writer->arena, policies->items[i]));
    return list_in_words(writer->arena, &labels);
}

static const char *from_to(const struct answer_writer *writer, const struct policy_result *policy,
                           enum headline figure)
{
    return arena_format(writer->arena, "from %s to %s",
                        headline_text(writer->ranking.baseline, figure).text,
                        headline_text(policy, figure).text);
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

/* As "from 2.1 h to between 9.2 min and 12.0 min". */
static const char *from_to_any(const struct answer_writer *writer, const policy_list *policies)
{
    double least = INFINITY;
    double most = 0;
    for (size_t i = 0; i < policies->count; i++) {
        least = fmin(least, versus_figure(policies->items[i], HEADLINE_WAIT_MEAN));
        most = fmax(most, versus_figure(policies->items[i], HEADLINE_WAIT_MEAN));
    }
    struct number_text low = quantity_text(UNIT_DURATION, least);
    struct number_text high = quantity_text(UNIT_DURATION, most);
    return arena_format(writer->arena, "from %s to %s",
                        headline_text(writer->ranking.baseline, HEADLINE_WAIT_MEAN).text,
                        strcmp(low.text, high.text) != 0
                            ? arena_format(writer->arena, "between %s and %s", low.text, high.text)
                            : low.text);
}

static const char *headline_of_leaders(struct answer_writer *writer)
{
    struct arena *arena = writer->arena;
    const policy_list *leaders = &writer->ranking.leaders;
    const char *s = leaders->count > 1 ? "" : "s";
    bool gains = true;
    for (size_t i = 0; i < leaders->count; i++)
        gains &= ranking_gains(leaders->items[i]);
    text_list effects = {0};
    if (writer->ranking.needs_change || !gains)
        text_note(arena, &effects, "meet%s the target", s);
    if (gains)
        text_note(arena, &effects, "cut%s the mean wait %s", s, from_to_any(writer, leaders));
    const char *effect = arena_format(arena, "%s%s", list_in_words(arena, &effects),
                                      price_of(writer, leaders->items[0]));
    if (leaders->count > 1)
        return arena_format(arena, "%zu options %s, with no clear winner", leaders->count, effect);
    return arena_format(arena, "%s: that %s", answer_order(writer, leaders->items[0]->action),
                        effect);
}

static const char *finding_of(struct answer_writer *writer)
{
    struct arena *arena = writer->arena;
    const struct ranking *ranking = &writer->ranking;
    const char *complete = ranking->incomplete.count ? "that serves all the work " : "";
    if (ranking_has_no_jobs(ranking))
        return "No job was submitted in the window";
    if (!(ranking->baseline->jobs[COUNT_STARTED] > 0))
        return "Under the baseline, no job of the window starts";
    if (ranking->leaders.count)
        return headline_of_leaders(writer);
    if (ranking->needs_change)
        return arena_format(arena, "No %spolicy here %smeets the target",
                            ranking->others[DRAWBACK_ORACLE].count ? "real " : "", complete);
    if (ranking->has_target)
        return "Change nothing: the target is met already";
    if (ranking->baseline->figures[HEADLINE_WAIT_MEAN] == 0)
        return "No job waits as things stand";
    if (writer->results->policies.count == 1)
        return arena_format(arena, "Jobs wait %s on average",
                            headline_text(ranking->baseline, HEADLINE_WAIT_MEAN).text);
    if (writer->about->replicas == 0)
        return "One replay cannot rank these policies";
    return arena_format(
        arena, "No %spolicy here %sclearly shortens the mean wait%s",
        ranking->others[DRAWBACK_ORACLE].count ? "real " : "", complete,
        ranking->others[DRAWBACK_TAIL].count ? " without lengthening the longest ones" : "");
}

/* A headline gets quoted alone, so it carries its own doubt. */
const char *answer_headline(struct answer_writer *writer)
{
    const char *verdict = writer->about->validation.verdict;
    bool is_alone = writer->ranking.has_target && writer->about->replicas == 0;
    return arena_format(
        writer->arena, "%s%s%s", finding_of(writer), is_alone ? ", in one replay" : "",
        verdict && !strcmp(verdict, "untrusted") ? ", on an untrusted baseline" : "");
}

double answer_no_longer_held(const struct policy_result *policy)
{
    struct estimate gpus = policy->no_longer_held;
    if (!(gpus.mean > NOTABLE * policy->gpus) || gpus.low <= 0)
        return 0;
    return gpus.mean < 10 ? round(10 * gpus.mean) / 10 : round(gpus.mean);
}

static void say_leader(struct answer_writer *writer, const struct policy_result *policy)
{
    struct arena *arena = writer->arena;
    bool is_alone = writer->ranking.leaders.count == 1;
    double freed = answer_no_longer_held(policy);
    if (is_alone && !writer->answer.actions.count)
        answer_say(writer, CHANGE, "That is the policy %s.", answer_label(arena, policy));
    else
        answer_say(writer, CHANGE, "The policy %s is to %s.", answer_label(arena, policy),
                   policy->action);
    answer_say(writer, CHANGE, "It takes %sthe 95th percentile of the wait %s.",
               is_alone ? ""
                        : arena_format(arena, "the mean wait %s, and ",
                                       from_to(writer, policy, HEADLINE_WAIT_MEAN)),
               from_to(writer, policy, HEADLINE_WAIT_P95));
    if (freed > 0)
        answer_say(
            writer, CHANGE, "For the same work, jobs hold %s on average%s.",
            quantity_of(arena, UNIT_AMOUNT, freed, arena_format(arena, "fewer %s", writer->unit)),
            isnan(policy->gpu_year) ? ""
                                    : arena_format(arena, ", which cost %s a year",
                                                   quantity_money(round(freed * policy->gpu_year),
                                                                  writer->about->currency)
                                                       .text));
}

static int by_cut(const void *left, const void *right)
{
    const struct policy_result *a = *(const struct policy_result *const *)left;
    const struct policy_result *b = *(const struct policy_result *const *)right;
    double more =
        a->changes[HEADLINE_WAIT_MEAN].difference - b->changes[HEADLINE_WAIT_MEAN].difference;
    return more > 0 ? 1 : more < 0 ? -1 : (a > b) - (a < b);
}

/* Who pays is what is left to choose by. Those beyond the first few are told together. */
static void say_tied_payers(struct answer_writer *writer)
{
    struct arena *arena = writer->arena;
    policy_list leaders = {0};
    for (size_t i = 0; i < writer->ranking.leaders.count; i++)
        PUSH(arena, leaders, writer->ranking.leaders.items[i]);
    qsort((void *)leaders.items, leaders.count, sizeof *leaders.items, by_cut);
    size_t named = leaders.count > MOST_TOLD ? MOST_TOLD - 1 : leaders.count;
    VECTOR(struct payers) rest = {0};
    for (size_t i = 0; i < leaders.count; i++) {
        const struct policy_result *leader = leaders.items[i];
        if (i < named)
            answer_say(writer, ANSWER_PAYERS, "If you %s: %s.",
                       answer_option(arena, writer->results, leader),
                       who_pays_in_short(arena, writer->results, &leader->payers, 1));
        else
            PUSH(arena, rest, leader->payers);
    }
    if (rest.count)
        answer_say(writer, ANSWER_PAYERS, "Under the other %zu, at worst: %s.", rest.count,
                   who_pays_in_short(arena, writer->results, rest.items, rest.count));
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
                   list_in_words(writer->arena, &items));
}

static void say_why_none(struct answer_writer *writer)
{
    const struct ranking *ranking = &writer->ranking;
    if (ranking_has_no_jobs(ranking))
        answer_say(writer, CHANGE, "There are no waits to compare. Widen --window.");
    else if (writer->results->policies.count == 1)
        answer_say(writer, CHANGE, "Only one policy was replayed. Name more with -p to compare.");
    else if (writer->about->replicas == 0 && !ranking->has_target)
        answer_say(writer, CHANGE,
                   "It takes replicas to tell a gain from chance: leave out --replicas 0.");
    else if (!ranking->needs_change)
        answer_say(writer, CHANGE, "None of the changes tried is a clear gain.");
}

void answer_changes(struct answer_writer *writer)
{
    const struct ranking *ranking = &writer->ranking;
    const policy_list *leaders = &ranking->leaders;
    if (ranking->has_target)
        writer->answer.lead =
            arena_format(writer->arena, "The target is to %s, and the baseline %s it.",
                         answer_targets(writer, &writer->about->targets),
                         ranking->needs_change ? "misses" : "meets");
    if (ranking->has_target)
        answer_say(writer, CHANGE, "%s", writer->answer.lead);
    if (!leaders->count)
        say_why_none(writer);
    if (leaders->count > 1)
        answer_say(writer, CHANGE, "%s are too close to rank: choose by who pays.",
                   labels_of(writer, leaders));
    for (size_t i = 0; i < leaders->count && leaders->count <= MOST_TOLD; i++)
        say_leader(writer, leaders->items[i]);
    if (leaders->count == 1)
        answer_payers(writer, leaders->items[0]);
    else if (leaders->count)
        say_tied_payers(writer);
    for (enum drawback drawback = 0; drawback < DRAWBACKS; drawback++)
        say_others(writer, drawback);
    if (ranking->incomplete.count)
        answer_say(
            writer, CHANGE, "%s %s not recommended, for serving less work than the baseline.",
            labels_of(writer, &ranking->incomplete), ranking->incomplete.count > 1 ? "are" : "is");
}
