#include "study/capacity/search.h"

#include "base/error.h"
#include "study/results/policy.h"
#include "study/run/parallel.h"

/* About as many as a curve comes to, for the progress to count towards. */
enum { USUAL_TRIALS = 3 * SCAN_MARGIN };

struct attempt {
    size_t stack;
    struct trial trial;
};

struct scanning {
    const struct scan *scan;
    VECTOR(struct attempt) round;
    size_t begun;
    atomic_size_t done;
};

static void count_unserved(const struct comparison *comparison, struct trial *trial)
{
    for (int64_t replica = 0; replica <= comparison->study->replicas; replica++) {
        const struct group *all = &comparison_replay(comparison, 0, replica)->totals->all;
        size_t jobs = all->counts[COUNT_NEVER_STARTED] + all->counts[COUNT_KILLED];
        trial->unserved_jobs = fmax(trial->unserved_jobs, (double)jobs);
        trial->unserved_gpu_hours = fmax(trial->unserved_gpu_hours, all->unserved_gpu_hours);
    }
}

static bool serves_less(const struct trial *trial, const struct trial *allowance)
{
    return allowance && (trial->unserved_jobs > allowance->unserved_jobs ||
                         trial->unserved_gpu_hours > allowance->unserved_gpu_hours * (1 + 1e-9));
}

static const char *main_reason(const struct group *all)
{
    int most = 0;
    for (int reason = 1; reason < REASON_COUNT; reason++)
        most = all->waited[reason] > all->waited[most] ? reason : most;
    return all->waited[most] > 0 ? REASON_NAMES[most] : NULL;
}

/* The policy's results with the waits of the jobs that never started at the site; or NULL. */
static const cJSON *describe_with_all(struct arena *arena, const struct comparison *comparison)
{
    if (!comparison->replays->totals_of_all)
        return NULL;
    size_t count = 1 + (size_t)comparison->study->replicas;
    struct comparison all = *comparison;
    all.replays = arena_copy(arena, all.replays, count, sizeof *all.replays);
    for (size_t i = 0; i < count; i++)
        all.replays[i].totals = all.replays[i].totals_of_all;
    cJSON *policy = json_document(arena);
    results_describe_policy(arena, &all, 0, policy);
    return policy;
}

/* Those whom the queue wore out count against a bound on waits. Many that left at once must not
 * thin out the waits of the others, so the worse figure holds. */
static struct attainment test_with_all(struct arena *arena, const struct target *target,
                                       const cJSON *policy, const cJSON *with_all)
{
    struct attainment served = target_test(arena, target, policy);
    if (!with_all || target->allows_more ||
        figure_find(NULL, target->pattern)->unit != UNIT_DURATION)
        return served;
    struct attainment all = target_test(arena, target, with_all);
    return all.value > served.value ? all : served;
}

static void judge(const struct scan *scan, const struct comparison *comparison,
                  struct arena *lasting, struct arena *passing, struct trial *trial)
{
    cJSON *policy = json_document(passing);
    results_describe_policy(passing, comparison, 0, policy);
    struct policy_result result = policy_read(passing, policy);
    trial->gpus = result.gpus;
    trial->nodes = (double)comparison->replays->totals->nodes;
    trial->added_cost = result.yearly_cost;
    trial->held_by = main_reason(&comparison->replays->totals->all);
    count_unserved(comparison, trial);
    trial->fault = targets_unserved_fault(lasting, scan->targets, &result,
                                          serves_less(trial, scan->allowance));
    trial->met = !trial->fault;
    const cJSON *with_all = describe_with_all(passing, comparison);
    for (size_t i = 0; i < scan->targets->count; i++) {
        struct attainment attainment =
            test_with_all(passing, &scan->targets->items[i], policy, with_all);
        trial->values[i] = attainment.value;
        trial->met &= attainment.met;
    }
}

static void begin_trial(struct arena *arena, const target_list *targets, struct trial *trial)
{
    *trial = (struct trial){trial->at, .values = NEW_ARRAY(arena, double, targets->count),
                            .gpus = NAN, .nodes = NAN};
    for (size_t i = 0; i < targets->count; i++)
        trial->values[i] = NAN;
}

