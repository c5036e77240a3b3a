#include "engine/workload/workload.h"

#include "base/random.h"
#include "cluster/models.h"
#include "engine/resource/allocation.h"
#include "traces/transform/work.h"

#include <stdlib.h>
#include <string.h>

/* Jobs are described in about the trace's order, and a large trace lies outside the caches. */
enum { LOOK_AHEAD = 6 };

static const fsim_team *team_without_floor(struct arena *arena, const struct cluster *cluster,
                                           const char *name)
{
    static const fsim_quota NO_FLOOR = {0, FSIM_UNLIMITED, FSIM_UNLIMITED};
    int pools = cluster_quota_pools(cluster);
    const fsim_quota **quotas = NEW_ARRAY(arena, const fsim_quota *, pools);
    for (int pool = 0; pool < pools; pool++)
        quotas[pool] = &NO_FLOOR;
    fsim_team *team = NEW(arena, fsim_team);
    *team = (fsim_team){.name = name, .parent = -1, .shares = 1, .quotas = quotas};
    return team;
}

/* `used` leaves out the blank name where every job has a team. */
static void bind_teams(struct arena *arena, struct workload *workload, const bool *used)
{
    const struct cluster *cluster = workload->cluster;
    struct names *names = names_create(arena);
    for (size_t i = 0; i < cluster->teams.count; i++) {
        names_add(names, cluster->teams.items[i].name);
        PUSH(arena, workload->teams, &cluster->teams.items[i]);
    }
    int count = names_count(workload->trace->teams);
    workload->team_of = NEW_ARRAY(arena, int, count);
    for (int i = 0; i < count; i++) {
        if (!used[i])
            continue;
        const char *name = names_text(workload->trace->teams, i);
        workload->team_of[i] = names_add(names, name);
        if ((size_t)workload->team_of[i] == workload->teams.count)
            PUSH(arena, workload->teams, team_without_floor(arena, cluster, name));
    }
    size_t strangers = workload->teams.count - cluster->teams.count;
    if (strangers && cluster->teams.count)
        text_note(arena, &workload->assumptions,
                  "%zu of the trace's teams, such as '%s', are not in the cluster file: each has "
                  "one share and no floor.",
                  strangers, workload->teams.items[cluster->teams.count]->name);
}

static const fsim_model *commonest_model(struct arena *arena, const struct cluster *cluster)
{
    int64_t *gpus = NEW_ARRAY(arena, int64_t, cluster->models.count);
    for (size_t i = 0; i < cluster->nodes.count; i++)
        gpus[cluster->nodes.items[i].model] += cluster->nodes.items[i].gpus;
    size_t commonest = 0;
    for (size_t i = 1; i < cluster->models.count; i++)
        if (gpus[i] > gpus[commonest])
            commonest = i;
    return &cluster->models.items[commonest];
}

static double speed_of(const struct cluster *cluster, const char *name, double otherwise)
{
    for (size_t i = 0; i < cluster->models.count; i++) {
        fsim_model itself = cluster->models.items[i];
        itself.replaces_count = 0;
        if (model_serves(&itself, name))
            return itself.speed;
    }
    return otherwise;
}

static void bind_wishes(struct arena *arena, struct workload *workload)
{
    const struct cluster *cluster =
        workload->cluster->original ? workload->cluster->original : workload->cluster;
    const fsim_model *usual = commonest_model(arena, cluster);
    int count = names_count(workload->trace->gpu_models);
    workload->wishes = NEW_ARRAY(arena, struct wish, count);
    for (int i = 0; i < count; i++) {
        const char *text = names_text(workload->trace->gpu_models, i);
        struct wish *wish = &workload->wishes[i];
        wish->fraction = catalogue_fraction(&workload->trace->catalogue, text);
        wish->speed = usual->speed;
        if (wish->fraction) {
            wish->profile = text;
        } else if (*text) {
            wish->models = text_split(arena, text, '/');
            wish->speed = speed_of(cluster, wish->models.items[0], 1);
        }
    }
    for (size_t i = 0; i < cluster->models.count; i++)
        if (cluster->models.items[i].speed != usual->speed)
            text_note(arena, &workload->assumptions,
                      "Kernel time scales with the models' speeds: %s runs at %g times %s. A job "
                      "was recorded on the first model that it names, or else on %s.",
                      cluster->models.items[i].name, cluster->models.items[i].speed / usual->speed,
                      usual->name, usual->name);
}

