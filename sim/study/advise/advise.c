/* The stages of `advise`: choose the options, score them, compare them, and decide. */
#include "study/advise/advising.h"
#include "study/results/envelope.h"
#include "study/results/results.h"
#include "study/validate/validate.h"

/* Replays that the stages usually take. Only the progress goes by these. */
enum { REPLAYS_TO_SEARCH = 300, REPLAYS_A_WORTH = 4, REPLAYS_A_MONTH = 6, USUAL_OPTIONS = 10 };

static double replays_to_grow(const struct advising *advising, size_t options)
{
    return advising->growths.count ? (double)(options * advising->scoring.count) * REPLAYS_A_MONTH
                                   : 0;
}

static double replays_to_compare(const struct advising *advising, size_t options)
{
    return (double)options * (double)(1 + advising->study->replicas);
}

static double replays_after_search(const struct advising *advising, size_t options)
{
    return (double)(options * advising->scoring.count) * REPLAYS_A_WORTH +
           replays_to_compare(advising, options) + replays_to_grow(advising, options);
}

static bool choose_options(struct advising *advising)
{
    double part =
        (double)advising->part.trace->jobs.count / (double)advising->whole.trace->jobs.count;
    advising_expect(advising,
                    REPLAYS_TO_SEARCH + replays_after_search(advising, USUAL_OPTIONS) / part);
    return plan_search(advising);
}

/* The steps that hold on the recorded trace. Failing those, the best other change that does. */
static void settle_plan(struct advising *advising)
{
    while (!advising->plan->proposal.is_clear)
        advising->plan = (struct contender *)advising->plan->proposal.follows;
    if (advising->plan->proposal.follows)
        return;
    for (size_t i = 1; i < advising->contenders.count; i++) {
        struct contender *other = advising->contenders.items[i];
        if (other->proposal.is_clear && !other->is_barred && other->proposal.yearly_cost <= 0 &&
            other->setup.added_gpus == 0 &&
            other->proposal.worth.likely > advising->plan->proposal.worth.likely)
            advising->plan = other;
    }
}

static bool score_options(struct advising *advising)
{
    advising_expect(advising, replays_after_search(advising, advising->contenders.count));
    if (!worth_calibrate(advising, &advising->scoring) || !worth_score(advising))
        return false;
    settle_plan(advising);
    return contenders_add_purchases(advising) && worth_score(advising);
}

static struct policy_set *stacks_of_options(struct advising *advising)
{
    struct policy_set *policy_set =
        arena_copy(advising->arena, &advising->given, 1, sizeof *policy_set);
    policy_set->stacks = (stack_list){0};
    policy_set->clusters =
        NEW_ARRAY(advising->arena, const struct cluster *, advising->contenders.count);
    policy_set->actions = NEW_ARRAY(advising->arena, const char *, advising->contenders.count);
    for (size_t i = 0; i < advising->contenders.count; i++) {
        struct contender *contender = advising->contenders.items[i];
        PUSH(advising->arena, policy_set->stacks, contender->setup.stacks[0]);
        PUSH(advising->arena, advising->advice->options, &contender->proposal);
        policy_set->stacks.items[i].label = contender->proposal.label;
        policy_set->clusters[i] = contender->proposal.cluster;
        policy_set->actions[i] = proposal_action(advising->arena, &contender->proposal);
    }
    return policy_set;
}

static void show_comparing(void *context, double share)
{
    struct advising *advising = context;
    double replays = replays_to_compare(advising, advising->contenders.count);
    advising->replays_compared = share * replays;
    advising->progress.show(advising, 0);
}

/* Just as `compare` would replay them, so that what holds here holds there. */
static bool compare_options(struct advising *advising)
{
    const struct advice_request *request = advising->request;
    struct advice *advice = advising->advice;
    size_t count = advising->contenders.count;
    size_t usual = advising->default_guardrails;
    advising_expect(advising,
                    replays_to_compare(advising, count) + replays_to_grow(advising, count));
    advice->comparison = compare_run(
        advising->arena, advising->study, stacks_of_options(advising),
        request->recorder_for ? request->recorder_for(request->context, count) : NULL,
        request->progress ? &(struct progress){advising, show_comparing} : NULL, advising->error);
    cJSON *results =
        advice->comparison ? results_document(advising->arena, advice->comparison) : NULL;
    if (!results ||
        !validation_summarize(advising->arena, advice->comparison, results, advising->error))
        return false;
    advice->results = results_read(advising->arena, results);
    return scan_check_targets(advising->arena, &advice->targets, results, advising->error) &&
           scan_check_targets(
               advising->arena,
               &(target_list){advice->guardrails.items + usual, advice->guardrails.count - usual},
               results, advising->error);
}

/* Whether only options that the search added, and that are not advised, gave this warning. */
static bool is_of_a_side_option(const struct advising *advising, const char *warning)
{
    const struct advice *advice = advising->advice;
    bool is_given = false;
    for (size_t i = 0; i < advice->options.count; i++) {
        const struct proposal *option = advice->options.items[i];
        if (!text_is_listed(&comparison_replay(advice->comparison, i, 0)->findings.warnings,
                            warning))
            continue;
        if (i < advising->given.stacks.count || option->offer || option == advice->recommended ||
            option == advice->best_free)
            return false;
        is_given = true;
    }
    return is_given;
}

static void add_notes(const struct advising *advising)
{
    struct arena *arena = advising->arena;
    struct advice *advice = advising->advice;
    text_note(
        arena, &advice->assumptions, "Worth is counted in the nodes %.200s, taken away %s.%s",
        advising->group.names,
        advising->group.is_spread ? "from each kind and partition in proportion"
                                  : "from the last one on",
        advising->without_bans ? " All floors shrink and grow in proportion."
        : advising->study->cluster->teams.count
            ? " With fewer nodes than today all floors shrink in proportion, and nodes beyond "
              "today's are in no team's floor."
            : "");
    for (size_t i = 0; i < advising->growths.count; i++)
        if (advising->growths.items[i].like)
            text_note(arena, &advice->assumptions,
                      "The new team %s submits copies of the jobs of %s. It has a floor and shares "
                      "only if the cluster file gives it some.",
                      advising->growths.items[i].team, advising->growths.items[i].like);
    document_note_all(arena, &advice->assumptions, &advice->results->about->assumptions);
    const text_list *warnings = &advice->results->about->warnings;
    for (size_t i = 0; i < warnings->count; i++)
        text_note(arena,
                  is_of_a_side_option(advising, warnings->items[i]) ? &advice->assumptions
                                                                    : &advice->warnings,
                  "%s", warnings->items[i]);
    if (advice->results->about->window.offered_load > 1)
        text_note(arena, &advice->warnings,
                  "With more demand than GPUs, a worth at today's waits does not say how many GPUs "
                  "would be enough.");
}

const struct advice *advice_run(struct arena *arena, const struct advice_request *request,
                                fsim_error *error)
{
    struct advising *advising = NEW(arena, struct advising);
    *advising = (struct advising){arena, request, request->study, NEW(arena, struct advice), error};
    if (!advising_read_terms(advising) || !contenders_begin(advising) || !draws_prepare(advising) ||
        !(advising->journal =
              journal_open(arena, request->journal_path, request->journal_terms, error)) ||
        !choose_options(advising) || !score_options(advising) || !compare_options(advising))
        return NULL;
    verdict_judge(advising);
    if (!growth_try(advising))
        return NULL;
    verdict_choose(advising);
    add_notes(advising);
    return advising->advice;
}
