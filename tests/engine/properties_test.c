/* What must hold of every replay, whatever the trace, the cluster and the stack. */
#include "base/random.h"
#include "reference/observe.h"
#include "study/results/results.h"
#include "support/test.h"

#include <stdlib.h>

struct load {
    int64_t cpus, memory;
    fsim_gpus on_device;
    bool cells_clash, has_slice, has_other;
};

static void add_stay(struct load *load, const struct seat *seat, const struct stay *stay)
{
    for (size_t i = 0; i < stay->seats.count; i++) {
        const struct seat *other = &stay->seats.items[i];
        if (other->node != seat->node)
            continue;
        load->cpus += other->cpus;
        load->memory += other->memory;
        if (other->device != seat->device || !other->gpus)
            continue;
        load->on_device += other->gpus;
        load->cells_clash |= other != seat && other->cells & seat->cells;
        *(other->cells ? &load->has_slice : &load->has_other) = true;
    }
}

/* All that stands on the seat's node at that time. */
static struct load load_beside(const struct record *record, const struct seat *seat, fsim_time time)
{
    struct load load = {0};
    for (size_t job = 0; job < record->jobs; job++) {
        for (size_t i = 0; i < record->stories[job].stays.count; i++) {
            const struct stay *stay = &record->stories[job].stays.items[i];
            if (stay->start <= time && time < stay->end)
                add_stay(&load, seat, stay);
        }
    }
    return load;
}

enum { LONGEST_RECONFIGURING = 180 * FSIM_SECOND };

static bool meets_outage(const struct cluster *cluster, int node, const struct stay *stay)
{
    for (size_t i = 0; i < cluster->outages.count; i++) {
        const struct outage *outage = &cluster->outages.items[i];
        if (outage->drain && stay->goes_on)
            continue;
        /* A job whose GPUs were being reconfigured as a drain began still starts. */
        fsim_time last = outage->drain ? stay->start - LONGEST_RECONFIGURING : stay->end - 1;
        for (size_t at = 0; at < outage->nodes.count; at++)
            if (outage->nodes.items[at] == node && outage->span.from <= last &&
                stay->start < outage->span.to)
                return true;
    }
    return false;
}

static const char *fault_of_stay(const struct observed *run, const struct stay *stay)
{
    for (size_t i = 0; stay->start < stay->end && i < stay->seats.count; i++) {
        const struct seat *seat = &stay->seats.items[i];
        const fsim_node *node = &run->inputs.nodes[seat->node];
        struct load load = load_beside(&run->record, seat, stay->start);
        if (load.on_device > FSIM_GPU || load.cells_clash || (load.has_slice && load.has_other))
            return "has a GPU that is booked twice";
        if ((double)load.cpus > node->cpus * 1e6 || (double)load.memory > node->mem_gb * 1e6)
            return "overbooks its node's CPUs or memory";
        if (seat->device >= node->gpus || meets_outage(run->inputs.cluster, seat->node, stay))
            return "runs on a GPU that is not there";
    }
    return NULL;
}

/* TIME_UNKNOWN if it has none, or that never ran. */
static fsim_time end_of_previous_attempt(const struct observed *run, size_t job)
{
    const struct trace *trace = run->inputs.trace;
    for (size_t i = 0; i < run->record.jobs; i++) {
        const struct story *story = &run->record.stories[i];
        if (story->stays.count &&
            !strcmp(trace->jobs.items[i].id, trace_text(trace, job, TEXT_PREVIOUS_ATTEMPT)))
            return story->stays.items[story->stays.count - 1].end;
    }
    return TIME_UNKNOWN;
}

