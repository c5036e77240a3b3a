/* Pods, as kube-state-metrics' series tell of them. */
#ifndef TRACES_FORMATS_KUBE_PODS_H
#define TRACES_FORMATS_KUBE_PODS_H

#include "base/names.h"
#include "traces/formats/kube/requests.h"
#include "traces/telemetry/prometheus.h"

/* What the user may take from a label. */
enum role { ROLE_TEAM, ROLE_USER, ROLE_COUNT };

/* Texts are never NULL, and equal ones are the same pointer. Times may be TIME_UNKNOWN. */
struct pod {
    const char *space, *name, *node, *owner_kind, *owner, *priority_class;
    const char *roles[ROLE_COUNT];
    const char *profile;             /* of its MIG slices, or "" */
    double requests[RESOURCE_COUNT]; /* NAN if no container states it, and until pods_add_up */
    const struct container *containers;
    int partitions; /* as in a gpu_resource */
    bool asks_for_gpus, shares_gpu, mixes_sizes;
    fsim_time created, scheduled, acknowledged, completed;
    fsim_time last_seen, last_running, first_ended; /* the times of samples */
    const char *outcome;
};

/* A Kubernetes Job, or a namespace. */
struct pod_parent {
    const char *roles[ROLE_COUNT]; /* each may be NULL */
    VECTOR(fsim_time) created;     /* a Job's name may be used again */
    bool has_pods;
};

struct pods {
    struct arena *arena;
    const char *role_labels[ROLE_COUNT]; /* as series spell them; NULL if not asked for */
    VECTOR(struct pod) all;
    VECTOR(struct pod_parent) parents;
    fsim_span seen; /* from the first sample to the last */

    struct names *texts, *pod_keys, *parent_keys, *container_keys;
    VECTOR(struct container *) containers; /* numbered as their keys */
    const char *clashing_label; /* one of `role_labels` that stands for several labels, or NULL */
    text_buffer key;
};

/* `labels` are Kubernetes' own names, such as example.com/team; each may be NULL. */
struct pods *pods_create(struct arena *arena, const char *const labels[ROLE_COUNT]);

bool pods_use_metric(const char *name);
bool pods_add_series(struct pods *pods, const struct series *series, fsim_error *error);

/* Gives each pod its requests, once all series are read. Returns the doubts about their GPUs. */
struct request_doubts pods_add_up(struct pods *pods);

/* `job` is "" for the namespace itself. The pointer holds until the next call. */
struct pod_parent *pods_parent(struct pods *pods, const char *space, const char *job);

#endif
