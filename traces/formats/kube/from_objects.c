#include "traces/formats/kube/from_objects.h"

#include "base/error.h"
#include "traces/formats/kube/plans.h"
#include "traces/formats/kube/pod_spec.h"

/* No file says when it was taken, so its latest event stands for that. */
struct snapshot {
    fsim_time latest;
    bool is_outdated; /* a later one holds some of the same objects */
};

/* One object, in however many files. */
struct sighting {
    fsim_time changed, deleted;
    struct snapshot *snapshot; /* the latest that holds it */
    struct owner *owner;       /* NULL for a pod */
};

struct snapshots {
    struct pods *pods;
    struct names *keys; /* numbered as the sightings */
    VECTOR(struct sighting *) sightings, in_file;
    struct input *input;
    struct snapshot *current;
    fsim_time latest;
    size_t expiring_jobs;
};

struct snapshots *snapshots_create(struct pods *pods)
{
    struct snapshots *snapshots = NEW(pods->arena, struct snapshots);
    *snapshots = (struct snapshots){pods, names_create(pods->arena), .latest = TIME_UNKNOWN};
    return snapshots;
}

static bool raise_to_latest(const cJSON *item, fsim_time *latest, fsim_error *error)
{
    static const char *const KEYS[] = {"creationTimestamp", "lastTransitionTime", "startTime",
                                       "completionTime",    "startedAt",          "finishedAt"};
    for (size_t i = 0; cJSON_IsObject(item) && i < COUNT_OF(KEYS); i++) {
        fsim_time time;
        if (!kube_time(item, KEYS[i], &time, error))
            return false;
        *latest = time_max(*latest, time);
    }
    for (const cJSON *child = item ? item->child : NULL; child; child = child->next)
        if (child->child && !raise_to_latest(child, latest, error))
            return false;
    return true;
}

static bool read_times(const struct kube_object *object, fsim_time *created, struct sighting *seen,
                       fsim_error *error)
{
    if (!kube_time(object->metadata, "creationTimestamp", created, error) ||
        !kube_time(object->metadata, "deletionTimestamp", &seen->deleted, error))
        return false;
    seen->changed = *created;
    return raise_to_latest(object->status, &seen->changed, error);
}

/* NULL if a later state of the object has been read. */
static struct sighting *sight(struct snapshots *snapshots, const struct kube_object *object,
                              const struct sighting *seen)
{
    struct pods *pods = snapshots->pods;
    const char *name = *object->uid ? object->uid : object->name;
    size_t number = pods_number(pods, snapshots->keys, object->kind, object->space, name);
    if (number == snapshots->sightings.count)
        PUSH(pods->arena, snapshots->sightings, arena_copy(pods->arena, seen, 1, sizeof *seen));
    struct sighting *kept = snapshots->sightings.items[number];
    PUSH(pods->arena, snapshots->in_file, kept);
    snapshots->current->latest = time_max(snapshots->current->latest, seen->changed);
    kept->deleted = time_max(kept->deleted, seen->deleted);
    if (seen->changed < kept->changed)
        return NULL;
    kept->changed = seen->changed;
    return kept;
}

/* The controller. A Workload may have none, and several owners: the pods of a group. */
static struct reference parent_of(struct pods *pods, const struct kube_object *object)
{
    const cJSON *all = json_get(object->metadata, "ownerReferences"), *entry;
    const cJSON *chosen = cJSON_GetArraySize(all) == 1 ? all->child : NULL;
    cJSON_ArrayForEach (entry, all)
        if (!strcmp(kube_text(entry, "controller"), "true") ||
            (!chosen && strcmp(kube_text(entry, "kind"), "Pod") != 0))
            chosen = entry;
    return (struct reference){pods_intern(pods, kube_text(chosen, "kind")),
                              pods_intern(pods, kube_text(chosen, "name")),
                              pods_intern(pods, kube_text(chosen, "uid"))};
}

static bool read_life(const struct kube_object *object, struct pod *pod, fsim_error *error)
{
    struct kube_pod_times times;
    struct kube_condition disrupted, stopped;
    if (!kube_pod_times(object, &times, error) ||
        !kube_condition(object->status, "DisruptionTarget", &disrupted, error) ||
        !kube_condition(object->status, "TerminationTarget", &stopped, error))
        return false;
    pod->run = (fsim_span){times.scheduled, times.ended};
    pod->outcome = outcome_of_phase(kube_text(object->status, "phase"));
    pod->evicted = (disrupted.is_true && !strcmp(disrupted.reason, "PreemptionByScheduler")) ||
                   (stopped.is_true && strstr(stopped.reason, "Preempted"));
    return true;
}

static bool add_pod(struct snapshots *snapshots, const struct kube_object *object,
                    fsim_time created, const struct sighting *seen, fsim_error *error)
{
    struct pods *pods = snapshots->pods;
    struct pod pod = pod_blank(pods, object->space, object->name);
    if (!pod_read_spec(pods, &pod, object->item, error) || !read_life(object, &pod, error))
        return false;
    pod.created = created;
    pod.uid = pods_intern(pods, object->uid);
    pod.node = pods_intern(pods, kube_text(object->spec, "nodeName"));
    pod.owner = parent_of(pods, object);
    pod.object = sight(snapshots, object, seen);
    struct pod *kept = pods_named(pods, object->space, object->name, object->uid, error);
    if (kept && pod.object)
        *kept = pod;
    return kept;
}

