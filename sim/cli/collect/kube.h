/* What the parts that collect a Kubernetes site share. */
#ifndef CLI_COLLECT_KUBE_H
#define CLI_COLLECT_KUBE_H

#include "base/json.h"
#include "cli/collect/collector.h"

/* ---- kube_query.c ---- */

struct listing {
    enum listing_outcome { LISTED, NO_SUCH_KIND, FORBIDDEN, NOT_LISTED, NO_SERVER } outcome;
    cJSON *items;        /* an empty array, unless they were listed */
    const char *failure; /* why they were not */
};

/* `kubectl get` in all namespaces. `selection` has the resource and any options, between spaces. */
struct listing kube_list(struct arena *arena, const struct collector *collector,
                         const char *selection);

/* The context that kubectl uses; "" if it has none, as within a pod. */
const char *kube_context(const struct collector *collector);

/* ---- kube_redact.c ---- */

/* Takes out of an object all that fleetsim does not read. */
void kube_redact(cJSON *object);
void kube_redact_to_metadata(cJSON *object);

/* ---- kube_history.c ---- */

/* Writes `items` to `path`, and after them those of an earlier run that have since been deleted.
 * `cut` counts the deleted ones that were not seen to finish. */
bool kube_store_history(struct arena *arena, const char *path, const cJSON *items, fsim_time now,
                        size_t *cut, fsim_error *error);

#endif
