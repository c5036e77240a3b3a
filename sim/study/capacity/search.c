#include "study/capacity/search.h"

#include "base/error.h"
#include "study/run/parallel.h"

/* About as many as a curve comes to, for the progress to count towards. */
enum { USUAL_TRIALS = 3 * SCAN_MARGIN };

/* One stack of one scan. */
struct series {
    const struct scan *scan;
    size_t stack;
    curve *tried;
};

struct attempt {
    const struct series *series;
    struct trial trial;
};

struct scanning {
    const struct scan *first;
    VECTOR(struct series) series;
    VECTOR(struct attempt) round;
    size_t begun;
    atomic_size_t done;
};

static bool run_attempt(void *context, size_t index, struct arena *arena, fsim_error *error)
{
    struct scanning *scanning = context;
    struct attempt *attempt = &scanning->round.items[index];
    int64_t threads = 1 + (scanning->first->study->threads - 1) / (int64_t)scanning->round.count;
    bool done = trial_run(arena, attempt->series->scan, attempt->series->stack, threads,
                          &attempt->trial, error);
    atomic_fetch_add(&scanning->done, 1);
    return done;
}

static void show_progress(void *context)
{
    struct scanning *scanning = context;
    const struct scan *scan = scanning->first;
    double expected =
        fmax((double)scanning->begun + 1,
             scan->axis.exhaustive ? 0 : USUAL_TRIALS * (double)scanning->series.count);
    scan->progress->show(scan->progress->context, (double)atomic_load(&scanning->done) / expected);
}

static void add_trial(struct arena *arena, const struct series *series, struct trial trial)
{
    curve *tried = series->tried;
    if (series->scan->accepts)
        trial.met = series->scan->accepts(series->scan->context, &trial);
    PUSH(arena, *tried, trial);
    size_t at = tried->count - 1;
    for (; at && tried->items[at - 1].at > trial.at; at--)
        tried->items[at] = tried->items[at - 1];
    tried->items[at] = trial;
}

/* Goes on for as long as the journal has all that is wanted. */
static void plan_series(struct arena *arena, struct scanning *scanning, const struct series *series)
{
    size_t before = scanning->round.count;
    node_set places;
    do {
        places = scan_next(arena, &series->scan->axis, series->tried);
        for (size_t i = 0; i < places.count; i++) {
            struct trial trial = {places.items[i]};
            if (trial_recall(arena, series->scan, series->stack, &trial))
                add_trial(arena, series, trial);
            else
                PUSH(arena, scanning->round, (struct attempt){series, trial});
        }
    } while (places.count && scanning->round.count == before);
}

static bool plan_round(struct arena *arena, struct scanning *scanning)
{
    scanning->round.count = 0;
    for (size_t i = 0; i < scanning->series.count; i++)
        plan_series(arena, scanning, &scanning->series.items[i]);
    scanning->begun += scanning->round.count;
    return scanning->round.count;
}

curve *scan_run_all(struct arena *arena, const struct scan *scans, size_t count, fsim_error *error)
{
    struct scanning scanning = {scans};
    for (const struct scan *scan = scans; scan < scans + count; scan++)
        for (size_t stack = 0; stack < scan->policy_set->stacks.count; stack++)
            PUSH(arena, scanning.series, (struct series){scan, stack});
    curve *curves = NEW_ARRAY(arena, curve, scanning.series.count);
    for (size_t i = 0; i < scanning.series.count; i++)
        scanning.series.items[i].tried = &curves[i];
    while (plan_round(arena, &scanning)) {
        struct parallel_work work = {scanning.round.count, (int)scans->study->threads, &scanning,
                                     run_attempt, scans->progress ? show_progress : NULL};
        if (!parallel_run(arena, &work, error))
            return NULL;
        /* As the journal has them, so that a run that goes on from it gives the same digits. */
        for (struct attempt *made = scanning.round.items; made < scanning.round.items + work.count;
             made++) {
            trial_recall(arena, made->series->scan, made->series->stack, &made->trial);
            add_trial(arena, made->series, made->trial);
        }
    }
    return curves;
}

curve *scan_run(struct arena *arena, const struct scan *scan, fsim_error *error)
{
    return scan_run_all(arena, scan, 1, error);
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
            return error_prefix(error, "--%s %.200s: ", targets->items[i].option,
                                targets->items[i].text);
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
