/* Collecting a Kubernetes site: which cluster it is, its nodes and queues, and then its jobs. */
#include "cli/collect/kube.h"

#include "base/error.h"
#include "base/folder.h"
#include "base/number.h"
#include "base/yaml_reader.h"

#include <math.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define KUEUE ".kueue.x-k8s.io"

struct kube {
    struct collector *collector;
    bool has_server; /* until a query shows otherwise */
    text_list forbidden;
};

enum trait {
    BUILT_IN = 1, /* so every server has it */
    NEEDED = 2,   /* so it is a failure to be refused it */
    WHOLE_JOB = 4,
    OWNER = 8, /* of a gang's pods; only its metadata is read, for the time of its submission */
};

/* A kind is named with its group, since other schedulers have jobs and queues too. */
struct kind {
    const char *resource, *what;
    unsigned traits;
};

static const struct kind NAMESPACES = {"namespaces", "the namespaces", BUILT_IN};

static const struct kind SITE[] = {
    {"nodes", "the nodes", BUILT_IN | NEEDED},
    {"clusterqueues" KUEUE, "the ClusterQueues", NEEDED},
    {"cohorts" KUEUE, "the Cohorts"},
    {"localqueues" KUEUE, "the LocalQueues"},
    {"resourceflavors" KUEUE, "the ResourceFlavors"},
    {"topologies" KUEUE, "the Topologies"},
    {"workloadpriorityclasses" KUEUE, "the WorkloadPriorityClasses"},
    {"priorityclasses.scheduling.k8s.io", "the PriorityClasses", BUILT_IN},
};

static const struct kind CONFIGURATION = {
    "configmaps --field-selector=metadata.name=kueue-manager-config", "Kueue's configuration",
    BUILT_IN};

static const struct kind JOBS[] = {
    {"workloads" KUEUE, "the Workloads", NEEDED | WHOLE_JOB},
    {"jobs.batch", "the Jobs", BUILT_IN | NEEDED | WHOLE_JOB},
    {"pods", "the Pods", BUILT_IN | NEEDED},
    {"jobsets.jobset.x-k8s.io", "the JobSets", OWNER},
    {"mpijobs.kubeflow.org", "the MPIJobs", OWNER},
    {"pytorchjobs.kubeflow.org", "the PyTorchJobs", OWNER},
    {"trainjobs.trainer.kubeflow.org", "the TrainJobs", OWNER},
    {"rayjobs.ray.io", "the RayJobs", OWNER},
    {"rayclusters.ray.io", "the RayClusters", OWNER},
};

static const char *file_of(struct arena *arena, const struct kind *kind, const char *ending)
{
    return arena_format(arena, "%.*s%s", (int)strcspn(kind->resource, "."), kind->resource, ending);
}

/* Its items as they are, or NULL if they could not be had. A kind that is not installed has none.
 */
static cJSON *ask_for(struct kube *kube, struct arena *arena, const struct kind *kind)
{
    struct collector *collector = kube->collector;
    if (!kube->has_server)
        return NULL;
    struct listing listing = kube_list(arena, collector, kind->resource);
    if (listing.outcome == LISTED)
        collector_tell(collector, "%s: %s", kind->what,
                       number_grouped(cJSON_GetArraySize(listing.items), 0).text);
    if (listing.outcome == LISTED ||
        (listing.outcome == NO_SUCH_KIND && !(kind->traits & BUILT_IN)))
        return listing.items;
    kube->has_server = listing.outcome != NO_SERVER;
    if (listing.outcome == FORBIDDEN)
        text_note(collector->arena, &kube->forbidden, "%.*s", (int)strcspn(kind->resource, " "),
                  kind->resource);
    if (listing.outcome != FORBIDDEN || kind->traits & NEEDED)
        collector_fail(collector, kind->what, listing.failure);
    return NULL;
}