static void note_overruns(struct arena *arena, struct workload *workload, size_t jobs, double hours)
{
    if (jobs && workload->cut_overruns)
        text_note(arena, &workload->assumptions,
                  "%s of the jobs ran past the time limit. Cutting them there leaves out %s "
                  "GPU-hours (--overrun keep runs them whole).",
                  number_grouped((double)jobs, 0).text, number_grouped(hours, 1).text);
    else if (jobs)
        text_note(arena, &workload->assumptions,
                  "%s of the jobs ran past the time limit, which is raised to match "
                  "(--overrun cut ends them there).",
                  number_grouped((double)jobs, 0).text);
}

/* A heterogeneous job is the jobs that name one leader in starts_with, and the leader. */
static void find_hetjobs(struct arena *arena, struct workload *workload)
{
    const struct trace *trace = workload->trace;
    const struct text_column *leaders = &trace->text_columns.items[TEXT_STARTS_WITH];
    if (!leaders->values.count)
        return;
    int *by_text = NEW_ARRAY(arena, int, names_count(trace->texts));
    workload->hetjob_of = NEW_ARRAY(arena, int, trace->jobs.count);
    for (size_t i = 0; i < leaders->values.count; i++) {
        int leader = leaders->values.items[i];
        if (leader && !by_text[leader])
            by_text[leader] = ++workload->hetjob_count;
        workload->hetjob_of[i] = by_text[leader];
    }
    for (size_t i = 0; i < trace->jobs.count; i++) {
        int text = workload->hetjob_of[i] ? -1 : names_find(trace->texts, trace->jobs.items[i].id);
        if (text > 0)
            workload->hetjob_of[i] = by_text[text];
    }
    if (workload->hetjob_count)
        text_note(arena, &workload->assumptions,
                  "The components of a job (starts_with) start together, but no room is held for "
                  "one that fits while another does not.");
}

static void survey_jobs(struct arena *arena, struct workload *workload)
{
    const struct trace *trace = workload->trace;
    bool *teams_used = NEW_ARRAY(arena, bool, names_count(trace->teams));
    fsim_span submits = {FSIM_NEVER, TIME_UNKNOWN};
    size_t overruns = 0;
    double overrun_hours = 0;
    for (size_t i = 0; i < trace->jobs.count; i++) {
        const struct job *job = &trace->jobs.items[i];
        fsim_gpus gpus = workload_gpus(workload, job);
        teams_used[job->team] = true;
        workload->left_waiting += job->never_started;
        submits =
            (fsim_span){time_min(submits.from, job->submit), time_max(submits.to, job->submit)};
        mix_add(&workload->mix, gpus, amount_of(trace_figure(trace, i, FIGURE_CPUS)), job->nodes);
        if (job->duration > job->time_limit) {
            overruns++;
            overrun_hours += gpus_as_number(gpus) * time_in_hours(job->duration - job->time_limit);
        }
    }
    workload->submits = trace->jobs.count ? submits : (fsim_span){0, 0};
    note_overruns(arena, workload, overruns, overrun_hours);
    find_hetjobs(arena, workload);
    bind_teams(arena, workload, teams_used);
}

/* An SWF log is replayed with one queue, as the literature does, unless nodes list its partitions.
 */
static bool is_one_queue(const struct trace *trace, const struct cluster *cluster)
{
    for (size_t i = 0; trace->swf_clock && i < cluster->nodes.count; i++)
        for (int j = 0; j < cluster->nodes.items[i].partition_count; j++)
            if (names_find(trace->partitions, cluster->nodes.items[i].partitions[j]) > 0)
                return false;
    return trace->swf_clock;
}

