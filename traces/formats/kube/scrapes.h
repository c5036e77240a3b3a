/* What the series have said so far, and how that becomes pods and owners once all are read. */
#ifndef TRACES_FORMATS_KUBE_SCRAPES_H
#define TRACES_FORMATS_KUBE_SCRAPES_H

#include "traces/formats/kube/pods.h"

struct scraped_pod {
    struct pod pod; /* as yet with no requests, and no run */
    const struct container *containers;
    fsim_time scheduled, acknowledged, completed;
    fsim_time last_seen, last_running, first_ended; /* the times of samples */
};

/* A Kubernetes Job; or a namespace, where `job` is "". */
struct scraped_parent {
    const char *space, *job;
    const char *roles[ROLE_COUNT];
    struct reference owner;
    VECTOR(fsim_time) created; /* a Job's name may be used again */
};

struct scrapes {
    struct pods *pods;
    VECTOR(struct scraped_pod) all;
    VECTOR(struct scraped_parent) parents;
    VECTOR(struct container *) containers;
    struct names *pod_keys, *parent_keys, *container_keys; /* numbered as those three */
    fsim_span seen;                                        /* from the first sample to the last */
    fsim_time step;     /* between samples; FSIM_NEVER if no series has two */
    bool has_telemetry; /* the file that is being read */

    /* As the series spell them. */
    const char *role_labels[ROLE_COUNT], *pod_labels[POD_LABEL_COUNT], *workload_annotation;
    text_list selector_keys, node_keys; /* the second has Kubernetes' own spelling of the first */
    const char *clashing_label; /* one of `role_labels` that stands for several labels, or NULL */
};

/* A pod whose object was read too stays as that tells. `are_alone` if no objects were read. */
bool scrapes_finish(struct scrapes *scrapes, bool are_alone, fsim_error *error);

#endif
