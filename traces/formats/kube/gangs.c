#include "traces/formats/kube/gangs.h"

#include "traces/formats/kube/evictions.h"
#include "traces/formats/kube/families.h"

#include <stdlib.h>

/* A controller makes a job's pods in batches, with no longer pause than this. */
#define BATCH_PAUSE (10 * FSIM_SECOND)

/* Times are in whole seconds, so pods that were made at once may seem this far apart. */
#define ROUNDING (2 * FSIM_SECOND)

/* Pods that need each other end within this. */
#define TEARDOWN FSIM_MINUTE

struct grouping {
    struct arena *arena;
    struct trace *trace;
    VECTOR(struct member) members;
    gang_list gangs;
};

/* A gang, while members may still join it. */
struct gathering {
    struct gang gang;
    fsim_time first_start, first_end, first_sure_end, last_sure_end;
    size_t replaced;
};

static bool has_started(const struct member *member)
{
    return member->run.from != TIME_UNKNOWN;
}

static fsim_time born(const struct pod *pod)
{
    return pod->created != TIME_UNKNOWN ? pod->created : pod->run.from;
}

static const char *cause_to_drop(const struct pod *pod)
{
    const double *requests = pod->requests;
    const struct plan *plan = pod_workload_plan(pod);
    const struct plan *own = plan ? plan : pod->job ? pod->job->plan : NULL;
    if (!pod_has_started(pod) && (*pod->node || pod->created == TIME_UNKNOWN))
        return *pod->node ? "no time of scheduling" : "never started";
    if (!pod_has_started(pod) && own && own->is_held && !own->lost.count)
        return "never started: in no queue";
    if (isnan(
            fmax(requests[RESOURCE_GPUS], fmax(requests[RESOURCE_CPUS], requests[RESOURCE_BYTES]))))
        return "requests nothing";
    if (!pod->asks_for_gpus &&
        (!strcmp(pod->owner.kind, "DaemonSet") || !strcmp(pod->owner.kind, "Node")))
        return "a node's own pod, with no GPU";
    if (!pod->asks_for_gpus && pod->object && !plan)
        return "no GPU, and no Workload";
    if (pod->shares_gpu)
        return "a time-sliced GPU, of unknown share";
    return pod->mixes_sizes ? "GPUs of several sizes in one pod" : NULL;
}

static void add_member(struct grouping *grouping, const struct pod *pod)
{
    struct trace *trace = grouping->trace;
    const char *cause = cause_to_drop(pod);
    bool is_sized = !pod->shares_gpu && !pod->mixes_sizes;
    double hours = is_sized ? pod_gpu_hours(trace, pod, pod->run) : 0;
    if (!pod->asks_for_gpus && pod->family && pod->family->has_gpus)
        trace_tally(trace, ROW_MERGED, "launcher or other pod with no GPU", 0);
    else if (pod->is_replaced)
        trace_tally(trace, ROW_MERGED, "pod of a gang whose other pods are gone", hours);
    else if (!cause)
        PUSH(grouping->arena, grouping->members, (struct member){pod, pod->run});
    else {
        trace_tally(trace, ROW_DROPPED, cause, hours);
        if (pod->asks_for_gpus && (*pod->node || pod_has_started(pod)))
            text_note(trace->arena, &trace->warnings, "pods that held GPUs were left out: %s",
                      cause);
    }
}

static int compare_times(fsim_time a, fsim_time b)
{
    return (a > b) - (a < b);
}

static int compare_names(const struct pod *a, const struct pod *b)
{
    int order = strcmp(a->space, b->space);
    return order ? order : strcmp(pod_job_name(a), pod_job_name(b));
}

static int compare_families(const struct owner *a, const struct owner *b)
{
    if (!a || !b)
        return !b - !a;
    int order = compare_times(a->created, b->created);
    order = order ? order : strcmp(a->self.kind, b->self.kind);
    order = order ? order : strcmp(a->self.name, b->self.name);
    return order ? order : strcmp(a->self.uid, b->self.uid);
}

static int compare_pods(const struct pod *a, const struct pod *b)
{
    int order = strcmp(a->name, b->name);
    order = order ? order : strcmp(a->uid, b->uid);
    return order ? order : (a > b) - (a < b);
}

static int by_family_and_birth(const void *left, const void *right)
{
    const struct pod *a = ((const struct member *)left)->pod;
    const struct pod *b = ((const struct member *)right)->pod;
    int order = compare_names(a, b);
    order = order ? order : compare_families(a->family, b->family);
    order = order ? order : compare_times(born(a), born(b));
    return order ? order : compare_pods(a, b);
}

/* Those that never started come last. */
static int by_run(const void *left, const void *right)
{
    const struct member *a = left, *b = right;
    int order = has_started(b) - has_started(a);
    order = order ? order : compare_times(a->run.from, b->run.from);
    order = order ? order : a->generation - b->generation;
    order = order ? order : compare_times(a->run.to, b->run.to);
    return order ? order : compare_pods(a->pod, b->pod);
}

