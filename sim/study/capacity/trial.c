/* One stack at one place: its replay, its verdict, and its entry in a journal. */
#include "study/capacity/search.h"
#include "study/results/policy.h"

static void count_unserved(const struct comparison *comparison, struct trial *trial)
{
    for (int64_t replica = 0; replica <= comparison->study->replicas; replica++) {
        const struct group *all = &comparison_replay(comparison, 0, replica)->totals->all;
        size_t jobs = all->counts[COUNT_NEVER_STARTED] + all->counts[COUNT_KILLED];
        trial->unserved_jobs = fmax(trial->unserved_jobs, (double)jobs);
        trial->unserved_gpu_hours = fmax(trial->unserved_gpu_hours, all->unserved_gpu_hours);
    }
}

bool trial_serves_less(const struct trial *trial, const struct trial *allowance)
{
    return allowance && (trial->unserved_jobs > allowance->unserved_jobs ||
                         trial->unserved_gpu_hours > allowance->unserved_gpu_hours * (1 + 1e-9));
}

static const char *main_reason(struct arena *arena, const struct policy_result *policy)
{
    int most = 0;
    for (int reason = 1; reason < REASON_COUNT; reason++)
        most = policy->waited[reason] > policy->waited[most] ? reason : most;
    if (!(policy->waited[most] > 0))
        return NULL;
    return arena_format(arena, "%s, which kept %s of the %s GPUs free on average",
                        REASON_NAMES[most], number_grouped(policy->kept_free[most], 1).text,
                        number_grouped(policy->gpus, 0).text);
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
                                       const cJSON *policy, const cJSON *with_all,
                                       const cJSON *baseline)
{
    struct attainment served = target_test(arena, target, policy, baseline);
    if (!with_all || target->allows_more || target->of_baseline ||
        figure_find(NULL, target->pattern)->unit != UNIT_DURATION)
        return served;
    struct attainment all = target_test(arena, target, with_all, baseline);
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
    trial->held_by = main_reason(lasting, &result);
    count_unserved(comparison, trial);
    for (size_t block = 0; block < scan->study->blocks; block++)
        trial->shifts[block] = comparison->replays->shifts[block];
    trial->fault = targets_unserved_fault(lasting, scan->targets, &result,
                                          trial_serves_less(trial, scan->allowance));
    trial->met = !trial->fault;
    const cJSON *with_all = describe_with_all(passing, comparison);
    for (size_t i = 0; i < scan->targets->count; i++) {
        struct attainment attainment =
            test_with_all(passing, &scan->targets->items[i], policy, with_all, scan->baseline);
        trial->values[i] = attainment.value;
        trial->held[i] = attainment.met;
        trial->met &= attainment.met;
    }
}

static void begin_trial(struct arena *arena, const struct scan *scan, struct trial *trial)
{
    const target_list *targets = scan->targets;
    *trial = (struct trial){trial->at,
                            .values = NEW_ARRAY(arena, double, targets->count),
                            .held = NEW_ARRAY(arena, bool, targets->count),
                            .gpus = NAN,
                            .nodes = NAN,
                            .shifts = NEW_ARRAY(arena, struct wait_shift, scan->study->blocks)};
    for (size_t i = 0; i < targets->count; i++)
        trial->values[i] = NAN;
}

static const char *key_of(struct arena *arena, const struct scan *scan, size_t stack, int at)
{
    text_list targets = {0};
    for (size_t i = 0; i < scan->targets->count; i++)
        PUSH(arena, targets, scan->targets->items[i].text);
    return arena_format(arena, "%s at %d, for %s: %s", scan->name, at,
                        text_join(arena, &targets, " "),
                        stack_spell(arena, &scan->policy_set->stacks.items[stack]));
}

static bool store(struct arena *arena, const struct scan *scan, size_t stack, struct trial *trial,
                  fsim_error *error)
{
    cJSON *entry = json_document(arena);
    trial_describe(trial, scan->targets, entry);
    cJSON *held = json_add_array(entry, "held");
    for (size_t i = 0; i < scan->targets->count; i++)
        json_add_bool(held, NULL, trial->held[i]);
    json_add_text(entry, "held_by", trial->held_by);
    json_add_number(entry, "gpus", trial->gpus);
    json_add_number(entry, "nodes", trial->nodes);
    json_add_number(entry, "added_cost", trial->added_cost);
    json_add_number(entry, "unserved_jobs", trial->unserved_jobs);
    json_add_number(entry, "unserved_gpu_hours", trial->unserved_gpu_hours);
    cJSON *shifts = json_add_array(entry, "shifts");
    for (size_t i = 0; i < 2 * scan->study->blocks; i++)
        json_add_number(shifts, NULL, trial->shifts[i / 2].of[i % 2]);
    return journal_add(arena, scan->journal, key_of(arena, scan, stack, trial->at), entry, error);
}

bool trial_recall(struct arena *arena, const struct scan *scan, size_t stack, struct trial *trial)
{
    const cJSON *entry =
        scan->journal ? journal_find(arena, scan->journal, key_of(arena, scan, stack, trial->at))
                      : NULL;
    if (!entry)
        return false;
    begin_trial(arena, scan, trial);
    trial->met = json_flag(entry, "met");
    trial->fault = json_text(entry, "fault");
    trial->held_by = json_text(entry, "held_by");
    for (size_t i = 0; i < scan->targets->count; i++) {
        trial->values[i] =
            cJSON_GetNumberValue(cJSON_GetArrayItem(json_get(entry, "values"), (int)i));
        trial->held[i] = cJSON_IsTrue(cJSON_GetArrayItem(json_get(entry, "held"), (int)i));
    }
    for (size_t i = 0; i < 2 * scan->study->blocks; i++)
        trial->shifts[i / 2].of[i % 2] =
            cJSON_GetNumberValue(cJSON_GetArrayItem(json_get(entry, "shifts"), (int)i));
    trial->gpus = json_number(entry, "gpus");
    trial->nodes = json_number(entry, "nodes");
    trial->added_cost = json_number(entry, "added_cost");
    trial->unserved_jobs = json_number(entry, "unserved_jobs");
    trial->unserved_gpu_hours = json_number(entry, "unserved_gpu_hours");
    return true;
}

bool trial_run(struct arena *arena, const struct scan *scan, size_t stack, int64_t threads,
               struct trial *trial, fsim_error *error)
{
    struct arena *passing = arena_child(arena);
    struct policy_set alone = {{&scan->policy_set->stacks.items[stack], 1}};
    struct study study = *scan->study;
    study.tallies_all = true;
    study.threads = threads;
    begin_trial(arena, scan, trial);
    const struct comparison *comparison =
        scan->vary(scan->context, passing, trial->at, &study, error)
            ? compare_run(passing, &study, &alone, NULL, NULL, error)
            : NULL;
    if (comparison)
        judge(scan, comparison, arena, passing, trial);
    else
        trial->fault = arena_text(arena, error->cause);
    bool done = (comparison || error->status == FSIM_BAD_INPUT) &&
                (!scan->journal || store(arena, scan, stack, trial, error));
    arena_destroy(passing);
    return done;
}
