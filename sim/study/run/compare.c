#include "study/run/compare.h"

#include "base/error.h"
#include "study/run/load_scale.h"
#include "study/run/parallel.h"
#include "study/run/plugin_check.h"

struct campaign {
    struct comparison *comparison;
    const struct recorder *recorder;
    const struct progress *progress;
    struct arrivals unshaken;
    const size_t *order;  /* of the stacks, as their replays begin */
    fsim_time *last_ends; /* by stack */
    atomic_size_t arrived;
    double to_arrive;
};

static struct arrivals arrivals_of(struct arena *arena, const struct comparison *comparison,
                                   int replica)
{
    const struct study *study = comparison->study;
    fsim_time warm_until = study->window_kind == WINDOW_ALL ? TIME_UNKNOWN : study->window.from;
    return workload_arrivals(arena, comparison->workload,
                             (struct arrival_terms){(uint64_t)study->seed,
                                                    study->first_shake + replica, study->shake,
                                                    warm_until});
}

/* The slowest first: begun last, it would run on alone while the other threads stood idle. */
static const size_t *starting_order(struct arena *arena, const stack_list *stacks)
{
    size_t *order = NEW_ARRAY(arena, size_t, stacks->count);
    for (size_t i = 0; i < stacks->count; i++) {
        size_t at = i;
        for (; at && stack_effort(&stacks->items[order[at - 1]]) < stack_effort(&stacks->items[i]);
             at--)
            order[at] = order[at - 1];
        order[at] = i;
    }
    return order;
}

/* Among the comparison's replays, of the one that has that turn to begin. */
static size_t index_at(const struct campaign *campaign, size_t turn)
{
    size_t stacks = campaign->comparison->policy_set->stacks.count;
    return turn - turn % stacks + campaign->order[turn % stacks];
}

static const struct workload *workload_of(struct arena *arena, const struct comparison *comparison,
                                          size_t stack)
{
    const struct study *study = comparison->study;
    const struct cluster *cluster = comparison_cluster(comparison, stack);
    return cluster == study->cluster
               ? comparison->workload
               : workload_create(arena, study->trace, cluster, study->signal, study->cut_overruns);
}

static struct replay *set_up(struct campaign *campaign, size_t index, struct arena *arena,
                             struct findings *findings, fsim_error *error)
{
    const struct comparison *comparison = campaign->comparison;
    const stack_list *stacks = &comparison->policy_set->stacks;
    const struct stack *stack = &stacks->items[index % stacks->count];
    int replica = (int)(index / stacks->count);
    struct module_use *uses = NEW_ARRAY(arena, struct module_use, MAX_MODULES);
    struct replay_terms terms = {
        .workload = workload_of(arena, comparison, index % stacks->count),
        .arrivals = replica ? arrivals_of(arena, comparison, replica) : campaign->unshaken,
        .modules = uses,
        .module_count = stack_for_engine(stack, uses),
        .window = comparison->window,
        .names_devices = campaign->recorder && !replica,
        .findings = findings,
        .progress = campaign->progress ? &campaign->arrived : NULL,
    };
    struct replay *replay = replay_create(arena, &terms, error);
    if (!replay)
        error_prefix(error, "policy '%s': ", stack->label);
    return replay;
}

static void note_end(void *context, const struct stretch *stretch)
{
    *(fsim_time *)context = stretch->end;
}

static bool find_last_end(void *context, size_t turn, struct arena *arena, fsim_error *error)
{
    struct campaign *campaign = context;
    size_t index = index_at(campaign, turn);
    struct arena *passing = arena_child(arena);
    struct replay *replay = set_up(campaign, index, passing, &(struct findings){passing}, error);
    campaign->last_ends[index] = campaign->comparison->workload->submits.to;
    if (replay)
        replay_run(replay, &(struct observer){&campaign->last_ends[index], .stretch = note_end}, 1);
    arena_destroy(passing);
    return replay;
}

