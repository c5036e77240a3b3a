#include "traces/formats/kube/jobs.h"

#include "base/error.h"
#include "base/limits.h"
#include "traces/formats/kube/constraints.h"
#include "traces/formats/kube/families.h"
#include "traces/formats/kube/from_series.h"
#include "traces/formats/kube/gangs.h"

#define BYTES_PER_GB 0x1p30

/* Pods of at least this many GPUs are taken to have had a node each, where none tells. */
enum { GPUS_OF_A_LARGE_POD = 4 };

struct job_maker {
    struct pods *pods;
    struct trace *trace;
    struct arena *scratch; /* ends with the job */
    struct names *teams;   /* the cluster's, numbered as there */
    bool has_taints;
    struct { /* jobs to warn of, from series and from objects */
        size_t hiding_waits, without_team;
    } series, objects;
    size_t without_pods;
};

/* The pod's label, else that of its Job, its family or its namespace. "" if none has it. */
static const char *role_of(struct pods *pods, const struct pod *pod, enum role role)
{
    const struct owner *owners[] = {pod->job, pod->family ? pod->family->subject : NULL,
                                    pod->family};
    const char *name = pod->roles[role];
    for (size_t i = 0; !*name && i < COUNT_OF(owners); i++)
        name = owners[i] ? owners[i]->roles[role] : name;
    if (*name || !pods->role_labels[role])
        return name;
    for (const struct owner *each = owners_named(pods, pod->space, pod->space); !*name && each;
         each = each->namesake)
        name = owner_is(each, "Namespace") ? each->roles[role] : name;
    return name;
}

/* An import puts a namespace under one ClusterQueue, though it may use several. */
static const char *team_in_queue(const struct job_maker *maker, const struct pod *pod)
{
    const char *name = pod_as_submitted(pod)->cluster_queue;
    int queue = names_find(maker->teams, arena_format(maker->scratch, "%s-queue", name));
    queue = queue < 0 ? names_find(maker->teams, name) : queue;
    int own = names_find(maker->teams, pod->space);
    if (queue < 0 || (own >= 0 && maker->pods->reading->cluster->teams.items[own].parent == queue))
        return pod->space;
    return names_text(maker->teams, queue);
}

static double requested_by(const struct gang *gang, enum resource resource)
{
    double total = (double)NAN;
    for (size_t i = 0; i < gang->count; i++) {
        const struct pod *pod = gang->members[i].pod;
        if (!isnan(pod->requests[resource]) && !gang->members[i].takes_place_of)
            total = fmax(total, 0) + pod->requests[resource] * pod_count(pod);
    }
    return total;
}

static int nodes_untold(const struct job_maker *maker, const struct gang *gang)
{
    const struct cluster *cluster = maker->pods->reading->cluster;
    double count = 0;
    for (size_t i = 0; i < gang->count; i++) {
        const struct pod *pod = gang->members[i].pod;
        if (!(pod->requests[RESOURCE_GPUS] >= GPUS_OF_A_LARGE_POD))
            return 0;
        count += gang->members[i].takes_place_of ? 0 : pod_count(pod);
    }
    return count > 1 && count <= (double)(cluster ? cluster->nodes.count : MAX_NODES) ? (int)count
                                                                                      : 0;
}

static void set_places(const struct job_maker *maker, const struct gang *gang, size_t index)
{
    struct arena *scratch = maker->scratch;
    struct trace *trace = maker->trace;
    struct names *seen = names_create(scratch);
    text_list nodes = {0}, pods = {0};
    bool are_placed = gang_has_started(gang);
    for (size_t i = 0; i < gang->count; i++) {
        const struct pod *pod = gang->members[i].pod;
        are_placed &= !pod->stands_for;
        if (!pod->stands_for)
            PUSH(scratch, pods, arena_format(scratch, "%s/%s", pod->space, pod->name));
        if (*pod->node && !gang->members[i].takes_place_of &&
            (size_t)names_add(seen, pod->node) == nodes.count)
            PUSH(scratch, nodes, pod->node);
    }
    trace->jobs.items[index].nodes = !are_placed       ? nodes_untold(maker, gang)
                                     : gang->count > 1 ? (int)nodes.count
                                                       : 0;
    if (gang->is_inferred)
        return;
    const char *raw_id = text_join(scratch, &pods, " ");
    trace_set_text(trace, index, TEXT_RAW_ID, strcmp(raw_id, gang->id) ? raw_id : "");
    if (are_placed)
        trace_set_text(trace, index, TEXT_NODE_LIST, text_join(scratch, &nodes, ","));
}

