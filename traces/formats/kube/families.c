#include "traces/formats/kube/families.h"

#include "base/guard.h"

/* A CronJob is none of them, since each of its Jobs is a job. */
static const char JOB_KINDS[] = " Job JobSet TrainJob PyTorchJob MPIJob TFJob XGBoostJob PaddleJob "
                                "JAXJob RayCluster RayJob AppWrapper ";
static const char SERVING_KINDS[] = " ReplicaSet LeaderWorkerSet RayService ";

#define BY_LABEL "gang" /* the kind of an owner that only labels tell of */

enum { LONGEST_LINE = 8 }; /* of owners; objects could form a ring */

static const struct owner *submitted(const struct owner *family)
{
    return family->subject ? family->subject : family;
}

bool family_is_gang(const struct owner *family)
{
    return family && !owner_is(submitted(family), "Job");
}

bool family_is_elastic(const struct owner *family)
{
    return text_starts_with(submitted(family)->self.kind, "Ray");
}

const char *pod_job_name(const struct pod *pod)
{
    return pod->family ? submitted(pod->family)->self.name : pod->name;
}

const struct pod *pod_as_submitted(const struct pod *pod)
{
    const struct plan *plan = pod_workload_plan(pod);
    for (size_t i = 0; plan && !pod->stands_for && i < plan->sets.count; i++)
        if (plan->sets.items[i].asks_for_gpus == pod->asks_for_gpus)
            return &plan->sets.items[i];
    return pod;
}

const struct plan *pod_workload_plan(const struct pod *pod)
{
    return pod->family && owner_is(pod->family, "Workload") ? pod->family->plan : NULL;
}

static struct owner *find_or_add(struct pods *pods, const char *space, struct reference reference,
                                 fsim_time time)
{
    struct owner *owner = owner_find(pods, space, reference, time);
    return owner ? owner : owner_add(pods, space, reference);
}

static void link_workloads(struct pods *pods)
{
    for (size_t i = 0, count = pods->owners.count; i < count; i++) {
        struct owner *workload = pods->owners.items[i];
        if (!owner_is(workload, "Workload") || !workload->plan || !*workload->parent.name)
            continue;
        workload->plan->is_void |= !strcmp(workload->parent.kind, "Workload");
        if (workload->plan->is_void)
            continue;
        struct owner *subject =
            find_or_add(pods, workload->space, workload->parent, workload->created);
        workload->subject = subject;
        if (!subject->workload || subject->workload->created < workload->created)
            subject->workload = workload;
    }
}

/* A label gives only a name, which a TrainJob shares with its JobSet. */
static struct owner *gang_named(struct pods *pods, const char *space, const char *name,
                                fsim_time time)
{
    struct owner *best = NULL;
    for (struct owner *each = owners_named(pods, space, name); each; each = each->namesake) {
        fsim_time since = each->workload ? each->workload->created : each->created;
        if (text_is_among(each->self.kind, JOB_KINDS) && !owner_is(each, "Job") && since <= time &&
            (!best || (each->workload && (!best->workload || best->workload->created < since))))
            best = each;
    }
    return best;
}

/* KubeRay names it after its RayJob, with a random suffix. */
static struct owner *ray_job_of(struct pods *pods, const struct owner *cluster, fsim_time time)
{
    char *name = arena_text(pods->arena, cluster->self.name), *dash = strrchr(name, '-');
    if (!dash)
        return NULL;
    *dash = '\0';
    if (text_ends_with(name, "-raycluster"))
        *strrchr(name, '-') = '\0';
    struct owner *job = gang_named(pods, cluster->space, name, time);
    return job && owner_is(job, "RayJob") ? job : NULL;
}

static fsim_time time_of(const struct pod *pod)
{
    return pod->created != TIME_UNKNOWN ? pod->created
           : pod_has_started(pod)       ? pod->run.from
                                        : pod->run.to;
}

/* Up its line of owners, as far as they are jobs. NULL if its own is none. */
static struct owner *climb(struct pods *pods, struct pod *pod)
{
    struct owner *top = NULL;
    struct reference next = pod->owner;
    for (int i = 0; i < LONGEST_LINE && *next.name && text_is_among(next.kind, JOB_KINDS); i++) {
        top = find_or_add(pods, pod->space, next, time_of(pod));
        pod->job = i ? pod->job : top;
        if (top->workload)
            return top;
        next = top->parent;
    }
    if (text_is_among(next.kind, SERVING_KINDS) && pod->job_class == FSIM_BATCH)
        pod->job_class = FSIM_SERVING;
    return top;
}

/* The line is cut short where an object was not exported, and labels carry it on. */
static struct owner *top_of(struct pods *pods, struct pod *pod, fsim_time born)
{
    struct owner *top = climb(pods, pod);
    if (top && top->workload)
        return top;
    struct owner *above = NULL;
    if (top && owner_is(top, "RayCluster"))
        above = ray_job_of(pods, top, born);
    else if (*pod->gang)
        above = gang_named(pods, pod->space, pod->gang, born);
    if (above && (above->workload || !family_is_gang(top) || owner_is(above, "RayJob")))
        return above;
    if (*pod->gang && !family_is_gang(top))
        return find_or_add(pods, pod->space, (struct reference){BY_LABEL, pod->gang, ""}, born);
    return top;
}