static bool store_site(const struct kube *kube, struct arena *arena, const char *file,
                       const char *what, cJSON *items, fsim_error *error)
{
    const char *text = items ? "" : NULL;
    if (items && items->child) {
        for (cJSON *object = items->child; object; object = object->next)
            kube_redact(object);
        text = arena_format(arena, "{\"apiVersion\": \"v1\", \"kind\": \"List\", \"items\": %s}\n",
                            json_print(arena, items));
    }
    return collector_store_dump(kube->collector, file, what, text, error);
}

static bool fetch_site(struct kube *kube, const struct kind *kind, fsim_error *error)
{
    struct arena *scratch = arena_child(kube->collector->arena);
    bool stored = store_site(kube, scratch, file_of(scratch, kind, ".json"), kind->what,
                             ask_for(kube, scratch, kind), error);
    arena_destroy(scratch);
    return stored;
}

/* A cluster has no name, and a context may come to mean another. The uid of kube-system lasts. */
static bool meet_cluster(struct kube *kube, fsim_error *error)
{
    struct collector *collector = kube->collector;
    struct arena *arena = collector->arena;
    const char *context = kube_context(collector), *uid = NULL;
    if (*context)
        collector_tell(collector, "context %s", context);
    cJSON *namespaces = ask_for(kube, arena, &NAMESPACES);
    for (const cJSON *item = namespaces ? namespaces->child : NULL; item; item = item->next) {
        const char *name = json_text(json_get(item, "metadata"), "name");
        if (name && !strcmp(name, "kube-system"))
            uid = json_text(json_get(item, "metadata"), "uid");
    }
    const char *known = collector->collection->cluster;
    if (known && uid && strcmp(known, uid) != 0) {
        error_input(error, "it holds another cluster than that of the context '%s'", context);
        error_remedy(error, "name its context with --context, or another folder with -o");
        return error_locate(error, collector->collection->path, 0);
    }
    if (known && !uid && kube->has_server) {
        collector_fail(collector, "the cluster",
                       "without the namespace kube-system, nothing shows that it is the folder's");
        kube->has_server = false;
    }
    collector->collection->cluster = uid ? uid : known;
    return store_site(kube, arena, COLLECTION_NAMESPACES, NAMESPACES.what, namespaces, error);
}

static void close_descriptor(void *descriptor)
{
    close(*(int *)descriptor);
}

/* Through a file that is only in memory. NULL if it is no YAML. */
static const cJSON *parse_yaml(struct arena *arena, const char *text)
{
    yaml_documents documents = {0};
    fsim_error *unshown = NEW(arena, fsim_error);
    int *file = NEW(arena, int);
    *file = memfd_create("configuration", MFD_CLOEXEC);
    arena_defer(arena, close_descriptor, file);
    if (write(*file, text, strlen(text)) < 0)
        return NULL;
    struct input *input =
        input_open(arena, arena_format(arena, "/proc/self/fd/%d", *file), unshown);
    return input && yaml_reader_read(arena, input, &documents, unshown) && documents.count
               ? documents.items[0].root
               : NULL;
}

/* Fair sharing is turned on there. Kueue's manifests and its chart give the ConfigMap this name. */
static bool fetch_configuration(struct kube *kube, fsim_error *error)
{
    struct collector *collector = kube->collector;
    struct arena *arena = collector->arena;
    const cJSON *maps = ask_for(kube, arena, &CONFIGURATION);
    const char *text =
        json_text(json_get(maps ? maps->child : NULL, "data"), "controller_manager_config.yaml");
    const cJSON *configuration = text ? parse_yaml(arena, text) : NULL;
    cJSON *items = json_text(configuration, "kind") ? json_own(arena, cJSON_CreateArray()) : NULL;
    if (items)
        json_add_copy(items, NULL, configuration);
    const char *retention = json_text(
        json_get(json_get(configuration, "objectRetentionPolicies"), "workloads"), "afterFinished");
    if (retention)
        text_note(arena, &collector->advice,
                  "Kueue deletes a Workload %.20s after it has finished, by its "
                  "objectRetentionPolicies. Raise that, or collect more often than that.",
                  retention);
    return store_site(kube, arena, "configuration.json", CONFIGURATION.what, items, error);
}

