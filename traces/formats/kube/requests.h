/* A pod's request, from those of its containers, as kube-scheduler computes it. */
#ifndef TRACES_FORMATS_KUBE_REQUESTS_H
#define TRACES_FORMATS_KUBE_REQUESTS_H

#include "traces/formats/kube/resources.h"

enum resource { RESOURCE_CPUS, RESOURCE_BYTES, RESOURCE_GPUS, RESOURCE_COUNT };

/* RESOURCE_COUNT for any other. `gpu` is what gpu_resource_named makes of the name. */
enum resource resource_named(const char *name, const struct gpu_resource *gpu);

/* Whether a container can ask for so much. */
bool request_is_sound(enum resource resource, double amount);

enum container_kind {
    CONTAINER_MAIN,
    CONTAINER_INIT,     /* ends before the next one starts */
    CONTAINER_SIDECAR,  /* an init container with restartPolicy: Always */
    CONTAINER_UNTOLD,   /* one of those two; no series says which */
    CONTAINER_OVERHEAD, /* what the pod's RuntimeClass adds */
    CONTAINER_KIND_COUNT
};

struct container {
    enum container_kind kind;
    double requests[RESOURCE_COUNT];
    const struct container *next; /* of its pod */
};

/* The series may allow more than one answer. */
struct request_doubts {
    bool of_kind;  /* whether an init container is a sidecar */
    bool of_order; /* whether one starts after the sidecars, and so beside them */
};

/* NAN if no container asks for any. In doubt it is the least, and `doubts` gains the cause. */
double request_of_pod(const struct container *containers, enum resource resource,
                      struct request_doubts *doubts);

#endif