static const char *fault_of_story(const struct observed *run, size_t job)
{
    const struct story *story = &run->record.stories[job];
    fsim_time free_from =
        time_max(links_due(run->comparison->workload->links, run->inputs.trace, job),
                 end_of_previous_attempt(run, job));
    fsim_time away = 0; /* neither running nor waiting */
    bool may_be_away = *trace_text(run->inputs.trace, job, TEXT_PREVIOUS_ATTEMPT) ||
                       *trace_text(run->inputs.trace, job, TEXT_DEPENDENCY) ||
                       *trace_text(run->inputs.trace, job, TEXT_ARRAY_JOB);
    for (size_t i = 0; i < story->stays.count; i++) {
        const struct stay *stay = &story->stays.items[i];
        const char *fault = stay->start < free_from ? "starts too soon" : fault_of_stay(run, stay);
        if (fault)
            return fault;
        away += stay->start - free_from;
        free_from = stay->end;
        may_be_away |= stay->ending == ENDED_EXPIRED;
    }
    for (int reason = 0; reason < REASON_COUNT; reason++) {
        if (story->waited[reason] < 0)
            return "has a negative wait";
        away -= story->waited[reason];
    }
    /* A component waits for its fellows before it is refused, and may miss a tight fit. */
    if (story->cause && *trace_text(run->inputs.trace, job, TEXT_STARTS_WITH))
        return NULL;
    if (story->cause && run->inputs.trace->jobs.items[job].never_started)
        return NULL;
    if (story->cause && strstr(story->cause, "never"))
        return "was left in the queue when the replay ended";
    return away < 0 || (away && !may_be_away) ? "has waits that do not add up" : NULL;
}

static const char *fault_of_ledger(struct arena *arena, const struct observed *run)
{
    fsim_span window = run->inputs.window;
    double left = gpus_as_number(comparison_replay(run->comparison, 0, 0)->totals->installed) *
                  time_in_hours(window.to - window.from);
    for (int row = 0; row < LEDGER_ROWS; row++) {
        if (!(run->record.ledger[row] >= 0))
            return arena_format(arena, "%s is %g", LEDGER_NAMES[row], run->record.ledger[row]);
        left -= run->record.ledger[row];
    }
    return fabs(left) > 1e-7 ? arena_format(arena, "the ledger lacks %g GPU-hours", left) : NULL;
}

static const char *unsound(struct arena *arena, const struct scenario *scenario)
{
    struct observed run = observe(arena, scenario, (settings){0}, NULL);
    for (size_t job = 0; job < run.record.jobs; job++) {
        const char *fault = fault_of_story(&run, job);
        if (fault)
            return arena_format(arena, "job %zu %s", job + 1, fault);
    }
    return run.failure ? run.failure : fault_of_ledger(arena, &run);
}

TEST(every_replay_ends_with_no_gpu_booked_twice_and_a_ledger_that_adds_up)
{
    scenarios_check(ANY_MODULES, 600, unsound);
}

static bool only_planned_outages(const struct cluster *cluster)
{
    for (size_t i = 0; i < cluster->outages.count; i++)
        if (!cluster->outages.items[i].planned)
            return false;
    return !(cluster->failures.per_1000_node_days > 0);
}

/* Plans cannot foresee a job that outlives its estimate, or that its neighbours slow. */
static const char *cut_off(struct arena *arena, const struct scenario *scenario)
{
    const char *stack = text_join(arena, &scenario->modules, "+");
    if (!strstr(scenario->cluster, "planned") || strstr(stack, "history") ||
        strstr(stack, "timeslice"))
        return NULL;
    struct observed run = observe(arena, scenario, (settings){0}, NULL);
    if (run.failure || !only_planned_outages(run.inputs.cluster))
        return run.failure;
    return comparison_replay(run.comparison, 0, 0)->totals->all.counts[COUNT_FAILURES]
               ? "a planned outage cut a job off"
               : NULL;
}

TEST(no_job_runs_into_a_planned_outage)
{
    scenarios_check(ANY_MODULES, 3000, cut_off);
}

