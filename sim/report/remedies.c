#include "report/remedies.h"

#include "report/delta.h"
#include "report/format.h"
#include "study/policy/remedies.h"

#include <string.h>

struct review {
    struct arena *arena;
    const struct results *results;
    const struct policy_result *baseline;
    bool tells_hours; /* of the row, under each policy that was tried */
    text_list sentences, untried;
};

static bool names(const text_list *spellings, const char *module)
{
    for (size_t i = 0; i < spellings->count; i++)
        if (strcspn(spellings->items[i], ":") == strlen(module) &&
            text_starts_with(spellings->items[i], module))
            return true;
    return false;
}

/* The modules of `own` that `other` lacks, or has with other parameters. */
static text_list modules_beyond(struct arena *arena, const struct policy_result *own,
                                const struct policy_result *other)
{
    text_list all = text_split(arena, own->stack, '+');
    const char *theirs = arena_format(arena, "+%s+", other->stack);
    text_list beyond = {0};
    for (size_t i = 0; i < all.count; i++)
        if (!strstr(theirs, arena_format(arena, "+%s+", all.items[i])))
            PUSH(arena, beyond, all.items[i]);
    return beyond;
}

enum trial { NOT_TRIED, TRIED_AMONG_OTHERS, TRIED_ALONE };

/* A module that is added may displace its rival, so one loss is no further change. */
static enum trial trial_of(const struct review *review, const struct remedy *remedy,
                           const struct policy_result *policy)
{
    text_list gained = modules_beyond(review->arena, policy, review->baseline);
    text_list lost = modules_beyond(review->arena, review->baseline, policy);
    if (!names(remedy->removes ? &lost : &gained, remedy->module))
        return NOT_TRIED;
    return gained.count == !remedy->removes && lost.count <= 1 ? TRIED_ALONE : TRIED_AMONG_OTHERS;
}

static const char *effect_on_wait(const struct review *review, const struct policy_result *policy)
{
    struct change change = policy->changes[HEADLINE_WAIT_MEAN];
    double before = versus_figure(review->baseline, HEADLINE_WAIT_MEAN);
    if (policy->incomplete)
        return "serves less work, so its waits cannot be compared";
    if (!(fabs(change.difference) > 0))
        return "leaves the mean wait as it is";
    if (change.low <= 0 && change.high >= 0)
        return "makes no clear difference to the mean wait";
    double size = fabs(change.difference);
    return arena_format(review->arena, "%s the mean wait by %s%s%s",
                        change.difference < 0 ? "shortens" : "lengthens",
                        quantity_text(UNIT_DURATION, size).text,
                        before > 0 ? arena_format(review->arena, " (%s)",
                                                  quantity_text(UNIT_SHARE, size / before).text)
                                   : "",
                        policy->has_replicas ? "" : " in one replay");
}

/* As " in place of skip"; or "". */
static const char *displaced(const struct review *review, const struct remedy *remedy,
                             const struct policy_result *policy)
{
    text_list lost = modules_beyond(review->arena, review->baseline, policy);
    if (!lost.count || names(&lost, remedy->module))
        return "";
    return arena_format(review->arena, " in place of %.*s", (int)strcspn(*lost.items, ":"),
                        *lost.items);
}

static void say_trial(struct review *review, const struct remedy *remedy,
                      const struct policy_result *policy)
{
    struct arena *arena = review->arena;
    const char *hours =
        quantity_hours(arena, policy->ledger[remedy->row], review->results->about->unit);
    text_note(arena, &review->sentences, "%s (“%s”%s) %s%s.", capitalized(arena, remedy->action),
              policy->label, displaced(review, remedy, policy),
              review->tells_hours ? arena_format(arena, "takes this to %s, and ", hours) : "",
              effect_on_wait(review, policy));
}

static bool waits_less(const struct policy_result *policy, const struct policy_result *other)
{
    if (policy->incomplete != other->incomplete)
        return other->incomplete;
    return policy->changes[HEADLINE_WAIT_MEAN].difference <
           other->changes[HEADLINE_WAIT_MEAN].difference;
}

/* The default comparison skips a module that the inputs give nothing to act on. */
static bool was_skipped(const struct preamble *about, const char *module)
{
    for (size_t i = 0; i < about->skipped.count; i++)
        if (!strcmp(about->skipped.items[i].subject, module))
            return true;
    return false;
}

/* Of several settings of one change, the best is told. */
static void review_remedy(struct review *review, const struct remedy *remedy)
{
    text_list modules = text_split(review->arena, review->baseline->stack, '+');
    if (remedy->with && !names(&modules, remedy->with))
        return;
    const struct policy_result *best = NULL;
    bool among_others = false;
    EACH_POLICY (review->results, policy) {
        enum trial trial = trial_of(review, remedy, policy);
        among_others |= trial == TRIED_AMONG_OTHERS && !remedy->removes;
        if (trial == TRIED_ALONE && (!best || waits_less(policy, best)))
            best = policy;
    }
    if (best)
        say_trial(review, remedy, best);
    else if (remedy->removes ? names(&modules, remedy->module)
                             : !names(&modules, remedy->module) &&
                                   !was_skipped(review->results->about, remedy->module))
        text_note(review->arena, &review->untried, "%s (%s%s)%s", remedy->action,
                  remedy->removes ? "no-" : "", remedy->module, among_others ? " by itself" : "");
}

static const char *review_row(struct arena *arena, const struct results *results,
                              enum ledger_row row, bool tells_hours)
{
    struct review review = {arena, results, results->policies.items, tells_hours};
    for (const struct remedy *remedy = REMEDIES; remedy->module; remedy++)
        if (remedy->row == row)
            review_remedy(&review, remedy);
    if (review.untried.count)
        text_note(arena, &review.sentences, "No policy here tries %s.",
                  text_join(arena, &review.untried, ", or "));
    return text_join(arena, &review.sentences, " ");
}

const char *remedies_of_row(struct arena *arena, const struct results *results, enum ledger_row row)
{
    return review_row(arena, results, row, true);
}

const char *remedies_of_reason(struct arena *arena, const struct results *results,
                               enum reason reason)
{
    return review_row(arena, results, REASON_ROWS[reason], false);
}

const char *remedies_options(struct arena *arena, const struct results *results)
{
    const struct policy_result *baseline = results->policies.items;
    return arena_format(arena, "-p %s -p today+CHANGE",
                        text_quoted(arena, arena_format(arena, "today=%s", baseline->brief_stack)));
}

const char *kept_free_text(struct arena *arena, const struct policy_result *policy, double gpus)
{
    return arena_format(arena, "%s of %s", quantity_text(UNIT_AMOUNT, gpus).text,
                        quantity_text(UNIT_COUNT, policy->gpus).text);
}