/* A pod that was made when another may have ended is its successor, and no part of its batch. */
static size_t generation_size(const struct member *members, size_t count)
{
    fsim_time first_end = members->pod->sure_end;
    size_t size = 1;
    for (; size < count; size++) {
        const struct pod *pod = members[size].pod;
        if (born(pod) > born(members[size - 1].pod) + BATCH_PAUSE ||
            born(pod) > time_max(first_end - 1, born(members->pod) + ROUNDING))
            break;
        first_end = time_min(first_end, pod->sure_end);
    }
    return size;
}

/* A gang does no work until all its pods are placed, so until then it waits, though some hold GPUs.
 * False if it was evicted like that, and so is only a part of the next generation's wait. */
static bool settle_waiting(struct trace *trace, struct member *members, size_t count, bool is_last)
{
    const struct owner *family = members->pod->family;
    bool is_whole = true, all_gone = true, any_ended = false;
    for (size_t i = 0; i < count; i++) {
        is_whole &= has_started(&members[i]);
        all_gone &= members[i].pod->gone;
        any_ended |= *members[i].pod->outcome != '\0';
    }
    bool is_over = !is_whole && all_gone && !is_last;
    bool waits = !is_whole && !any_ended && family_is_gang(family) && !family_is_elastic(family);
    for (size_t i = 0; i < count; i++) {
        double hours = pod_gpu_hours(trace, members[i].pod, members[i].run);
        if (is_over) {
            trace_tally(trace, ROW_MERGED, "pod that was evicted before its job ran", hours);
        } else if (waits && has_started(&members[i])) {
            trace_tally(trace, ROW_REPAIRED, "pod that waited for the rest of its gang", hours);
            members[i].run.from = TIME_UNKNOWN;
        }
    }
    return !is_over;
}

/* Returns how many members are left. */
static size_t find_generations(struct trace *trace, struct member *members, size_t count)
{
    size_t kept = 0;
    int generation = 0;
    for (size_t at = 0, size; at < count; at += size, generation++) {
        size = generation_size(members + at, count - at);
        if (!settle_waiting(trace, members + at, size, at + size == count))
            continue;
        for (size_t i = at; i < at + size; i++) {
            members[kept] = members[i];
            members[kept++].generation = generation;
        }
    }
    return kept;
}

static bool is_on_a_share(const struct pod *pod)
{
    return pod->requests[RESOURCE_GPUS] > 0 && pod->requests[RESOURCE_GPUS] < 1;
}

/* However far apart they started. That running pods end together says nothing. */
static bool needs_the_others(const struct gathering *so_far, const struct member *next)
{
    const struct gang *gang = &so_far->gang;
    if (next->generation != gang->members->generation || next->run.from >= so_far->first_end)
        return false;
    fsim_time spread = time_max(so_far->last_sure_end, next->pod->sure_end) -
                       time_min(so_far->first_end, next->run.to);
    return family_is_gang(next->pod->family) ||
           (spread <= TEARDOWN && (!next->pod->unfinished || pod_workload_plan(next->pod)));
}

/* Whether all run for half of the time in which any does. A Job that works through a list, a few
 * pods at a time, is thus no gang of them all. */
static bool runs_alongside(const struct gathering *so_far, const struct member *next)
{
    const struct gang *gang = &so_far->gang;
    fsim_time first_end =
        next->generation == gang->members->generation ? so_far->first_end : so_far->first_sure_end;
    return 2 * (time_min(first_end, next->run.to) - next->run.from) >=
           time_max(gang->run.to, next->run.to) - so_far->first_start;
}

static bool fills_a_vacancy(const struct gathering *so_far, const struct member *next)
{
    size_t vacancies = 0;
    for (size_t i = 0; next->run.from < so_far->last_sure_end && i < so_far->gang.count; i++) {
        const struct pod *pod = so_far->gang.members[i].pod;
        vacancies += pod->sure_end <= born(next->pod) && strcmp(pod->outcome, "COMPLETED") != 0;
    }
    return vacancies > so_far->replaced;
}

static bool takes_in(struct gathering *so_far, struct member *next)
{
    struct gang *gang = &so_far->gang;
    const struct member *first = gang->members;
    if (next->pod->profile != first->pod->profile || is_on_a_share(first->pod) ||
        is_on_a_share(next->pod) || has_started(next) != has_started(first))
        return false;
    if (!has_started(first))
        return next->generation == first->generation;
    if (needs_the_others(so_far, next)) {
        gang->run.from = next->run.from;
        return true;
    }
    if (runs_alongside(so_far, next))
        return true;
    next->takes_place_of = fills_a_vacancy(so_far, next);
    so_far->replaced += next->takes_place_of;
    return next->takes_place_of;
}

