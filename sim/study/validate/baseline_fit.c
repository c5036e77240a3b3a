#include "study/validate/baseline_fit.h"

#include "study/results/figures.h"
#include "study/validate/overtaking.h"
#include "study/validate/validate.h"
#include "traces/attempts.h"

#include <string.h>

/* A less usual stack must fit better by this much, or chance would choose it. */
#define MARGIN 0.05

/* Of the jobs that waited. Holds and limits let a few be passed in a strict queue too. */
#define MOST_OVERTAKEN_IF_STRICT 0.1

/* In seconds. Beside longer waits, the beat of Slurm's backfill does not show. */
#define SHORT_WAIT 600

/* Replicas are added while a candidate's replays stay within this many jobs. */
enum { JOBS_A_CANDIDATE = 20000, MOST_REPLICAS = 10 };

#define SLURM_PASSES "mainpass+adjacent"
#define SLURM_BACKFILL(interval)                                                                   \
    "backfill:depth=all,interval=" interval ",window=1d,resolution=1m,max_test=500,"               \
    "whole_nodes=true,release=30s+" SLURM_PASSES

struct guessing {
    struct arena *arena, *scratch;
    struct study study;
    const struct workload *workload;
    struct recorded recorded;
    const char *rules; /* the modules that the cluster file calls for, each after a + */
    struct guess *guess;
    fsim_error *error;
};

/* By its eligible times and not its format, so that a converted export gets the same baseline. */
static bool is_from_slurm(const struct guessing *guessing)
{
    return guessing->recorded.held;
}

static bool has_limits(const struct guessing *guessing)
{
    return 2 * guessing->recorded.unlimited < guessing->recorded.jobs;
}

static bool add_if_it_acts(const struct guessing *guessing, const char *module, text_list *modules)
{
    const char *reason;
    if (!stack_why_powerless(guessing->scratch, guessing->study.registry, guessing->workload,
                             module, &reason, guessing->error))
        return false;
    if (!reason)
        PUSH(guessing->scratch, *modules, module);
    return true;
}

static bool find_rules(struct guessing *guessing)
{
    static const char *const MODULES[] = {"quota", "limits", "tiers", "preempt:by=qos"};
    text_list rules = {0};
    PUSH(guessing->scratch, rules, "");
    for (size_t i = 0; i < COUNT_OF(MODULES); i++)
        if (!add_if_it_acts(guessing, MODULES[i], &rules))
            return false;
    guessing->rules = text_join(guessing->scratch, &rules, "+");
    return true;
}

struct habit {
    const char *modules, *why;
};

static struct habit usual_habit(const struct guessing *guessing)
{
    if (is_from_slurm(guessing) && !guessing->study.cluster->is_pool)
        return (struct habit){SLURM_BACKFILL("30s"), "Slurm's default"};
    if (has_limits(guessing))
        return (struct habit){"backfill+bestfit", "backfill, as is usual with time limits"};
    return (struct habit){"skip+bestfit",
                          "jobs pass a blocked one, as is usual without time limits"};
}

/* How jobs get past a blocked one, and where they go. The likeliest is first. */
static text_list list_habits(const struct guessing *guessing)
{
    struct arena *arena = guessing->scratch;
    bool may_be_slurm =
        !guessing->study.cluster->is_pool && (is_from_slurm(guessing) || has_limits(guessing));
    bool is_quick = may_be_slurm && group_mean_wait(&guessing->recorded.totals->all) < SHORT_WAIT;
    text_list habits = {0};
    text_note(arena, &habits, "%s", usual_habit(guessing).modules);
    /* The usual one stays, since among like jobs a scheduler that backfills keeps the order too. */
    if (overtaken_share(arena, guessing->study.trace, strstr(guessing->rules, "quota")) <=
        MOST_OVERTAKEN_IF_STRICT) {
        text_note(arena, &habits, "%s", is_quick ? SLURM_PASSES : "bestfit");
        return habits;
    }
    if (may_be_slurm)
        text_note(arena, &habits, "%s", SLURM_BACKFILL("30s"));
    if (is_quick) {
        text_note(arena, &habits, "%s", SLURM_BACKFILL("5s"));
        text_note(arena, &habits, "%s", SLURM_BACKFILL("2m"));
    }
    if (has_limits(guessing))
        text_note(arena, &habits, "backfill+bestfit");
    text_note(arena, &habits, "skip+bestfit");
    if (!may_be_slurm && !guessing->study.cluster->is_pool)
        text_note(arena, &habits, "skip+spread"); /* kube-scheduler's default */
    return habits;
}