static bool add_owner(struct snapshots *snapshots, const struct kube_object *object,
                      fsim_time created, const struct sighting *seen, const struct plan *plan)
{
    struct pods *pods = snapshots->pods;
    struct sighting *kept = sight(snapshots, object, seen);
    if (!kept)
        return true;
    bool is_namespace = !strcmp(object->kind, "Namespace");
    if (!kept->owner) {
        kept->owner = owner_add(pods, is_namespace ? object->name : object->space,
                                (struct reference){object->kind, object->name, object->uid});
        snapshots->expiring_jobs += json_get(object->spec, "ttlSecondsAfterFinished") != NULL;
    }
    kept->owner->created = created;
    kept->owner->parent = parent_of(pods, object);
    kept->owner->plan = plan ? arena_copy(pods->arena, plan, 1, sizeof *plan) : NULL;
    roles_read(pods, kept->owner->roles, object->labels);
    return true;
}

/* Volcano has a Job too, and others a Workload. */
static bool is_kind(const struct kube_object *object, const char *kind, const char *group)
{
    const char *version = kube_text(object->item, "apiVersion");
    return !strcmp(object->kind, kind) && (!*version || text_starts_with(version, group));
}

static void warn_if_misspelt(struct trace *trace, const struct kube_object *object)
{
    if (json_get(object->spec, "containers") || json_get(object->spec, "podSets") ||
        json_get(object->spec, "parallelism"))
        text_note(trace->arena, &trace->warnings,
                  "objects of the kind '%.60s' in '%.60s' are not read; jobs are a Pod, a Job of "
                  "batch, or Kueue's Workload",
                  object->kind, kube_text(object->item, "apiVersion"));
}

static bool add_object(struct snapshots *snapshots, const struct kube_object *object,
                       fsim_error *error)
{
    struct pods *pods = snapshots->pods;
    bool is_pod = is_kind(object, "Pod", "v1"), is_job = is_kind(object, "Job", "batch/");
    bool is_workload = is_kind(object, "Workload", "kueue.x-k8s.io/");
    struct sighting seen = {0};
    fsim_time created;
    struct plan plan;
    if (!read_times(object, &created, &seen, error))
        return false;
    if (!is_pod && !is_job && !is_workload) {
        warn_if_misspelt(pods->reading->trace, object);
        return add_owner(snapshots, object, created, &seen, NULL);
    }
    if (created == TIME_UNKNOWN)
        return error_input(error, "it has no creationTimestamp, so no cluster has run it") ||
               error_remedy(error, "give what 'kubectl get' prints, and not a manifest");
    if (is_pod)
        return add_pod(snapshots, object, created, &seen, error);
    return (is_job ? plan_of_job : plan_of_workload)(pods, object, &plan, error) &&
           add_owner(snapshots, object, created, &seen, &plan);
}

static bool visit(void *context, const struct kube_object *object, fsim_error *error)
{
    struct snapshots *snapshots = context;
    return add_object(snapshots, object, error) || kube_blame(object, error) ||
           reading_bad_row(snapshots->pods->reading, snapshots->input, error);
}

bool snapshots_read(struct snapshots *snapshots, struct input *input, fsim_error *error)
{
    struct pods *pods = snapshots->pods;
    struct snapshot *snapshot = NEW(pods->arena, struct snapshot);
    snapshot->latest = TIME_UNKNOWN;
    snapshots->current = snapshot;
    snapshots->input = input;
    snapshots->in_file.count = 0;
    if (!kube_objects_read(pods->reading->file_scratch, input, visit, snapshots, error))
        return false;
    for (size_t i = 0; i < snapshots->in_file.count; i++) {
        struct snapshot **holder = &snapshots->in_file.items[i]->snapshot;
        if (*holder && (*holder)->latest != snapshot->latest)
            ((*holder)->latest < snapshot->latest ? *holder : snapshot)->is_outdated = true;
        if (!*holder || (*holder)->latest < snapshot->latest)
            *holder = snapshot;
    }
    snapshots->latest = time_max(snapshots->latest, snapshot->latest);
    return true;
}

static void settle_end(const struct snapshots *snapshots, const struct sighting *seen,
                       struct pod *pod)
{
    bool is_deleted = seen->deleted != TIME_UNKNOWN;
    bool has_ended = pod->run.to != TIME_UNKNOWN;
    if (!has_ended) {
        pod->unfinished = !is_deleted && !seen->snapshot->is_outdated;
        pod->run.to = pod->unfinished ? snapshots->latest
                      : is_deleted    ? time_min(seen->deleted, snapshots->latest)
                                      : seen->snapshot->latest;
    }
    pod->gone = has_ended ? (is_deleted || pod->evicted) && strcmp(pod->outcome, "COMPLETED") != 0
                          : !pod->unfinished;
    pod->sure_end = pod->run.to = time_max(pod->run.to, pod->run.from);
}

void snapshots_finish(struct snapshots *snapshots)
{
    struct pods *pods = snapshots->pods;
    struct trace *trace = pods->reading->trace;
    if (trace->closes) /* a collected folder does say when it was taken */
        snapshots->latest = time_max(snapshots->latest, trace->closes);
    for (size_t i = 0; i < pods->all.count; i++)
        if (pods->all.items[i].object)
            settle_end(snapshots, pods->all.items[i].object, &pods->all.items[i]);
    for (size_t i = 0; i < snapshots->sightings.count; i++) {
        const struct sighting *seen = snapshots->sightings.items[i];
        struct plan *plan = seen->owner ? seen->owner->plan : NULL;
        for (size_t set = 0; plan && set < plan->sets.count; set++) {
            plan->sets.items[set].object = seen;
            settle_end(snapshots, seen, &plan->sets.items[set]);
        }
    }
    if (snapshots->expiring_jobs)
        text_note(trace->arena, &trace->warnings,
                  "Jobs that set ttlSecondsAfterFinished are deleted once it is over, so finished "
                  "ones are probably missing; %zu here set it",
                  snapshots->expiring_jobs);
}