static void set_identity(struct job_maker *maker, const struct gang *gang, size_t index)
{
    struct trace *trace = maker->trace;
    struct job *job = &trace->jobs.items[index];
    const struct pod *pod = gang->members->pod;
    const char *team = role_of(maker->pods, pod, ROLE_TEAM);
    job->team = names_add(trace->teams, *team ? team : team_in_queue(maker, pod));
    job->user = names_add(trace->users, role_of(maker->pods, pod, ROLE_USER));
    job->job_class = (uint8_t)pod->job_class;
    job->class_stated = pod->job_class != FSIM_BATCH;
    trace_set_text(trace, index, TEXT_NAME, pod_job_name(pod));
    trace_set_text(trace, index, TEXT_PREVIOUS_ATTEMPT, gang->previous_id);
    if (gang->is_continued)
        return;
    bool has_origin = (pod->family && pod->family->created != TIME_UNKNOWN) ||
                      (pod->job && pod->job->created != TIME_UNKNOWN);
    if (pod->object) {
        maker->objects.hiding_waits += pod->job && !has_origin;
        maker->objects.without_team += !*team && maker->pods->role_labels[ROLE_TEAM];
    } else {
        maker->series.hiding_waits += !has_origin;
        maker->series.without_team += !*team && maker->pods->role_labels[ROLE_TEAM];
    }
    maker->without_pods += pod->stands_for && gang_has_started(gang);
}

static void set_terms(const struct job_maker *maker, const struct gang *gang, size_t index)
{
    struct trace *trace = maker->trace;
    struct job *job = &trace->jobs.items[index];
    const struct pod *pod = gang->members->pod, *asked = pod_as_submitted(pod);
    const struct plan *of_job = pod->job ? pod->job->plan : NULL;
    job->priority = asked->priority;
    job->time_limit = time_min(asked->time_limit, pod->time_limit);
    if (of_job && of_job->sets.count)
        job->time_limit = time_min(job->time_limit, of_job->sets.items->time_limit);
    trace_set_text(trace, index, TEXT_QOS, asked->priority_class);
    trace_set_text(
        trace, index, TEXT_CONSTRAINT,
        placement_constraint(maker->scratch, maker->pods, &asked->placement, maker->has_taints));
    const char *host = asked->placement.host;
    if (job->nodes <= 1 && !host[strcspn(host, "[], ")])
        trace_set_text(trace, index, TEXT_REQUIRED_NODES, host);
}

static void account_for_members(struct trace *trace, const struct gang *gang)
{
    double early = 0, added = 0;
    for (size_t i = 0; !gang->is_inferred && i < gang->count; i++) {
        const struct member *member = &gang->members[i];
        const struct pod *pod = member->pod;
        double hours = pod_gpu_hours(trace, pod, member->run);
        double before =
            fmax(pod_gpu_hours(trace, pod, (fsim_span){member->run.from, gang->run.from}), 0);
        if (i)
            trace_tally(trace, ROW_MERGED, "pod of a gang", hours);
        early += before;
        added +=
            (member->takes_place_of ? 0 : pod_gpu_hours(trace, pod, gang->run)) + before - hours;
    }
    if (early > 0)
        trace_tally(trace, ROW_REPAIRED, "gang that starts with its last pod", early);
    if (added > 1e-9)
        trace_tally(trace, ROW_REPAIRED, "gang held from its first start to its last end", added);
}