static const char *busy_differs(struct arena *arena, const struct scenario *scenario)
{
    if (!scenario->conserves_busy)
        return NULL;
    struct scenario whole = *scenario;
    settings more = {0};
    whole.whole_window = true;
    settings_add(arena, &more, "policy", "other=skip+spread");
    struct observed run = observe(arena, &whole, more, NULL);
    if (run.failure)
        return run.failure;
    const struct totals *first = comparison_replay(run.comparison, 0, 0)->totals;
    const struct totals *second = comparison_replay(run.comparison, 1, 0)->totals;
    double difference = first->ledger[LEDGER_BUSY] - second->ledger[LEDGER_BUSY];
    bool serve_all = first->all.unserved_gpu_hours + second->all.unserved_gpu_hours == 0;
    return serve_all && fabs(difference) > 1e-4
               ? arena_format(arena, "busy differs by %g GPU-hours", difference)
               : NULL;
}

TEST(busy_is_the_same_under_every_policy)
{
    scenarios_check(ANY_MODULES, 500, busy_differs);
}

static const char *results_on(struct arena *arena, const struct scenario *scenario,
                              const char *threads)
{
    settings more = {0};
    settings_add(arena, &more, "threads", threads);
    settings_add(arena, &more, "replicas", "2");
    settings_add(arena, &more, "policy", "other=fairshare+backfill+fgd+lend+mig:adoption=0.5");
    struct observed run = observe(arena, scenario, more, NULL);
    return run.failure ? NULL : json_print(arena, results_document(arena, run.comparison));
}

static const char *threads_matter(struct arena *arena, const struct scenario *scenario)
{
    const char *alone = results_on(arena, scenario, "1");
    const char *together = results_on(arena, scenario, "4");
    return alone && together && !strcmp(alone, together) ? NULL : "the results differ, or fail";
}

TEST(results_are_the_same_on_any_number_of_threads)
{
    scenarios_check(ANY_MODULES, 25, threads_matter);
}

/* Rows that were submitted at one instant keep their order among themselves. */
static text_list shuffled_rows(struct arena *arena, const text_list *rows)
{
    const char **order = arena_copy(arena, (const void *)rows->items, rows->count, sizeof *order);
    bool *taken = NEW_ARRAY(arena, bool, rows->count);
    text_list shuffled = {0};
    gsl_ran_shuffle(random_create(arena, rows->count, 0), (void *)order, rows->count,
                    sizeof *order);
    for (size_t i = 0; i < rows->count; i++) {
        size_t at = 0;
        while (taken[at] || strtol(rows->items[at], NULL, 10) != strtol(order[i], NULL, 10))
            at++;
        taken[at] = true;
        PUSH(arena, shuffled, rows->items[at]);
    }
    return shuffled;
}

static const char *policies_at_load(struct arena *arena, const struct scenario *scenario)
{
    settings more = {0};
    settings_add(arena, &more, "replicas", "2");
    settings_add(arena, &more, "load", scenario->rows.count % 2 ? "1" : "1.6");
    settings_add(arena, &more, "policy",
                 "other=fairshare+skip+lend:reclaim=0+preempt+mig:adoption=0.5");
    struct observed run = observe(arena, scenario, more, NULL);
    return run.failure
               ? NULL
               : json_print(arena, json_get(results_document(arena, run.comparison), "policies"));
}

static const char *row_order_matters(struct arena *arena, const struct scenario *scenario)
{
    struct scenario shuffled = *scenario;
    shuffled.rows = shuffled_rows(arena, &scenario->rows);
    const char *before = policies_at_load(arena, scenario);
    const char *after = policies_at_load(arena, &shuffled);
    return before && after && !strcmp(before, after) ? NULL : "the results differ, or fail";
}

TEST(results_are_the_same_in_any_order_of_the_rows)
{
    scenarios_check(ANY_MODULES, 40, row_order_matters);
}