static void note_links(struct arena *arena, const struct links *links, text_list *notes)
{
    if (links->attempts)
        text_note(
            arena, notes,
            "Attempts that followed a requeue, a node's failure or a resize are jobs of their "
            "own: %zu. Each is held until the one before it has ended.",
            links->attempts);
    if (links->dependents || links->throttled)
        text_note(arena, notes,
                  "Jobs that depend on others (%zu) and tasks of throttled arrays (%zu) are held "
                  "until each replay lets them go. That time is not wait, but it is part of the "
                  "time from submit to end.",
                  links->dependents, links->throttled);
}

struct workload *workload_create(struct arena *arena, const struct trace *trace,
                                 const struct cluster *cluster, enum figure signal,
                                 bool cut_overruns)
{
    struct workload *workload = NEW(arena, struct workload);
    *workload =
        (struct workload){NULL, cluster, signal, cut_overruns, is_one_queue(trace, cluster)};
    workload->trace = work_of_trace(arena, trace, &workload->assumptions);
    workload->partition_lists = partition_lists_find(arena, &workload->trace);
    workload->links = links_find(arena, workload->trace, LINK_ALL);
    if (workload->links)
        note_links(arena, workload->links, &workload->assumptions);
    for (size_t i = 0; i < cluster->nodes.count; i++)
        if (cluster->nodes.items[i].gpus > workload->largest_node)
            workload->largest_node = cluster->nodes.items[i].gpus;
    workload->mix = mix_create(arena, workload->largest_node);
    workload->confinements =
        confinements_find(arena, workload->trace, cluster, &workload->warnings);
    bind_wishes(arena, workload);
    survey_jobs(arena, workload);
    return workload;
}

static int compare_arrivals(const void *left, const void *right)
{
    const struct arrival *a = left;
    const struct arrival *b = right;
    if (a->time != b->time)
        return a->time < b->time ? -1 : 1;
    return (a->job > b->job) - (a->job < b->job);
}

static bool comes_in_order(const struct trace *trace)
{
    for (size_t i = 1; i < trace->jobs.count; i++)
        if (job_arrival(&trace->jobs.items[i]) < job_arrival(&trace->jobs.items[i - 1]))
            return false;
    return true;
}

/* Sorts by the true arrivals first, so that jobs which are moved to one instant keep their order.
 */
static void warm_up(struct arena *arena, const struct trace *trace, struct arrival *sorted,
                    fsim_time until)
{
    size_t early = 0;
    while (early < trace->jobs.count && sorted[early].time < until)
        early++;
    struct arrival *moved = NEW_ARRAY(arena, struct arrival, early);
    const struct arrival *before = arena_copy(arena, sorted, early, sizeof *sorted);
    for (size_t i = 0; i < early; i++) {
        fsim_time start = work_warm_start(trace, before[i].job, until);
        moved[i] = (struct arrival){time_max(before[i].time, start), i};
    }
    qsort(moved, early, sizeof *moved, compare_arrivals);
    for (size_t i = 0; i < early; i++)
        sorted[i] = (struct arrival){moved[i].time, before[moved[i].job].job};
}

struct arrivals workload_arrivals(struct arena *arena, const struct workload *workload,
                                  struct arrival_terms terms)
{
    const struct trace *trace = workload->trace;
    bool shaken = terms.replica > 0;
    struct arrivals arrivals = {NULL, shaken, random_branch(terms.seed, (uint64_t)terms.replica)};
    if (!shaken && terms.warm_until <= workload->submits.from && !workload->links &&
        comes_in_order(trace))
        return arrivals;
    gsl_rng *random = random_create(arena, arrivals.seed, 0);
    struct arrival *sorted = NEW_ARRAY(arena, struct arrival, trace->jobs.count);
    for (size_t i = 0; i < trace->jobs.count; i++) {
        double shift = shaken ? (2 * gsl_rng_uniform(random) - 1) * (double)terms.shake : 0;
        sorted[i] = (struct arrival){links_due(workload->links, trace, i) + llround(shift), i};
    }
    qsort(sorted, trace->jobs.count, sizeof *sorted, compare_arrivals);
    if (terms.warm_until > workload->submits.from)
        warm_up(arena, trace, sorted, terms.warm_until);
    arrivals.sorted = sorted;
    return arrivals;
}

