#include "study/validate/baseline_fit.h"

#include "study/policy/defaults.h"
#include "study/validate/overtaking.h"
#include "study/validate/validate.h"
#include "traces/attempts.h"

/* A less usual stack must fit better by this much, or chance would choose it. */
#define MARGIN 0.05

/* In seconds. Beside longer waits, the beat of Slurm's backfill does not show. */
#define SHORT_WAIT 600

/* Replicas are added while a candidate's replays stay within this many jobs. */
enum { JOBS_A_CANDIDATE = 20000, MOST_REPLICAS = 10 };

struct guessing {
    struct arena *arena, *scratch;
    struct study study;
    const struct workload *workload;
    struct recorded recorded;
    struct usual_stacks usual;
    struct guess *guess;
    fsim_error *error;
};

static struct site_signs read_signs(const struct guessing *guessing)
{
    const struct recorded *recorded = &guessing->recorded;
    const struct trace *trace = guessing->study.trace;
    return (struct site_signs){
        .has_eligible_times = recorded->held,
        .has_time_limits = 2 * recorded->unlimited < recorded->jobs,
        .has_short_waits = group_mean_wait(&recorded->totals->all) < SHORT_WAIT,
        .is_strict = overtaken_share(guessing->scratch, trace, false) <= MOST_OVERTAKEN_IF_STRICT,
        .is_strict_by_team =
            overtaken_share(guessing->scratch, trace, true) <= MOST_OVERTAKEN_IF_STRICT,
    };
}

static bool parse_candidates(const struct guessing *guessing, stack_list *stacks)
{
    struct stack_scope scope = {guessing->study.registry, &(settings){0}};
    for (size_t i = 0; i < guessing->usual.stacks.count; i++) {
        struct stack stack;
        const char *text = arena_text(guessing->arena, guessing->usual.stacks.items[i]);
        if (!stack_parse(guessing->scratch, &scope, text, &stack, guessing->error))
            return false;
        stack.label = text;
        PUSH(guessing->scratch, *stacks, stack);
    }
    return true;
}

/* The mean alone cannot tell one rule from another. Who waits can: sizes show how jobs pass, and
 * users show the order. Logarithms keep one wild figure from deciding. */
static double misfit_of(const struct brief *fit)
{
    double ratio = (fit->all.simulated.figures[HEADLINE_WAIT_MEAN] + 1) /
                   (fit->all.recorded.figures[HEADLINE_WAIT_MEAN] + 1);
    double misfit =
        fabs(log(ratio)) + log1p(fit->group_errors[BY_SIZE]) + log1p(fit->group_errors[BY_USER]);
    return isnan(misfit) ? (double)INFINITY : misfit;
}

/* The replicas' mean is the steadier, but a stack that gives the very record needs no steadying. */
static struct brief brief_of(const struct guessing *guessing, struct comparison comparison,
                             size_t stack)
{
    struct study unshaken = guessing->study;
    unshaken.replicas = 0;
    struct brief usual = validation_brief(&comparison, stack, &guessing->recorded);
    comparison.study = &unshaken;
    struct brief exact = validation_brief(&comparison, stack, &guessing->recorded);
    return misfit_of(&exact) < MARGIN ? exact : usual;
}

static void explain_fit(const struct guessing *guessing, const struct candidate *chosen)
{
    guessing->guess->grounds = arena_format(
        guessing->arena,
        "The site's own policy was not given. Of %zu usual stacks the baseline fits the record "
        "best, with a mean wait of %s against %s: it is %s. It was chosen on these same waits.",
        guessing->guess->tried.count, duration_rounded(chosen->mean_wait).text,
        duration_rounded(group_mean_wait(&guessing->recorded.totals->all)).text, chosen->verdict);
}

static bool fit(const struct guessing *guessing)
{
    struct guess *guess = guessing->guess;
    struct policy_set policy_set = {0};
    const struct comparison *comparison =
        parse_candidates(guessing, &policy_set.stacks)
            ? compare_run(guessing->scratch, &guessing->study, &policy_set, NULL, NULL,
                          guessing->error)
            : NULL;
    if (!comparison)
        return false;
    size_t best = 0;
    for (size_t i = 0; i < policy_set.stacks.count; i++) {
        struct brief brief = brief_of(guessing, *comparison, i);
        PUSH(guessing->arena, guess->tried,
             (struct candidate){brief.label, TRUST_NAMES[brief.verdict],
                                brief.all.simulated.figures[HEADLINE_WAIT_MEAN],
                                misfit_of(&brief)});
        if (guess->tried.items[i].misfit < guess->tried.items[best].misfit - MARGIN)
            best = i;
    }
    guess->stack = guess->tried.items[best].stack;
    explain_fit(guessing, &guess->tried.items[best]);
    return true;
}

static void take_the_usual(const struct guessing *guessing)
{
    const struct usual_stacks *usual = &guessing->usual;
    guessing->guess->stack = arena_text(guessing->arena, usual->stacks.items[0]);
    guessing->guess->grounds =
        arena_format(guessing->arena,
                     "The site's own policy was not given, and the trace records too little "
                     "waiting to fit one. The "
                     "baseline is a guess: %s%s.",
                     usual->why, usual->has_rules ? "; and the cluster file's rules hold" : "");
}

static void confess_no_preemption(const struct guessing *guessing)
{
    const struct trace *trace = guessing->study.trace;
    size_t preempted = 0;
    for (size_t i = 0; !guessing->usual.evicts && i < trace->jobs.count; i++)
        preempted += attempt_ended_as(trace, i, "PREEMPTED");
    if (preempted)
        guessing->guess->grounds =
            arena_format(guessing->arena,
                         "%s It evicts nobody, though the site preempted "
                         "%zu of the jobs: an imported cluster file has the rules for that.",
                         guessing->guess->grounds, preempted);
}

static struct study terms_of_fitting(const struct study *given)
{
    struct study study = study_as_recorded(given);
    int64_t replicas = time_min(JOBS_A_CANDIDATE / (int64_t)study.trace->jobs.count, MOST_REPLICAS);
    study.replicas = replicas > 1 ? replicas : 0;
    study.seed = 1;
    study.shake = study_usual_shake(&study);
    if (study.window_kind == WINDOW_ALL)
        study.window_kind = WINDOW_PERIOD;
    return study;
}

bool guess_baseline(struct arena *arena, const struct study *study, struct guess *guess,
                    fsim_error *error)
{
    struct guessing guessing = {arena, arena_child(arena), terms_of_fitting(study), .guess = guess,
                                .error = error};
    *guess = (struct guess){0};
    guessing.workload = workload_create(guessing.scratch, study->recorded, study->cluster,
                                        study->signal, study->cut_overruns);
    guessing.recorded = recorded_waits(
        guessing.scratch, &(struct comparison){&guessing.study, .workload = guessing.workload,
                                               .window = study->window});
    bool guessed = usual_stacks_list(guessing.scratch, &guessing.study, guessing.workload,
                                     read_signs(&guessing), &guessing.usual, error);
    if (guessed && validation_has_queue(&guessing.recorded))
        guessed = fit(&guessing);
    else if (guessed)
        take_the_usual(&guessing);
    if (guessed)
        confess_no_preemption(&guessing);
    arena_destroy(guessing.scratch);
    return guessed;
}