/* The scenario's teams as Kueue's queues, in one flavor that has a quota of CPUs too. */
static struct scenario under_kueue(struct arena *arena, const struct scenario *scenario)
{
    static const char *const EVICTS[] = {"never", "lower", "any", "lower_or_newer"};
    gsl_rng *random = random_create(arena, strlen(scenario->cluster) + scenario->rows.count, 0);
    struct scenario changed = *scenario;
    cJSON *cluster = json_own(arena, cJSON_Parse(scenario->cluster));
    cJSON *flavor = json_add_object(json_add_array(cluster, "flavors"), NULL), *team;
    json_add_text(flavor, "name", "f");
    json_add_bool(flavor, "topology", gsl_rng_uniform_int(random, 2));
    cJSON_ArrayForEach (team, json_get(cluster, "teams")) {
        cJSON *queue = json_add_object(team, "queue");
        json_add_text(queue, "reclaim", EVICTS[gsl_rng_uniform_int(random, 3)]);
        json_add_text(queue, "within", EVICTS[(gsl_rng_uniform_int(random, 3) + 3) % 4]);
        json_add_bool(queue, "strict", !gsl_rng_uniform_int(random, 4));
        json_add_bool(queue, "evicts_to_borrow", gsl_rng_uniform_int(random, 2));
        if (!cJSON_IsNumber(json_get(team, "floor")))
            continue;
        cJSON *quota = json_add_object(json_add_array(team, "flavors"), NULL);
        json_add_text(quota, "name", "f");
        json_add_text(quota, "gpus", "floor");
        json_add_number(quota, "cpus", 16 * (double)gsl_rng_uniform_int(random, 4));
    }
    changed.cluster = json_print(arena, cluster);
    changed.modules = text_split(arena,
                                 gsl_rng_uniform_int(random, 2)
                                     ? "priority+podwise+spread+kueue:fair=true,startup=1,delay=20"
                                     : "priority+podwise+bestfit+kueue:lag=15,turn=1",
                                 '+');
    return changed;
}

static fsim_gpus held_by_team(const struct observed *run, int team, fsim_time time)
{
    fsim_gpus gpus = 0;
    for (size_t job = 0; job < run->record.jobs; job++) {
        const struct story *story = &run->record.stories[job];
        for (size_t i = 0;
             run->inputs.trace->jobs.items[job].team == team && i < story->stays.count; i++) {
            const struct stay *stay = &story->stays.items[i];
            for (size_t at = 0; stay->start <= time && time < stay->end && at < stay->seats.count;
                 at++)
                gpus += stay->seats.items[at].gpus;
        }
    }
    return gpus;
}

/* FSIM_UNLIMITED for a cohort, or a team that the cluster file lacks. */
static fsim_gpus most_of_queue(const struct cluster *cluster, const char *name)
{
    fsim_gpus most = FSIM_UNLIMITED;
    for (size_t i = 0; i < cluster->teams.count; i++) {
        const fsim_team *team = &cluster->teams.items[i];
        if (team->parent >= 0 && !strcmp(cluster->teams.items[team->parent].name, name))
            return FSIM_UNLIMITED;
        if (!strcmp(team->name, name) && team->quotas[0]->borrow_limit != FSIM_UNLIMITED)
            most = team->quotas[0]->floor + team->quotas[0]->borrow_limit;
    }
    return most;
}

static const char *oversteps(struct arena *arena, const struct scenario *scenario)
{
    struct scenario changed = under_kueue(arena, scenario);
    struct observed run = observe(arena, &changed, (settings){0}, NULL);
    for (size_t job = 0; job < run.record.jobs; job++) {
        const struct story *story = &run.record.stories[job];
        int team = run.inputs.trace->jobs.items[job].team;
        fsim_gpus most =
            most_of_queue(run.inputs.cluster, names_text(run.inputs.trace->teams, team));
        const char *fault = fault_of_story(&run, job);
        if (story->cause && strstr(story->cause, "without progress"))
            fault = "was evicted without end";
        for (size_t i = 0; i < story->stays.count; i++)
            if (held_by_team(&run, team, story->stays.items[i].start) > most)
                fault = "takes its queue beyond its quota";
        if (fault)
            return arena_format(arena, "job %zu %s under %s on %s", job + 1, fault,
                                text_join(arena, &changed.modules, "+"), changed.cluster);
    }
    return run.failure ? run.failure : fault_of_ledger(arena, &run);
}

TEST(kueue_serves_every_job_that_it_can_and_keeps_each_queue_within_its_quota)
{
    scenarios_check(PLAIN_MODULES, 200, oversteps);
}
