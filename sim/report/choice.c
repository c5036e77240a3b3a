#include "report/choice.h"

#include "study/figures.h"

#include <string.h>

/* One replay has no interval, so this share of a wait stands in for chance. */
static const double CHANCE = 0.1;

struct estimate {
    double low, mean, high;
};

static struct estimate change_of(const cJSON *policy)
{
    const cJSON *versus = figure_at(policy, "versus_baseline.wait.mean");
    double mean = json_number(versus, "difference");
    if (json_get(versus, "low"))
        return (struct estimate){json_number(versus, "low"), mean, json_number(versus, "high")};
    double margin = CHANCE * figure_number(policy, "wait.mean");
    return (struct estimate){mean - margin, mean, mean + margin};
}

bool choice_is_clear(const cJSON *policy)
{
    return change_of(policy).high < 0 || change_of(policy).low > 0;
}

/* Intervals that do not overlap show a difference, however the replicas are paired. Those of the
 * changes are the narrower where the baseline is much like both, and those of the waits elsewhere.
 */
static bool is_clearly_shorter(const cJSON *policy, const cJSON *other)
{
    return change_of(policy).high < change_of(other).low ||
           figure_number(policy, "replicas.wait.mean.high") <
               figure_number(other, "replicas.wait.mean.low");
}

struct choice choice_make(struct arena *arena, const cJSON *results)
{
    struct choice choice = {json_get(results, "policies")->child};
    policy_list gainers = {0};
    const cJSON *best = NULL;
    for (const cJSON *policy = choice.baseline->next; policy; policy = policy->next) {
        if (cJSON_IsTrue(json_get(policy, "incomplete"))) {
            PUSH(arena, choice.incomplete, policy);
        } else if (change_of(policy).high < 0) {
            PUSH(arena, gainers, policy);
            best = !best || change_of(policy).mean < change_of(best).mean ? policy : best;
        }
    }
    for (size_t i = 0; i < gainers.count; i++) {
        policy_list *list =
            is_clearly_shorter(best, gainers.items[i]) ? &choice.helpers : &choice.leaders;
        PUSH(arena, *list, gainers.items[i]);
    }
    return choice;
}

bool choice_has_no_jobs(const struct choice *choice)
{
    return figure_number(choice->baseline, "jobs.total") == 0;
}

const char *choice_listed(struct arena *arena, const text_list *items)
{
    text_buffer text = {0};
    for (size_t i = 0; i < items->count; i++)
        text_append(arena, &text, "%s%s",
                    !i                     ? ""
                    : i + 1 < items->count ? ", "
                                           : " and ",
                    items->items[i]);
    return text.count ? text.items : "";
}

/* The spelling, with its parameters, of the module that `wanted` spells; or NULL. */
static const char *spelling_in(const text_list *stack, const char *wanted)
{
    size_t length = strcspn(wanted, ":");
    for (size_t i = 0; i < stack->count; i++)
        if (strcspn(stack->items[i], ":") == length && !strncmp(stack->items[i], wanted, length))
            return stack->items[i];
    return NULL;
}

/* The modules of `own` that `other` lacks; or, if `tuned`, has with other parameters. */
static void say_modules(struct arena *arena, const char *verb, const text_list *own,
                        const text_list *other, bool tuned, text_list *clauses)
{
    text_list names = {0};
    for (size_t i = 0; i < own->count; i++) {
        const char *name = arena_text_n(arena, own->items[i], strcspn(own->items[i], ":"));
        const char *theirs = spelling_in(other, name);
        bool is_default = !strcmp(name, "fifo") || !strcmp(name, "firstfit");
        if (tuned ? theirs && strcmp(theirs, own->items[i]) != 0 : !theirs && !is_default)
            PUSH(arena, names, name);
    }
    if (names.count)
        PUSH(arena, *clauses, arena_format(arena, "%s %s", verb, choice_listed(arena, &names)));
}

const char *choice_difference(struct arena *arena, const cJSON *baseline, const cJSON *policy)
{
    text_list before = text_split(arena, json_text(baseline, "stack"), '+');
    text_list after = text_split(arena, json_text(policy, "stack"), '+');
    text_list clauses = {0};
    say_modules(arena, "adds", &after, &before, false, &clauses);
    say_modules(arena, clauses.count ? "in place of" : "drops", &before, &after, false, &clauses);
    say_modules(arena, clauses.count ? "and tunes" : "tunes", &after, &before, true, &clauses);
    if (clauses.count)
        return text_join(arena, &clauses, ", ");
    return strcmp(json_text(baseline, "stack"), json_text(policy, "stack")) != 0
               ? "has the baseline's modules in another order"
               : "is the same as the baseline";
}