static void note_lifetimes(struct collector *collector, const cJSON *items)
{
    double least = INFINITY;
    for (const cJSON *job = items->child; job; job = job->next)
        least = fmin(least, json_number(json_get(job, "spec"), "ttlSecondsAfterFinished"));
    if (least >= 0 && least <= INT32_MAX)
        text_note(collector->arena, &collector->advice,
                  "Some Jobs are deleted %s after they have finished, by their "
                  "ttlSecondsAfterFinished. Raise that, or collect more often than that.",
                  duration_format((fsim_time)least * FSIM_SECOND).text);
}

static bool fetch_jobs(struct kube *kube, struct arena *arena, const struct kind *kind,
                       text_list *lacking, fsim_error *error)
{
    struct collector *collector = kube->collector;
    cJSON *items = ask_for(kube, arena, kind);
    if (!items && kind->traits & NEEDED)
        PUSH(collector->arena, *lacking, kind->what);
    else if (!items && kube->has_server)
        text_note(collector->arena, &collector->collection->warnings,
                  "%s could not be collected, so one with no Workload seems submitted when its "
                  "first pod was made",
                  kind->what);
    if (!items || (kind->traits & OWNER && !items->child))
        return true;
    for (cJSON *object = items->child; object; object = object->next)
        (kind->traits & OWNER ? kube_redact_to_metadata : kube_redact)(object);
    note_lifetimes(collector, items);
    size_t cut;
    const char *folder = collector_folder(collector, COLLECTION_JOBS, error);
    if (!folder ||
        !kube_store_history(arena, folder_path(arena, folder, file_of(arena, kind, ".json.gz")),
                            items, collector->now, &cut, error))
        return false;
    if (cut && kind->traits & WHOLE_JOB)
        text_note(collector->arena, &collector->collection->warnings,
                  "%zu of %s were deleted before a run of collect saw them finish, so they end "
                  "when they were last seen, which is too early. Collect more often",
                  cut, kind->what);
    return true;
}

/* Lists of different days do not fit together, so the folder is no trace until all are in. */
static bool fetch_all_jobs(struct kube *kube, fsim_error *error)
{
    struct arena *arena = kube->collector->arena;
    struct collection *collection = kube->collector->collection;
    text_list lacking = {0};
    collection->obstacle = "the last run of collect did not finish: run it again";
    bool stored = collection_save(arena, collection, error);
    for (size_t i = 0; stored && i < COUNT_OF(JOBS); i++) {
        struct arena *scratch = arena_child(arena);
        stored = fetch_jobs(kube, scratch, &JOBS[i], &lacking, error);
        arena_destroy(scratch);
    }
    collection->obstacle =
        lacking.count ? arena_format(arena, "kubectl did not list %s: mend that, and collect again",
                                     text_join(arena, &lacking, ", "))
                      : NULL;
    return stored;
}

static bool has_kueue(const struct collector *collector)
{
    return !access(collector_dump_path(collector, "clusterqueues.json"), F_OK);
}

bool collect_kube(struct collector *collector, fsim_error *error)
{
    struct arena *arena = collector->arena;
    struct kube kube = {collector, .has_server = true};
    if (!meet_cluster(&kube, error))
        return false;
    for (size_t i = 0; i < COUNT_OF(SITE); i++)
        if (!fetch_site(&kube, &SITE[i], error))
            return false;
    if ((has_kueue(collector) && !fetch_configuration(&kube, error)) ||
        !fetch_all_jobs(&kube, error))
        return false;
    if (kube.forbidden.count)
        text_note(
            arena, &collector->advice,
            "You may not list these in all namespaces: %s. A ClusterRole with the verb 'list' "
            "on them is all that collect needs.",
            text_join(arena, &kube.forbidden, ", "));
    text_note(arena, &collector->advice,
              "Kubernetes forgets a job once it is deleted. The folder keeps all that it has seen, "
              "so collect into it regularly. For the past, see 'fleetsim-prometheus --kube'.");
    return true;
}