static struct owner *workload_of(struct pods *pods, const struct pod *pod, const struct owner *top)
{
    if (!top || !top->workload)
        top = owner_find(pods, pod->space, (struct reference){"Pod", pod->name, pod->uid},
                         FSIM_NEVER);
    if (top && top->workload)
        return top->workload;
    struct reference named = {"Workload", *pod->group ? pod->group : pod->workload, ""};
    struct owner *workload = owner_find(pods, pod->space, named, FSIM_NEVER);
    return workload && workload->plan && !workload->plan->is_void ? workload : NULL;
}

static void find_family(struct pods *pods, struct pod *pod)
{
    fsim_time born = time_of(pod);
    struct owner *top = top_of(pods, pod, born), *workload = workload_of(pods, pod, top);
    if (!top && *pod->group)
        top = find_or_add(pods, pod->space, (struct reference){BY_LABEL, pod->group, ""}, born);
    pod->family = workload ? workload : top;
    if (pod->family)
        pod->family->has_gpus |= pod->asks_for_gpus;
}

/* The Job or Workload whose plan tells of this pod, in its present admission; or NULL. */
static struct owner *planner_of(const struct pod *pod)
{
    struct owner *owner = pod_workload_plan(pod) ? pod->family : pod->job;
    if (!owner || !owner->plan || (pod->gone && pod->run.to <= owner->plan->admitted))
        return NULL;
    return owner;
}

/* A launcher's pod outlasts its workers', so only those with GPUs tell whether all are there. */
static bool lacks_pods(const struct owner *owner)
{
    double with_gpus = 0, all = 0;
    for (size_t i = 0; i < owner->plan->sets.count; i++) {
        const struct pod *set = &owner->plan->sets.items[i];
        with_gpus += set->asks_for_gpus ? set->stands_for : 0;
        all += set->stands_for;
    }
    if (!all || (owner->pods && owner->plan->sets.items->unfinished))
        return false;
    return (double)owner->pods < (with_gpus > 0 ? with_gpus : all);
}

static void count_pods(struct pods *pods)
{
    for (size_t i = 0; i < pods->owners.count; i++) {
        struct owner *owner = pods->owners.items[i];
        for (size_t set = 0; owner->plan && set < owner->plan->sets.count; set++)
            owner->has_gpus |= owner->plan->sets.items[set].asks_for_gpus;
    }
    for (size_t i = 0; i < pods->all.count; i++) {
        const struct pod *pod = &pods->all.items[i];
        struct owner *planner = planner_of(pod);
        if (planner)
            planner->pods += pod->asks_for_gpus || !planner->has_gpus;
        else if (pod->job && !pod->job->plan)
            pod->job->pods++;
    }
    for (size_t i = 0; i < pods->all.count; i++) {
        const struct owner *planner = planner_of(&pods->all.items[i]);
        pods->all.items[i].is_replaced = planner && lacks_pods(planner);
    }
}

static void add_stand_ins(struct pods *pods, struct owner *owner)
{
    bool is_workload = owner_is(owner, "Workload");
    for (size_t i = 0; i < owner->plan->sets.count; i++) {
        struct pod pod = owner->plan->sets.items[i];
        pod.created = owner->created;
        if (is_workload) {
            pod.family = owner;
            pod.job = owner->subject;
            if (text_is_among(owner->parent.kind, SERVING_KINDS))
                pod.job_class = FSIM_SERVING;
        } else {
            pod.owner = owner->self;
            find_family(pods, &pod);
        }
        if (is_workload || !pod_workload_plan(&pod))
            PUSH(pods->arena, pods->all, pod);
    }
}

/* Only an admission names the ClusterQueue, but the same LocalQueue leads to the same one. */
static void find_cluster_queues(struct pods *pods)
{
    struct names *locals = names_create(pods->arena);
    text_list queues = {0};
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < pods->owners.count; i++) {
            const struct owner *owner = pods->owners.items[i];
            if (!owner->plan || !owner->plan->sets.count || !*owner->plan->local_queue)
                continue;
            size_t number = pods_number(pods, locals, owner->space, owner->plan->local_queue, "");
            if (number == queues.count)
                PUSH(pods->arena, queues, pods->none);
            ENSURE(queues.items);
            for (size_t set = 0; set < owner->plan->sets.count; set++) {
                const char **own = &owner->plan->sets.items[set].cluster_queue;
                *own = **own ? *own : queues.items[number];
                queues.items[number] = *own;
            }
        }
    }
}

void families_find(struct pods *pods)
{
    link_workloads(pods);
    find_cluster_queues(pods);
    for (size_t i = 0; i < pods->all.count; i++) /* so that a label finds any owner that is named */
        climb(pods, &pods->all.items[i]);
    for (size_t i = 0; i < pods->all.count; i++)
        find_family(pods, &pods->all.items[i]);
    count_pods(pods);
    for (size_t i = 0; i < pods->owners.count; i++) {
        struct owner *owner = pods->owners.items[i];
        if (owner->plan && !owner->plan->is_void && lacks_pods(owner))
            add_stand_ins(pods, owner);
    }
}