fsim_gpus workload_gpus(const struct workload *workload, const struct job *job)
{
    fsim_gpus fraction = workload->wishes[job->gpu_model].fraction;
    if (fraction)
        return (fsim_gpus)ceil(job->gpus) * fraction;
    fsim_gpus gpus = gpus_from_number(job->gpus);
    return gpus ? gpus : job->gpus > 0;
}

/* Under priority/basic each job has one less than the job before it, and its nice less again. */
static void describe_nice(const struct trace *trace, fsim_job *job)
{
    double nice = trace_figure(trace, job->index, FIGURE_NICE);
    job->nice = isnan(nice) ? 0 : llround(fmax(fmin(nice, INT32_MAX), -INT32_MAX));
    int64_t place =
        time_max(time_min((int64_t)job->index + job->nice, (int64_t)trace->jobs.count - 1), 0);
    job->setback =
        trace->jobs.items[place].submit - job->submit + (job->nice > 0) - (job->nice < 0);
}

void workload_describe(const struct workload *workload, size_t index, fsim_job *job)
{
    const struct trace *trace = workload->trace;
    const struct job *recorded = &trace->jobs.items[index];
    __builtin_prefetch(recorded + (index + LOOK_AHEAD < trace->jobs.count ? LOOK_AHEAD : 0));
    *job = (fsim_job){
        .index = index,
        .submit = recorded->submit,
        .arrival = job_arrival(recorded),
        .time_limit = workload->cut_overruns ? recorded->time_limit
                                             : time_max(recorded->time_limit, recorded->duration),
        .asked_limit = recorded->time_limit,
        .gpus = workload_gpus(workload, recorded),
        .cpus = trace_figure(trace, index, FIGURE_CPUS),
        .mem_gb = trace_figure(trace, index, FIGURE_MEM_GB),
        .nodes = recorded->nodes,
        .user = recorded->user,
        .team = workload->team_of[recorded->team],
        .partition = workload->one_queue ? 0 : recorded->partition,
        .gpu_model = recorded->gpu_model,
        .priority = recorded->priority,
        .job_class = (fsim_class)recorded->job_class,
        .preemptible = recorded->preemptible,
        .names_slice = workload->wishes[recorded->gpu_model].profile && recorded->gpus > 0,
        .held_model = -1,
    };
    if (index < trace->figures[FIGURE_NICE].count)
        describe_nice(trace, job);
}

bool workload_never_used(const struct workload *workload, size_t index)
{
    double util = trace_figure(workload->trace, index, FIGURE_GPU_UTIL);
    double signal = workload_signal(workload, index);
    if (isnan(util) && isnan(signal))
        return trace_figure(workload->trace, index, FIGURE_GPU_UTIL_PEAK) == 0;
    return !(util > 0) && !(signal > 0);
}

fsim_usage workload_usage(const struct workload *workload, size_t index)
{
    const struct trace *trace = workload->trace;
    struct recorded_run recording = workload_recording(workload, index);
    return (fsim_usage){
        .gpu_util = trace_figure(trace, index, FIGURE_GPU_UTIL) / 100,
        .signal = workload_signal(workload, index),
        .io_wait = trace_figure(trace, index, FIGURE_IO_WAIT) / 100,
        .gpu_mem_gb = trace_figure(trace, index, FIGURE_GPU_MEM_GB),
        .gpus_used = trace_figure(trace, index, FIGURE_GPUS_USED),
        .active = recording_active_share(&recording),
        .recorded_speed = workload->wishes[trace->jobs.items[index].gpu_model].speed,
        .idle_known = recording.idle.spans || workload_never_used(workload, index),
    };
}