static void find_state(struct gang *gang)
{
    bool evicted = false;
    gang->state = "";
    for (size_t i = 0; i < gang->count; i++) {
        const struct member *member = &gang->members[i];
        gang->unfinished |= member->pod->unfinished;
        evicted = !member->takes_place_of && (evicted || member->pod->evicted);
        if ((member->takes_place_of || strcmp(gang->state, "FAILED") != 0) && *member->pod->outcome)
            gang->state = member->pod->outcome;
    }
    if (!gang_has_started(gang))
        gang->state = gang->unfinished ? "PENDING" : "CANCELLED";
    else if (gang->unfinished || evicted)
        gang->state = gang->unfinished ? "RUNNING" : "PREEMPTED";
}

static struct gang gather(struct member *first, const struct member *end)
{
    struct gathering so_far = {{first, 1, first->run, .created = born(first->pod)},
                               first->run.from,
                               first->run.to,
                               first->pod->sure_end,
                               first->pod->sure_end};
    struct gang *gang = &so_far.gang;
    for (struct member *next = first + 1; next < end && takes_in(&so_far, next); next++) {
        gang->count++;
        gang->run.to = time_max(gang->run.to, next->run.to);
        gang->created = time_min(gang->created, born(next->pod));
        so_far.first_end = time_min(so_far.first_end, next->run.to);
        so_far.first_sure_end = time_min(so_far.first_sure_end, next->pod->sure_end);
        so_far.last_sure_end = time_max(so_far.last_sure_end, next->pod->sure_end);
    }
    find_state(gang);
    return *gang;
}

/* `first_end` is when the first earlier pod of its family ended. Pods made after that are a retry
 * or a later wave, which did not wait from the family's creation. Nor did those that it grew by. */
static void find_submit(struct gang *gang, fsim_time first_end, int first_generation)
{
    const struct pod *pod = gang->members->pod;
    const struct owner *owner =
        pod->family && pod->family->created != TIME_UNKNOWN ? pod->family : pod->job;
    gang->submit = gang_has_started(gang) ? time_min(gang->created, gang->run.from) : gang->created;
    if (owner && owner->created != TIME_UNKNOWN && gang->submit < first_end &&
        (!family_is_gang(pod->family) || gang->members->generation == first_generation))
        gang->submit = time_min(gang->submit, owner->created);
}

static void form_family(struct grouping *grouping, struct member *members, size_t count)
{
    count = find_generations(grouping->trace, members, count);
    int first_generation = members->generation;
    qsort(members, count, sizeof *members, by_run);
    size_t before = grouping->gangs.count;
    fsim_time first_end = FSIM_NEVER;
    for (size_t at = 0; at < count;) {
        struct gang gang = gather(members + at, members + count);
        find_submit(&gang, first_end, first_generation);
        PUSH(grouping->arena, grouping->gangs, gang);
        for (size_t i = 0; i < gang.count; i++)
            first_end = time_min(first_end, members[at++].run.to);
    }
    evictions_find(grouping->arena, &grouping->gangs, before, grouping->trace);
}

/* A replay knows a job by the id of its last attempt. */
static void give_ids(struct arena *arena, gang_list *gangs)
{
    size_t ordinal = 0, attempt = 0;
    for (size_t i = 0; i < gangs->count; i++) {
        struct gang *gang = &gangs->items[i];
        const struct pod *pod = gang->members->pod;
        if (!attempt)
            ordinal = i && !compare_names(gang[-1].members->pod, pod) ? ordinal + 1 : 1;
        gang->previous_id = attempt ? gang[-1].id : "";
        gang->id = arena_format(arena, ordinal > 1 ? "%s/%s#%zu" : "%s/%s", pod->space,
                                pod_job_name(pod), ordinal);
        attempt = gang->is_continued ? attempt + 1 : 0;
        if (attempt)
            gang->id = arena_format(arena, "%s#evicted-%zu", gang->id, attempt);
    }
}

static int by_submit(const void *left, const void *right)
{
    const struct gang *a = left, *b = right;
    int order = compare_times(a->submit, b->submit);
    order = order ? order : (a->members > b->members) - (a->members < b->members);
    order = order ? order : b->is_continued - a->is_continued;
    return order ? order : strverscmp(a->id, b->id);
}

gang_list gangs_form(struct pods *pods)
{
    struct grouping grouping = {pods->arena, pods->reading->trace};
    for (size_t i = 0; i < pods->all.count; i++)
        add_member(&grouping, &pods->all.items[i]);
    struct member *members = grouping.members.items;
    size_t count = grouping.members.count;
    if (!count)
        return grouping.gangs;
    qsort(members, count, sizeof *members, by_family_and_birth);
    for (size_t at = 0, size; at < count; at += size) {
        const struct owner *family = members[at].pod->family;
        for (size = 1; family && at + size < count && members[at + size].pod->family == family;)
            size++;
        form_family(&grouping, members + at, size);
    }
    give_ids(grouping.trace->arena, &grouping.gangs);
    if (grouping.gangs.count)
        qsort(grouping.gangs.items, grouping.gangs.count, sizeof(struct gang), by_submit);
    return grouping.gangs;
}
