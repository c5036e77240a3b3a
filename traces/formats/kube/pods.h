/* What is known of a site's pods and of their owners, whether series or objects told it. */
#ifndef TRACES_FORMATS_KUBE_PODS_H
#define TRACES_FORMATS_KUBE_PODS_H

#include "base/json.h"
#include "traces/formats/kube/requests.h"
#include "traces/formats/kube/resources.h"
#include "traces/reader.h"

#include <string.h>

/* What the user may take from a label. */
enum role { ROLE_TEAM, ROLE_USER, ROLE_COUNT };

/* The labels that controllers give their pods. */
enum pod_label {
    LABEL_JOBSET,
    LABEL_KUBEFLOW_JOB,
    LABEL_LEADER_WORKER_SET,
    LABEL_LEADER_WORKER_GROUP,
    LABEL_POD_GROUP,
    LABEL_CLUSTER_QUEUE,
    LABEL_NOTEBOOK,
    LABEL_COMPONENT,
    POD_LABEL_COUNT
};

extern const char *const POD_LABELS[POD_LABEL_COUNT];

#define WORKLOAD_ANNOTATION "kueue.x-k8s.io/workload"

/* In all of these a text is "" if it is unknown, and equal ones are the same pointer. Times may be
 * TIME_UNKNOWN. */
struct reference {
    const char *kind, *name, *uid;
};

/* Where a pod may run: see constraints.h. */
struct placement {
    const char *selector, *host;
    const char *tolerated; /* NULL if it is unknown */
};

struct pod {
    const char *space, *name, *uid, *node, *priority_class, *cluster_queue;
    const char *roles[ROLE_COUNT];
    struct reference owner;
    const char *gang;             /* the name of its JobSet or the like, by its labels */
    const char *group, *workload; /* Kueue's names for it, by its labels and annotations */
    fsim_class job_class;         /* batch if nothing tells */
    int priority;
    fsim_time time_limit; /* or FSIM_NEVER */
    struct placement placement;

    double requests[RESOURCE_COUNT]; /* NAN if no container states it */
    const char *profile;             /* of its MIG slices */
    int partitions;                  /* as in a gpu_resource */
    bool asks_for_gpus, shares_gpu, mixes_sizes;

    fsim_time created;
    fsim_span run;      /* if it never started, it waited until the end of this */
    fsim_time sure_end; /* a scrape earlier, where the end is only its last sample */
    const char *outcome;
    bool unfinished;
    bool gone;    /* it was deleted before it could finish */
    bool evicted; /* it says so itself */

    const struct sighting *object; /* NULL if only series tell of it */
    int stands_for;                /* so many pods that are not there, as a plan tells; else 0 */
    bool is_replaced;              /* by such a stand-in */
    struct owner *job, *family;    /* see families.h */
};

/* Kueue's account of the admissions that a Workload has lost. */
struct lost_admissions {
    int count;
    fsim_time held; /* in all */
    fsim_time first_end, last_end;
    const char *outcome; /* of the last, where the Workload was then given up */
};

/* What a Job or a Workload says of its pods. */
struct plan {
    VECTOR(struct pod) sets; /* each has the times of the whole, and `stands_for` its count */
    fsim_time admitted;
    fsim_time ready; /* when all its pods were */
    struct lost_admissions lost;
    const char *local_queue;
    bool is_held; /* in no queue, though it waits */
    bool is_void; /* another Workload stands for its pods */
};

/* A Job, a JobSet, a Workload, a namespace and so on. It may be known only from a reference. */
struct owner {
    const char *space;
    struct reference self, parent;
    const char *roles[ROLE_COUNT];
    fsim_time created;
    struct plan *plan;      /* or NULL */
    struct owner *workload; /* that is for it, or NULL */
    struct owner *subject;  /* what a Workload is for, or NULL */
    struct owner *namesake; /* the next of its namespace and name */
    size_t pods;            /* that are there, of those that its plan tells of */
    bool has_gpus;
};

struct pods {
    struct arena *arena;
    struct reading *reading;
    const char *role_labels[ROLE_COUNT]; /* NULL if not asked for */
    VECTOR(struct pod) all;
    VECTOR(struct owner *) owners;
    struct node_labels *node_labels;
    fsim_time opens; /* what ended before this is missing; or TIME_UNKNOWN */

    struct names *texts, *pod_keys, *owner_keys;
    const char *none;                    /* "" */
    VECTOR(struct owner *) first_owners; /* numbered as their keys */
    text_buffer key;
};

struct pods *pods_create(struct reading *reading);

const char *pods_intern(struct pods *pods, const char *text);

/* Leaves `kept` as it is if `text` is "". */
void pods_keep_stated(struct pods *pods, const char **kept, const char *text);

/* Three texts as one, which holds until the next call; and its number among `keys`. */
const char *pods_key(struct pods *pods, const char *a, const char *b, const char *c);
size_t pods_number(struct pods *pods, struct names *keys, const char *a, const char *b,
                   const char *c);

struct pod pod_blank(struct pods *pods, const char *space, const char *name);

/* Adds it if it is new. The pointer holds until the next call. NULL past the limit on jobs. */
struct pod *pods_named(struct pods *pods, const char *space, const char *name, const char *uid,
                       fsim_error *error);

/* `keys` are POD_LABELS, as `labels` spell them. */
void pod_read_labels(struct pods *pods, struct pod *pod, const cJSON *labels,
                     const char *const keys[POD_LABEL_COUNT]);

/* The job's state for Succeeded or Failed; else "". */
const char *outcome_of_phase(const char *phase);

void pod_note_gpu(struct pods *pods, struct pod *pod, const struct gpu_resource *gpu);

static inline bool pod_has_started(const struct pod *pod)
{
    return pod->run.from != TIME_UNKNOWN;
}

static inline int pod_count(const struct pod *pod)
{
    return pod->stands_for ? pod->stands_for : 1;
}

double pod_gpu_hours(const struct trace *trace, const struct pod *pod, fsim_span run);

/* The first of those that have the name, whatever their kinds; or NULL. */
struct owner *owners_named(struct pods *pods, const char *space, const char *name);

/* By its uid; where that is not known, the last of its name that was there at `time`. Or NULL. */
struct owner *owner_find(struct pods *pods, const char *space, struct reference reference,
                         fsim_time time);

struct owner *owner_add(struct pods *pods, const char *space, struct reference self);

static inline bool owner_is(const struct owner *owner, const char *kind)
{
    return !strcmp(owner->self.kind, kind);
}

#endif