static bool run_replay(void *context, size_t turn, struct arena *arena, fsim_error *error)
{
    struct campaign *campaign = context;
    size_t index = index_at(campaign, turn);
    const struct comparison *comparison = campaign->comparison;
    const struct recorder *recorder =
        index < comparison->policy_set->stacks.count ? campaign->recorder : NULL;
    struct replayed *replayed = &comparison->replays[index];
    struct arena *passing = arena_child(arena);
    replayed->findings.arena = arena;
    struct replay *replay = set_up(campaign, index, passing, &replayed->findings, error);
    if (!replay)
        return false;
    const struct site *site = replay_site(replay);
    struct tallying *tally = tally_create(passing, comparison->workload, site, comparison->window);
    fsim_span submits = span_overlap(comparison->workload->submits, comparison->window);
    struct observer observers[5] = {tally_observer(tally)};
    size_t count = 1;
    struct tallying *of_all = NULL;
    if (comparison->study->tallies_all && comparison->workload->left_waiting) {
        of_all = tally_create(passing, comparison->workload, site, comparison->window);
        observers[count++] = tally_observer_of_all(of_all);
    }
    if (comparison->policy_set->stacks.count > 1)
        observers[count++] = weeks_observer(arena, submits, &replayed->weeks);
    struct jackknife *jackknife = NULL;
    if (comparison->study->blocks) {
        jackknife = jackknife_create(passing, submits, comparison->study->blocks);
        observers[count++] = jackknife_observer(jackknife);
    }
    if (recorder && !recorder->begin(recorder->context, comparison, index, site, arena, passing,
                                     &observers[count], error))
        return false;
    replay_run(replay, observers, recorder ? count + 1 : count);
    replayed->totals = tally_finish(tally, arena);
    replayed->totals_of_all = of_all ? tally_finish(of_all, arena) : NULL;
    replayed->shifts = jackknife ? jackknife_finish(jackknife, arena) : NULL;
    bool finished = !recorder || recorder->finish(&observers[count], error);
    arena_destroy(passing);
    return finished;
}

static void show_progress(void *context)
{
    struct campaign *campaign = context;
    campaign->progress->show(campaign->progress->context,
                             (double)atomic_load(&campaign->arrived) / campaign->to_arrive);
}

static struct parallel_work work_for(struct campaign *campaign, size_t count)
{
    return (struct parallel_work){count, (int)campaign->comparison->study->threads, campaign,
                                  .tick = campaign->progress ? show_progress : NULL};
}

/* A window that reaches to the last end under any stack takes a round of replays to find. */
static bool close_window(struct arena *arena, struct campaign *campaign, fsim_error *error)
{
    struct comparison *comparison = campaign->comparison;
    struct parallel_work work = work_for(campaign, comparison->policy_set->stacks.count);
    work.run = find_last_end;
    campaign->last_ends = NEW_ARRAY(arena, fsim_time, work.count);
    campaign->to_arrive += (double)work.count * (double)comparison->study->trace->jobs.count;
    if (!parallel_run(arena, &work, error))
        return false;
    comparison->to_last_end = true;
    comparison->window.to = comparison->workload->submits.to;
    for (size_t i = 0; i < work.count; i++)
        comparison->window.to = time_max(comparison->window.to, campaign->last_ends[i]);
    return true;
}

static fsim_span window_of(const struct study *study, fsim_span submits)
{
    return study->window_kind == WINDOW_ALL ? (fsim_span){submits.from, FSIM_NEVER} : study->window;
}

const struct comparison *compare_run(struct arena *arena, const struct study *study,
                                     const struct policy_set *policy_set,
                                     const struct recorder *recorder,
                                     const struct progress *progress, fsim_error *error)
{
    size_t count = policy_set->stacks.count * (size_t)(1 + study->replicas);
    const struct workload *workload =
        workload_create(arena, study->trace, study->cluster, study->signal, study->cut_overruns);
    struct comparison *comparison = NEW(arena, struct comparison);
    *comparison =
        (struct comparison){study, policy_set, workload, window_of(study, workload->submits),
                            NEW_ARRAY(arena, struct replayed, count)};
    comparison->gpu_hours = demand_within(study->trace, comparison->window).gpu_hours;
    struct campaign campaign = {comparison,
                                recorder,
                                progress,
                                arrivals_of(arena, comparison, 0),
                                starting_order(arena, &policy_set->stacks),
                                .to_arrive = (double)count * (double)study->trace->jobs.count};
    if (!plugin_check(arena, comparison, campaign.unshaken, error))
        return NULL;
    if (comparison->window.to == FSIM_NEVER && !close_window(arena, &campaign, error))
        return NULL;
    struct parallel_work work = work_for(&campaign, count);
    work.run = run_replay;
    return parallel_run(arena, &work, error) ? comparison : NULL;
}
