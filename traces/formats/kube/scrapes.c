#include "traces/formats/kube/scrapes.h"

#include "base/error.h"

/* A phase is seen at the next scrape, and a query may repeat it for some minutes more. */
#define PHASE_LAG (15 * FSIM_MINUTE)

/* A pod that is deleted while it runs shows as failed until its grace period is over. */
#define GRACE_PERIOD (2 * FSIM_MINUTE)

/* Which of the facts any series has told. */
struct told {
    bool request, start, owner, end;
};

/* A container that ends and is restarted leaves a completion time too. */
static void find_run(const struct scrapes *scrapes, struct scraped_pod *scraped)
{
    struct pod *pod = &scraped->pod;
    fsim_time step = scrapes->step == FSIM_NEVER ? 0 : scrapes->step;
    bool completed = scraped->completed != TIME_UNKNOWN &&
                     (*pod->outcome || scraped->last_running <= scraped->completed + PHASE_LAG);
    bool has_ended = completed || *pod->outcome, is_there = scraped->last_seen == scrapes->seen.to;
    fsim_time end =
        completed ? scraped->completed : time_min(scraped->first_ended, scraped->last_seen);
    pod->run.from = scraped->scheduled == TIME_UNKNOWN ? scraped->acknowledged : scraped->scheduled;
    pod->run.to = time_max(end, pod->run.from);
    pod->unfinished = !has_ended && is_there;
    pod->sure_end = completed || pod->unfinished ? pod->run.to : pod->run.to - step;
    pod->gone = !is_there && (!has_ended || (!strcmp(pod->outcome, "FAILED") &&
                                             scraped->last_seen <= end + GRACE_PERIOD + step));
}

static bool add_pods(struct scrapes *scrapes, struct told *told, struct request_doubts *doubts,
                     fsim_error *error)
{
    for (size_t i = 0; i < scrapes->all.count; i++) {
        struct scraped_pod *scraped = &scrapes->all.items[i];
        struct pod *pod = &scraped->pod;
        find_run(scrapes, scraped);
        for (enum resource resource = 0; resource < RESOURCE_COUNT; resource++) {
            bool matters = resource == RESOURCE_GPUS && pod_has_started(pod);
            pod->requests[resource] = request_of_pod(
                scraped->containers, resource, matters ? doubts : &(struct request_doubts){0});
            told->request |= !isnan(pod->requests[resource]);
        }
        told->start |= pod_has_started(pod);
        told->owner |= *pod->owner.kind != '\0';
        told->end |= scraped->completed != TIME_UNKNOWN || *pod->outcome ||
                     scraped->last_running != TIME_UNKNOWN;
        struct pod *kept = pods_named(scrapes->pods, pod->space, pod->name, pod->uid, error);
        if (!kept)
            return false;
        if (!kept->object)
            *kept = *pod;
    }
    return true;
}

static void add_parent(struct pods *pods, const struct scraped_parent *parent, fsim_time created)
{
    struct reference self = {*parent->job ? "Job" : "Namespace",
                             *parent->job ? parent->job : parent->space, ""};
    const struct owner *known = owner_find(pods, parent->space, self, created);
    if (known && known->created == created)
        return;
    struct owner *owner = owner_add(pods, parent->space, self);
    owner->created = created;
    owner->parent = parent->owner;
    memcpy(owner->roles, parent->roles, sizeof owner->roles);
}

/* A LeaderWorkerSet's workers are a StatefulSet that is named after the leader's pod. That shows
 * even where their labels are not exported. */
static void find_leaders(struct pods *pods)
{
    struct names *sets = names_create(pods->arena), *members = names_create(pods->arena);
    VECTOR(struct pod *) in_sets = {0};
    for (size_t i = 0; i < pods->all.count; i++) {
        struct pod *pod = &pods->all.items[i];
        if (strcmp(pod->owner.kind, "StatefulSet") != 0 || *pod->gang)
            continue;
        names_add(sets, pods_key(pods, pod->space, pod->owner.name, ""));
        names_add(members, pods_key(pods, pod->space, pod->name, ""));
        PUSH(pods->arena, in_sets, pod);
    }
    for (size_t i = 0; i < in_sets.count; i++) {
        struct pod *pod = in_sets.items[i];
        bool leads = names_find(sets, pods_key(pods, pod->space, pod->name, "")) >= 0;
        if (leads || names_find(members, pods_key(pods, pod->space, pod->owner.name, "")) >= 0) {
            pod->gang = leads ? pod->name : pod->owner.name;
            pod->job_class = FSIM_SERVING;
        }
    }
}

static void warn_of_doubts(const struct scrapes *scrapes, struct request_doubts doubts,
                           struct trace *trace)
{
    if (doubts.of_kind)
        text_note(trace->arena, &trace->warnings,
                  "the series lack kube_pod_init_container_info for init containers with GPUs, so "
                  "those are not taken for sidecars, whose GPUs would add to their pod's");
    if (doubts.of_order)
        text_note(trace->arena, &trace->assumptions,
                  "An init container with GPUs ends before its pod's sidecars start. The series do "
                  "not give their order.");
    if (scrapes->clashing_label)
        text_note(trace->arena, &trace->warnings,
                  "several labels with different values come to the name %.100s, so it is not read "
                  "where they meet; keep one in --metric-labels-allowlist",
                  scrapes->clashing_label);
}

bool scrapes_finish(struct scrapes *scrapes, bool are_alone, fsim_error *error)
{
    struct pods *pods = scrapes->pods;
    struct trace *trace = pods->reading->trace;
    struct told told = {0};
    struct request_doubts doubts = {0};
    if (!are_alone && !scrapes->all.count) /* they are the objects' telemetry */
        return true;
    if (!add_pods(scrapes, &told, &doubts, error))
        return false;
    warn_of_doubts(scrapes, doubts, trace);
    if (!told.request || !told.start) {
        error_input(error, "these series hold no jobs: they lack %s",
                    told.request ? "kube_pod_status_scheduled_time"
                                 : "kube_pod_container_resource_requests");
        return error_remedy(error, "'fleetsim-prometheus --kube' fetches all that is needed; GPU "
                                   "telemetry for another trace goes after --usage");
    }
    if (!told.owner)
        text_note(trace->arena, &trace->warnings,
                  "the series lack kube_pod_owner, so each pod is a job, and none is serving");
    if (!told.end)
        text_note(trace->arena, &trace->warnings,
                  "the series lack kube_pod_completion_time, so each pod runs until its last "
                  "sample, though a finished pod stays until it is deleted");
    for (size_t i = 0; i < scrapes->parents.count; i++) {
        const struct scraped_parent *parent = &scrapes->parents.items[i];
        if (!parent->created.count)
            add_parent(pods, parent, TIME_UNKNOWN);
        for (size_t use = 0; use < parent->created.count; use++)
            add_parent(pods, parent, parent->created.items[use]);
    }
    find_leaders(pods);
    pods->opens = scrapes->seen.from;
    return true;
}