/* sacct's Priority is an outcome of the site's order, and no input to it. */
static bool list_orders(const struct guessing *guessing, text_list *orders)
{
    PUSH(guessing->scratch, *orders, "fifo");
    return add_if_it_acts(guessing, "fairshare:age=1000", orders) &&
           (is_from_slurm(guessing) || add_if_it_acts(guessing, "priority", orders));
}

static bool list_candidates(const struct guessing *guessing, stack_list *stacks)
{
    struct stack_scope scope = {guessing->study.registry, &(settings){0}};
    text_list habits = list_habits(guessing);
    text_list orders = {0};
    if (!list_orders(guessing, &orders))
        return false;
    for (size_t i = 0; i < orders.count * habits.count; i++) {
        struct stack stack;
        const char *text = arena_format(guessing->arena, "%s+%s%s", orders.items[i / habits.count],
                                        habits.items[i % habits.count], guessing->rules);
        if (!stack_parse(guessing->scratch, &scope, text, &stack, guessing->error))
            return false;
        stack.label = text;
        PUSH(guessing->scratch, *stacks, stack);
    }
    return true;
}

/* The mean alone cannot tell one rule from another. Who waits can: sizes show how jobs pass, and
 * users show the order. Logarithms keep one wild figure from deciding. */
static double misfit_of(const cJSON *fit)
{
    double ratio = (figure_number(fit, "simulated.wait.mean") + 1) /
                   (figure_number(fit, "recorded.wait.mean") + 1);
    double misfit = fabs(log(ratio)) + log1p(figure_number(fit, "group_errors.by_size")) +
                    log1p(figure_number(fit, "group_errors.by_user"));
    return isnan(misfit) ? (double)INFINITY : misfit;
}

/* The replicas' mean is the steadier, but a stack that gives the very record needs no steadying. */
static const cJSON *brief_of(const struct guessing *guessing, struct comparison comparison,
                             size_t stack)
{
    struct study unshaken = guessing->study;
    unshaken.replicas = 0;
    const cJSON *usual =
        validation_brief(guessing->scratch, &comparison, stack, &guessing->recorded);
    comparison.study = &unshaken;
    const cJSON *exact =
        validation_brief(guessing->scratch, &comparison, stack, &guessing->recorded);
    return misfit_of(exact) < MARGIN ? exact : usual;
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
        list_candidates(guessing, &policy_set.stacks)
            ? compare_run(guessing->scratch, &guessing->study, &policy_set, NULL, NULL,
                          guessing->error)
            : NULL;
    if (!comparison)
        return false;
    size_t best = 0;
    for (size_t i = 0; i < policy_set.stacks.count; i++) {
        const cJSON *brief = brief_of(guessing, *comparison, i);
        PUSH(guessing->arena, guess->tried,
             (struct candidate){policy_set.stacks.items[i].label,
                                arena_text(guessing->arena, json_text(brief, "verdict")),
                                figure_number(brief, "simulated.wait.mean"), misfit_of(brief)});
        if (guess->tried.items[i].misfit < guess->tried.items[best].misfit - MARGIN)
            best = i;
    }
    guess->stack = guess->tried.items[best].stack;
    explain_fit(guessing, &guess->tried.items[best]);
    return true;
}

static void take_the_usual(const struct guessing *guessing)
{
    struct habit habit = usual_habit(guessing);
    guessing->guess->stack =
        arena_format(guessing->arena, "fifo+%s%s", habit.modules, guessing->rules);
    guessing->guess->grounds =
        arena_format(guessing->arena,
                     "The site's own policy was not given, and the trace records too little "
                     "waiting to fit one. The "
                     "baseline is a guess: %s%s.",
                     habit.why, *guessing->rules ? "; and the cluster file's rules hold" : "");
}

static void confess_no_preemption(const struct guessing *guessing)
{
    const struct trace *trace = guessing->study.trace;
    size_t preempted = 0;
    for (size_t i = 0; !strstr(guessing->rules, "preempt") && i < trace->jobs.count; i++)
        preempted += attempt_ended_as(trace, i, "PREEMPTED");
    if (preempted)
        guessing->guess->grounds = arena_format(guessing->arena,
                                                "%s It evicts nobody, though the site preempted "
                                                "%zu of the jobs: import-slurm gives the "
                                                "rules for that.",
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
    bool guessed = find_rules(&guessing);
    if (guessed && validation_has_queue(&guessing.recorded))
        guessed = fit(&guessing);
    else if (guessed)
        take_the_usual(&guessing);
    if (guessed)
        confess_no_preemption(&guessing);
    arena_destroy(guessing.scratch);
    return guessed;
}