static bool run_attempt(void *context, size_t index, struct arena *arena, fsim_error *error)
{
    struct scanning *scanning = context;
    const struct scan *scan = scanning->scan;
    struct trial *trial = &scanning->round.items[index].trial;
    struct arena *passing = arena_child(arena);
    struct policy_set alone = {
        {&scan->policy_set->stacks.items[scanning->round.items[index].stack], 1}};
    struct study study = *scan->study;
    study.tallies_all = true;
    study.threads = 1 + (study.threads - 1) / (int64_t)scanning->round.count;
    begin_trial(arena, scan->targets, trial);
    const struct comparison *comparison =
        scan->vary(scan->context, passing, trial->at, &study, error)
            ? compare_run(passing, &study, &alone, NULL, NULL, error)
            : NULL;
    if (comparison)
        judge(scan, comparison, arena, passing, trial);
    else
        trial->fault = arena_text(arena, error->cause);
    arena_destroy(passing);
    atomic_fetch_add(&scanning->done, 1);
    return comparison || error->status == FSIM_BAD_INPUT;
}

static void show_progress(void *context)
{
    struct scanning *scanning = context;
    const struct scan *scan = scanning->scan;
    double expected =
        fmax((double)scanning->begun + 1,
             scan->axis.exhaustive ? 0 : USUAL_TRIALS * (double)scan->policy_set->stacks.count);
    scan->progress->show(scan->progress->context, (double)atomic_load(&scanning->done) / expected);
}

static void plan_round(struct arena *arena, struct scanning *scanning, const curve *curves)
{
    const struct scan *scan = scanning->scan;
    scanning->round.count = 0;
    for (size_t stack = 0; stack < scan->policy_set->stacks.count; stack++) {
        node_set places = scan_next(arena, &scan->axis, &curves[stack]);
        for (size_t i = 0; i < places.count; i++)
            PUSH(arena, scanning->round, (struct attempt){stack, {places.items[i]}});
    }
    scanning->begun += scanning->round.count;
}

static void add_trial(struct arena *arena, curve *tried, struct trial trial)
{
    PUSH(arena, *tried, trial);
    size_t at = tried->count - 1;
    for (; at && tried->items[at - 1].at > trial.at; at--)
        tried->items[at] = tried->items[at - 1];
    tried->items[at] = trial;
}

curve *scan_run(struct arena *arena, const struct scan *scan, fsim_error *error)
{
    curve *curves = NEW_ARRAY(arena, curve, scan->policy_set->stacks.count);
    struct scanning scanning = {scan};
    for (plan_round(arena, &scanning, curves); scanning.round.count;
         plan_round(arena, &scanning, curves)) {
        struct parallel_work work = {scanning.round.count, (int)scan->study->threads, &scanning,
                                     run_attempt, scan->progress ? show_progress : NULL};
        if (!parallel_run(arena, &work, error))
            return NULL;
        for (size_t i = 0; i < work.count; i++)
            add_trial(arena, &curves[scanning.round.items[i].stack], scanning.round.items[i].trial);
    }
    return curves;
}

static bool check_target(struct arena *arena, const struct target *target, const cJSON *policies,
                         fsim_error *error)
{
    if (target->label) {
        error_input(error, "every stack is held to the same targets");
        return error_remedy(error, "leave out '%.200s:'", target->label);
    }
    const cJSON *policy;
    cJSON_ArrayForEach (policy, policies)
        if (measure_exists(arena, policy, target->pattern))
            return true;
    return measure_refuse(arena, policies->child, target->pattern, error);
}

bool scan_check_targets(struct arena *arena, const target_list *targets, const cJSON *results,
                        fsim_error *error)
{
    figure_list modules = module_figures_of(arena, results);
    for (size_t i = 0; i < targets->count; i++)
        if (!check_target(arena, &targets->items[i], json_get(results, "policies"), error) ||
            !target_check_bound(&targets->items[i], &modules, error))
            return error_prefix(error, "--target %.200s: ", targets->items[i].text);
    return true;
}

void trial_describe(const struct trial *trial, const target_list *targets, cJSON *object)
{
    json_add_bool(object, "met", trial->met);
    cJSON *values = json_add_array(object, "values");
    for (size_t i = 0; i < targets->count; i++)
        json_add_number(values, NULL, trial->values[i]);
    json_add_text(object, "fault", trial->fault);
}

void scan_describe_targets(const target_list *targets, const figure_list *modules, cJSON *object)
{
    cJSON *list = json_add_array(object, "targets");
    for (size_t i = 0; i < targets->count; i++) {
        cJSON *target = json_add_object(list, NULL);
        json_add_text(target, "text", targets->items[i].text);
        json_add_text(target, "figure", targets->items[i].pattern);
        json_add_text(target, "unit",
                      UNIT_NAMES[figure_find(modules, targets->items[i].pattern)->unit]);
    }
}
