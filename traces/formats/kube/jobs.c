#include "traces/formats/kube/jobs.h"

#include "base/error.h"
#include "traces/formats/kube/gangs.h"

#include <string.h>

#define BYTES_PER_GB 0x1p30

struct job_maker {
    struct pods *pods;
    struct trace *trace;
    size_t hiding_waits, without_team; /* jobs to warn of */
};

/* The pod's label, else its Job's, else its namespace's. NULL if none has it. */
static const char *role_of(struct pods *pods, const struct member *member, enum role role)
{
    const char *name = *member->pod->roles[role] ? member->pod->roles[role] : NULL;
    if (!name && member->of_job)
        name = pods_parent(pods, member->pod->space, member->family)->roles[role];
    return name ? name : pods_parent(pods, member->pod->space, "")->roles[role];
}

static double requested_by(const struct gang *gang, enum resource resource)
{
    double total = (double)NAN;
    for (size_t i = 0; i < gang->count; i++)
        if (!isnan(gang->members[i].pod->requests[resource]))
            total = fmax(total, 0) + gang->members[i].pod->requests[resource];
    return total;
}

static void set_places(struct job_maker *maker, const struct gang *gang, size_t index)
{
    struct arena *scratch = arena_child(maker->pods->arena);
    struct trace *trace = maker->trace;
    struct names *seen = names_create(scratch);
    text_list nodes = {0}, pods = {0};
    for (size_t i = 0; i < gang->count; i++) {
        const struct pod *pod = gang->members[i].pod;
        PUSH(scratch, pods, arena_format(scratch, "%s/%s", pod->space, pod->name));
        if (*pod->node && (size_t)names_add(seen, pod->node) == nodes.count)
            PUSH(scratch, nodes, pod->node);
    }
    const char *raw_id = text_join(scratch, &pods, " ");
    trace_set_text(trace, index, TEXT_RAW_ID, strcmp(raw_id, gang->id) ? raw_id : "");
    trace_set_text(trace, index, TEXT_NODE_LIST, text_join(scratch, &nodes, ","));
    trace->jobs.items[index].nodes = gang->count > 1 ? (int)nodes.count : 0;
    arena_destroy(scratch);
}

static void set_identity(struct job_maker *maker, const struct member *first, size_t index)
{
    struct trace *trace = maker->trace;
    struct job *job = &trace->jobs.items[index];
    const char *team = role_of(maker->pods, first, ROLE_TEAM);
    const char *user = role_of(maker->pods, first, ROLE_USER);
    maker->without_team += !team && maker->pods->role_labels[ROLE_TEAM];
    job->team = names_add(trace->teams, team ? team : first->pod->space);
    job->user = names_add(trace->users, user ? user : "");
    job->class_stated = !strcmp(first->pod->owner_kind, "ReplicaSet");
    job->job_class = job->class_stated ? FSIM_SERVING : FSIM_BATCH;
    trace_set_text(trace, index, TEXT_NAME, first->family);
    trace_set_text(trace, index, TEXT_QOS, first->pod->priority_class);
}

static void account_for_members(struct trace *trace, const struct gang *gang, struct job *job)
{
    const char *outcome = "";
    double added = 0;
    for (size_t i = 0; i < gang->count; i++) {
        const struct member *member = &gang->members[i];
        double hours = pod_gpu_hours(trace, member->pod, member->run);
        if (i)
            trace_tally(trace, ROW_MERGED, "pod of a gang", hours);
        added += pod_gpu_hours(trace, member->pod, gang->run) - hours;
        job->unfinished |= member->unfinished;
        if (strcmp(outcome, "FAILED") != 0 && *member->pod->outcome)
            outcome = member->pod->outcome;
    }
    job->state = names_add(trace->states, job->unfinished ? "RUNNING" : outcome);
    if (added > 0)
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
    job->duration = gang->run.to - gang->run.from;
    job->gpus = fmax(requested_by(gang, RESOURCE_GPUS), 0);
    if (job->gpus > GPU_LIMIT)
        return error_input(error, "%.200s passes the limit of %d GPUs", gang->id, GPU_LIMIT);
    job->gpu_model = names_add(trace->gpu_models, gang->members->pod->profile);
    trace_set_figure(trace, index, FIGURE_CPUS,
                     round(requested_by(gang, RESOURCE_CPUS) * 1e3) / 1e3);
    trace_set_figure(trace, index, FIGURE_MEM_GB,
                     requested_by(gang, RESOURCE_BYTES) / BYTES_PER_GB);
    set_identity(maker, gang->members, index);
    set_places(maker, gang, index);
    account_for_members(trace, gang, job);
    maker->hiding_waits += gang->hides_wait;
    if (gang->submit < maker->pods->seen.from - FSIM_HOUR)
        trace->opens = maker->pods->seen.from;
    return true;
}

static void warn(const struct job_maker *maker)
{
    struct trace *trace = maker->trace;
    const struct pods *pods = maker->pods;
    size_t jobs = trace->jobs.count;
    if (maker->hiding_waits)
        text_note(
            trace->arena, &trace->warnings,
            "%zu of %zu jobs have no kube_job_created, and are submitted at kube_pod_created; "
            "Kueue creates pods only after admission, so their times hide the wait",
            maker->hiding_waits, jobs);
    if (maker->without_team)
        text_note(trace->arena, &trace->warnings,
                  "%zu of %zu jobs have no %s, so their team is their namespace; "
                  "kube-state-metrics exports only the labels in its --metric-labels-allowlist",
                  maker->without_team, jobs, pods->role_labels[ROLE_TEAM]);
}

bool kube_add_jobs(struct pods *pods, struct trace *trace, fsim_error *error)
{
    struct job_maker maker = {pods, trace};
    gang_list gangs = gangs_form(pods, trace);
    for (size_t i = 0; i < gangs.count; i++)
        if (!add_job(&maker, &gangs.items[i], error))
            return false;
    warn(&maker);
    return true;
}
