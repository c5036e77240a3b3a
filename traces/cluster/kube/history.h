/* What is kept of a site's Workloads and Pods, to learn how its Kueue is set and how fast it is. */
#ifndef TRACES_CLUSTER_KUBE_HISTORY_H
#define TRACES_CLUSTER_KUBE_HISTORY_H

#include "base/names.h"
#include "traces/formats/kube/objects.h"

/* What is known of one name or uid. */
struct subject {
    fsim_time created; /* of the Workload with that uid */
    bool has_preempted;
    fsim_time first_pod_created; /* FSIM_NEVER if it has no pods */
    fsim_time last_pod_ended;    /* FSIM_NEVER while one has not */
};

/* The first six are subjects, or -1. A time that it does not show is TIME_UNKNOWN. */
struct past_workload {
    int uid, name, owner;
    int queue, request; /* if it was admitted; equal requests are of one queue */
    int preemptor;      /* if it has had just one */
    fsim_time created, reserved, admitted, finished;
    fsim_time evicted;  /* known only until it is admitted again */
    fsim_time requeued; /* when it first gave its quota back as a victim */
};

struct history {
    struct arena *arena;
    struct names *keys;
    VECTOR(struct subject) subjects; /* numbered as the keys */
    VECTOR(struct past_workload) workloads;
    text_buffer key;
    bool has_admissions;
    bool waits_for_pods; /* some Workload has the condition PodsReady */
    bool shares_fairly;  /* some was preempted for that */
};

struct history *history_create(struct arena *arena);

/* Whether it reads objects of that kind. They may come in any order. */
bool history_reads(const char *kind);
bool history_add(struct history *history, const struct kube_object *object, fsim_error *error);

#endif
