/* The Kubernetes objects of a site, and what an import has to leave out of them. */
#ifndef TRACES_CLUSTER_KUBE_INVENTORY_H
#define TRACES_CLUSTER_KUBE_INVENTORY_H

#include "base/json_reader.h"
#include "base/names.h"
#include "cluster/catalogue.h"
#include "traces/cluster/kube/history.h"
#include "traces/cluster/not_modelled.h"

#define KUBECTL_COMMAND "kubectl get nodes,clusterqueues,resourceflavors,localqueues -A -o json"

enum kind {
    KIND_NODE,
    KIND_CLUSTER_QUEUE,
    KIND_COHORT,
    KIND_FLAVOR,
    KIND_LOCAL_QUEUE,
    KIND_TOPOLOGY,
    KIND_COUNT
};

struct object {
    const struct json_reader *file;
    const cJSON *item, *spec, *labels; /* the last two may be NULL */
    const char *name, *space;
};

typedef VECTOR(struct object) object_list;

/* A node that has GPUs. */
struct machine {
    const cJSON *labels;
    int model; /* in the inventory's `models` */
    int gpus;
    double units, unit_gpus; /* how many nvidia.com/gpu it offers, and the GPUs behind them */
};

struct inventory {
    struct arena *arena;
    fsim_error *error;
    object_list objects[KIND_COUNT];
    struct names *keys[KIND_COUNT]; /* numbered as the objects */
    struct object configuration;    /* Kueue's own; its `item` is NULL if it was not given */
    struct history *history;
    struct names *telling_labels; /* see features.h */
    VECTOR(struct machine) machines;
    struct catalogue catalogue;
    struct names *models;
    struct omissions *omissions;
    text_list warnings;
};

struct inventory *inventory_load(struct arena *arena, const text_list *paths, const char *encoding,
                                 fsim_error *error);

/* Of a kind that has no namespace. NULL if it is absent. */
const struct object *inventory_find(const struct inventory *inventory, enum kind kind,
                                    const char *name);

/* Notes something that is not modelled, of the object `name`; or of the whole site, for NULL. */
void inventory_omit(struct inventory *inventory, const char *name, const char *what);

/* "" if it is absent. */
const char *object_text(const cJSON *parent, const char *key);

/* Reads an amount such as "500m". NAN if it is absent. */
bool object_amount(const struct object *object, const cJSON *item, double most, double *amount);

#endif