static bool add_job(struct job_maker *maker, const struct gang *gang, fsim_error *error)
{
    struct trace *trace = maker->trace;
    size_t index = trace->jobs.count;
    struct job *job = trace_add_job(trace, error);
    if (!job)
        return false;
    job->id = gang->id;
    job->submit = gang->submit;
    job->start = gang->run.from;
    if (gang_has_started(gang))
        job->duration = gang->run.to - gang->run.from;
    else
        trace_set_never_started(trace, index, gang->run.to);
    job->state = names_add(trace->states, gang->state);
    job->unfinished = gang->unfinished;
    job->is_continued = gang->is_continued;
    job->is_inferred = gang->is_inferred;
    job->gpus = fmax(requested_by(gang, RESOURCE_GPUS), 0);
    job->gpus = job->gpus > 1 ? ceil(job->gpus) : job->gpus;
    if (job->gpus > GPU_LIMIT)
        return error_input(error, "%.200s passes the limit of %d GPUs", gang->id, GPU_LIMIT);
    job->gpu_model = names_add(trace->gpu_models, gang->members->pod->profile);
    trace_set_figure(trace, index, FIGURE_CPUS,
                     round(requested_by(gang, RESOURCE_CPUS) * 1e3) / 1e3);
    trace_set_figure(trace, index, FIGURE_MEM_GB,
                     requested_by(gang, RESOURCE_BYTES) / BYTES_PER_GB);
    set_identity(maker, gang, index);
    set_places(maker, gang, index);
    set_terms(maker, gang, index);
    account_for_members(trace, gang);
    if (gang->is_continued)
        trace_tally(trace, ROW_MERGED, "evicted attempt", trace_job_gpu_hours(trace, job));
    fsim_time opens = maker->pods->opens;
    if (opens != TIME_UNKNOWN && gang->submit < opens - FSIM_HOUR)
        trace->opens = opens;
    return true;
}

static void warn(const struct job_maker *maker, size_t jobs)
{
    struct trace *trace = maker->trace;
    const char *label = maker->pods->role_labels[ROLE_TEAM];
    if (maker->series.hiding_waits)
        text_note(
            trace->arena, &trace->warnings,
            "%zu of %zu jobs have no kube_job_created, and are submitted at kube_pod_created; "
            "Kueue creates pods only after admission, so their times hide the wait",
            maker->series.hiding_waits, jobs);
    if (maker->objects.hiding_waits)
        text_note(trace->arena, &trace->warnings,
                  "%zu of %zu jobs are known only by their pods, which Kueue creates after "
                  "admission, so their times hide the wait; export the workloads and jobs too",
                  maker->objects.hiding_waits, jobs);
    if (maker->series.without_team)
        text_note(trace->arena, &trace->warnings,
                  "%zu of %zu jobs have no %s, so their team is their namespace; "
                  "kube-state-metrics exports only the labels in its --metric-labels-allowlist",
                  maker->series.without_team, jobs,
                  series_spelling(maker->pods->arena, "label_", label));
    if (maker->objects.without_team)
        text_note(trace->arena, &trace->warnings,
                  "%zu of %zu jobs have no label %.300s, so their team is their namespace",
                  maker->objects.without_team, jobs, label);
    if (maker->without_pods)
        text_note(trace->arena, &trace->warnings,
                  "the pods of %zu of %zu jobs were deleted or not exported, so those run by the "
                  "times of their Workload or Job, which may count a wait for nodes as running",
                  maker->without_pods, jobs);
}

bool kube_add_jobs(struct pods *pods, fsim_error *error)
{
    const struct cluster *cluster = pods->reading->cluster;
    struct job_maker maker = {pods, pods->reading->trace, .teams = names_create(pods->arena),
                              .has_taints = site_has_taints(pods)};
    for (size_t i = 0; cluster && i < cluster->teams.count; i++)
        names_add(maker.teams, cluster->teams.items[i].name);
    gang_list gangs = gangs_form(pods);
    size_t jobs = 0;
    for (size_t i = 0; i < gangs.count; i++) {
        maker.scratch = arena_child(pods->arena);
        if (!add_job(&maker, &gangs.items[i], error))
            return false;
        arena_destroy(maker.scratch);
        jobs += !gangs.items[i].is_continued;
    }
    warn(&maker, jobs);
    return true;
}
