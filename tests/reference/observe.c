#include "reference/observe.h"

#include "base/random.h"
#include "cluster/models.h"
#include "support/test.h"

struct watcher {
    struct arena *arena;
    struct observed *observed;
};

static void add_seats(struct arena *arena, struct stay *stay, const struct piece *piece,
                      const int **devices)
{
    struct seat seat = {
        piece->node, piece->part ? piece->device : -1,
        piece->part, piece->profile ? profile_cells(piece->profile, piece->start) : 0,
        piece->cpus, piece->memory};
    if (!piece->whole)
        PUSH(arena, stay->seats, seat);
    for (int i = 0; i < piece->whole; i++) {
        seat.device = *(*devices)++;
        seat.gpus = FSIM_GPU;
        PUSH(arena, stay->seats, seat);
        seat.cpus = seat.memory = 0;
    }
}

static void on_stretch(void *context, const struct stretch *stretch)
{
    const struct watcher *watcher = context;
    struct stay stay = {stretch->start, stretch->end, stretch->ending};
    stay.goes_on = stretch->start > stretch->job->started_at;
    const int *devices = stretch->devices;
    for (size_t i = 0; i < stretch->piece_count; i++)
        add_seats(watcher->arena, &stay, &stretch->pieces[i], &devices);
    PUSH(watcher->arena, watcher->observed->record.stories[stretch->job->index].stays, stay);
}

static void on_job(void *context, const struct job_result *result)
{
    const struct watcher *watcher = context;
    struct story *story = &watcher->observed->record.stories[result->job->index];
    story->ending = result->ending;
    story->cause = result->cause ? arena_text(watcher->arena, result->cause) : NULL;
    memcpy(story->waited, result->waited, sizeof story->waited);
}

static const fsim_node *copy_nodes(struct arena *arena, const struct site *site)
{
    fsim_node *nodes = arena_copy(arena, site->nodes.items, site->nodes.count, sizeof *nodes);
    for (size_t i = 0; i < site->nodes.count; i++)
        if (nodes[i].mig)
            nodes[i].mig = arena_copy(arena, nodes[i].mig, 1, sizeof(fsim_layout));
    return nodes;
}

static bool begin(void *context, const struct comparison *comparison, size_t stack,
                  const struct site *site, struct arena *lasting, struct arena *passing,
                  struct observer *observer, fsim_error *error)
{
    struct observed *observed = context;
    size_t jobs = comparison->workload->trace->jobs.count;
    (void)error;
    if (stack)
        return true;
    struct watcher *watcher = NEW(passing, struct watcher);
    *watcher = (struct watcher){lasting, observed};
    *observer =
        (struct observer){watcher, .stretch = on_stretch, .job = on_job, .left_waiting = on_job};
    observed->record = (struct record){NEW_ARRAY(lasting, struct story, jobs), jobs};
    observed->inputs.nodes = copy_nodes(lasting, site);
    return true;
}

static bool finish(const struct observer *observer, fsim_error *error)
{
    (void)observer, (void)error;
    return true;
}

static settings write_inputs(struct arena *arena, const struct scenario *scenario, settings more)
{
    settings given = {0};
    write_file("cluster.json", scenario->cluster);
    write_file("trace.csv", arena_format(arena, "%s\n%s\n", SCENARIO_HEADER,
                                         text_join(arena, &scenario->rows, "\n")));
    settings_add(arena, &given, "cluster", "cluster.json");
    settings_add(arena, &given, "threads", "1");
    settings_add(arena, &given, "overrun", scenario->cut_overruns ? "cut" : "keep");
    settings_add(arena, &given, "policy",
                 scenario->modules.count ? text_join(arena, &scenario->modules, "+") : "fifo");
    if (scenario->whole_window)
        settings_add(arena, &given, "window", "all");
    for (size_t i = 0; i < more.count; i++)
        PUSH(arena, given, more.items[i]);
    return given;
}

static void take_totals(struct observed *observed)
{
    const struct comparison *comparison = observed->comparison;
    const struct totals *totals = comparison_replay(comparison, 0, 0)->totals;
    memcpy(observed->record.ledger, totals->ledger, sizeof totals->ledger);
    observed->record.stranded_gpu_hours = totals->stranded_gpu_hours;
    observed->inputs.recorded = comparison->study->trace;
    observed->inputs.trace = comparison->workload->trace;
    observed->inputs.cluster = comparison->study->cluster;
    observed->inputs.signal = comparison->study->signal;
    observed->inputs.cut_overruns = comparison->study->cut_overruns;
    observed->inputs.seed = random_branch((uint64_t)comparison->study->seed, 0);
    observed->inputs.window = comparison->window;
}

struct observed observe(struct arena *arena, const struct scenario *scenario, settings more,
                        const struct module_use *spy)
{
    settings given = write_inputs(arena, scenario, more);
    text_list paths = text_split(arena, "trace.csv", ' ');
    text_list stacks = settings_all(arena, &given, "policy");
    struct study *study = NEW(arena, struct study);
    struct policy_set *policy_set = NEW(arena, struct policy_set);
    struct observed observed = {0};
    fsim_error error = {0};
    if (!study_load(arena, &paths, &given, study, &error) ||
        !policy_set_choose(arena, study, &stacks, policy_set, &error))
        return (struct observed){arena_format(arena, "refused: %s", error.cause)};
    if (spy)
        PUSH(arena, policy_set->stacks.items[0].modules, *spy);
    observed.comparison = compare_run(arena, study, policy_set,
                                      &(struct recorder){&observed, begin, finish}, NULL, &error);
    if (!observed.comparison)
        return (struct observed){arena_format(arena, "the replay failed: %s", error.cause)};
    take_totals(&observed);
    return observed;
}
