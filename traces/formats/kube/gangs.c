#include "traces/formats/kube/gangs.h"

#include "cluster/models.h"

#include <stdlib.h>
#include <string.h>

/* A phase is seen at the next scrape, and a query may repeat it for some minutes more. */
#define PHASE_LAG (15 * FSIM_MINUTE)

struct grouping {
    struct arena *arena;
    struct pods *pods;
    struct trace *trace;
    VECTOR(struct member) members;
    gang_list gangs;
};

/* A container that ends and is restarted leaves a completion time too. */
static void find_end(const struct pods *pods, struct member *member)
{
    const struct pod *pod = member->pod;
    bool completed = pod->completed != TIME_UNKNOWN &&
                     (*pod->outcome || pod->last_running <= pod->completed + PHASE_LAG);
    fsim_time end = completed ? pod->completed : time_min(pod->first_ended, pod->last_seen);
    member->run.to = time_max(end, member->run.from);
    member->unfinished = !completed && !*pod->outcome && pod->last_seen == pods->seen.to;
}

static fsim_time job_created_before(struct pods *pods, const struct member *member)
{
    struct pod_parent *job = pods_parent(pods, member->pod->space, member->family);
    fsim_time born = member->pod->created == TIME_UNKNOWN ? member->run.from : member->pod->created;
    fsim_time latest = TIME_UNKNOWN;
    job->has_pods = true;
    for (size_t i = 0; i < job->created.count; i++)
        if (job->created.items[i] <= born)
            latest = time_max(latest, job->created.items[i]);
    return latest;
}

double pod_gpu_hours(const struct trace *trace, const struct pod *pod, fsim_span run)
{
    double each =
        *pod->profile ? gpus_as_number(catalogue_fraction(&trace->catalogue, pod->profile)) : 1;
    return fmax(pod->requests[RESOURCE_GPUS], 0) * each * time_in_hours(run.to - run.from);
}

static const char *cause_to_drop(const struct member *member)
{
    const struct pod *pod = member->pod;
    const double *requests = pod->requests;
    if (member->run.from == TIME_UNKNOWN)
        return *pod->node ? "no time of scheduling" : "never started";
    if (isnan(
            fmax(requests[RESOURCE_GPUS], fmax(requests[RESOURCE_CPUS], requests[RESOURCE_BYTES]))))
        return "requests nothing";
    if (isnan(requests[RESOURCE_GPUS]) &&
        (!strcmp(pod->owner_kind, "DaemonSet") || !strcmp(pod->owner_kind, "Node")))
        return "a node's own pod, with no GPU";
    if (pod->shares_gpu)
        return "a time-sliced GPU, of unknown share";
    return pod->mixes_sizes ? "GPUs of several sizes in one pod" : NULL;
}

static void add_member(struct grouping *grouping, const struct pod *pod)
{
    struct member member = {.pod = pod,
                            .job_created = TIME_UNKNOWN,
                            .of_job = !strcmp(pod->owner_kind, "Job") && *pod->owner};
    member.family = member.of_job ? pod->owner : pod->name;
    member.run.from = pod->scheduled == TIME_UNKNOWN ? pod->acknowledged : pod->scheduled;
    find_end(grouping->pods, &member);
    if (member.of_job)
        member.job_created = job_created_before(grouping->pods, &member);
    const char *cause = cause_to_drop(&member);
    if (!cause) {
        PUSH(grouping->arena, grouping->members, member);
        return;
    }
    struct trace *trace = grouping->trace;
    bool sized = member.run.from != TIME_UNKNOWN && !pod->shares_gpu && !pod->mixes_sizes;
    trace_tally(trace, ROW_DROPPED, cause, sized ? pod_gpu_hours(trace, pod, member.run) : 0);
    if (pod->requests[RESOURCE_GPUS] > 0 && *pod->node)
        text_note(trace->arena, &trace->warnings, "pods that held GPUs were left out: %s", cause);
}

static int compare_times(fsim_time a, fsim_time b)
{
    return (a > b) - (a < b);
}

static int by_family_and_run(const void *left, const void *right)
{
    const struct member *a = left, *b = right;
    int order = strcmp(a->pod->space, b->pod->space);
    order = order ? order : strcmp(a->family, b->family);
    order = order ? order : compare_times(a->run.from, b->run.from);
    order = order ? order : compare_times(a->run.to, b->run.to);
    return order ? order : strcmp(a->pod->name, b->pod->name);
}

static bool same_name(const struct member *a, const struct member *b)
{
    return a->pod->space == b->pod->space && a->family == b->family;
}

static bool same_job(const struct member *a, const struct member *b)
{
    return same_name(a, b) && a->of_job && b->of_job && a->job_created == b->job_created;
}

static bool is_on_a_share(const struct pod *pod)
{
    return pod->requests[RESOURCE_GPUS] > 0 && pod->requests[RESOURCE_GPUS] < 1;
}

/* Pods run together if all of them run for half of the time in which any does. A Job that works
 * through a list, a few pods at a time, is thus no gang of them all. */
static struct gang gather(const struct member *first, const struct member *end)
{
    struct gang gang = {first, 1, first->run};
    fsim_time first_end = first->run.to;
    for (const struct member *next = first + 1; next < end && same_job(first, next); next++) {
        fsim_time last_end = time_max(gang.run.to, next->run.to);
        first_end = time_min(first_end, next->run.to);
        if (2 * (first_end - next->run.from) < last_end - gang.run.from ||
            next->pod->profile != first->pod->profile || is_on_a_share(first->pod) ||
            is_on_a_share(next->pod))
            break;
        gang.run.to = last_end;
        gang.count++;
    }
    return gang;
}

/* `job_first_end` is when the first earlier pod of its Job ended. Pods made after that are a retry
 * or a later wave, which did not wait from the Job's creation. */
static void find_submit(struct gang *gang, fsim_time job_first_end)
{
    gang->submit = gang->run.from;
    for (size_t i = 0; i < gang->count; i++)
        if (gang->members[i].pod->created != TIME_UNKNOWN)
            gang->submit = time_min(gang->submit, gang->members[i].pod->created);
    fsim_time job_created = gang->members->job_created;
    gang->hides_wait = job_created == TIME_UNKNOWN;
    if (!gang->hides_wait && gang->submit < job_first_end)
        gang->submit = time_min(gang->submit, job_created);
}

static void form_gangs(struct grouping *grouping)
{
    const struct member *end = grouping->members.items + grouping->members.count;
    fsim_time job_first_end = FSIM_NEVER;
    size_t ordinal = 0;
    for (const struct member *first = grouping->members.items; first < end;) {
        bool follows = first > grouping->members.items && same_name(first - 1, first);
        ordinal = follows ? ordinal + 1 : 1;
        if (!follows || !same_job(first - 1, first))
            job_first_end = FSIM_NEVER;
        struct gang gang = gather(first, end);
        find_submit(&gang, job_first_end);
        gang.id = arena_format(grouping->trace->arena, follows ? "%s/%s#%zu" : "%s/%s",
                               first->pod->space, first->family, ordinal);
        PUSH(grouping->arena, grouping->gangs, gang);
        for (size_t i = 0; i < gang.count; i++)
            job_first_end = time_min(job_first_end, first++->run.to);
    }
}

static int by_submit(const void *left, const void *right)
{
    const struct gang *a = left, *b = right;
    int order = compare_times(a->submit, b->submit);
    return order ? order : (a->members > b->members) - (a->members < b->members);
}

gang_list gangs_form(struct pods *pods, struct trace *trace)
{
    struct grouping grouping = {pods->arena, pods, trace};
    for (size_t i = 0; i < pods->all.count; i++)
        add_member(&grouping, &pods->all.items[i]);
    for (size_t i = 0; i < pods->parents.count; i++)
        if (pods->parents.items[i].created.count && !pods->parents.items[i].has_pods)
            trace_tally(trace, ROW_DROPPED, "a Job with no pod in the series", 0);
    if (!grouping.members.count)
        return grouping.gangs;
    qsort(grouping.members.items, grouping.members.count, sizeof(struct member), by_family_and_run);
    form_gangs(&grouping);
    qsort(grouping.gangs.items, grouping.gangs.count, sizeof(struct gang), by_submit);
    return grouping.gangs;
}
