/* The API server refuses a field that is misspelt or wrongly indented. A manifest that it has never
 * seen may have one, and the import would lose a quota or a cohort by it. */
#ifndef TRACES_CLUSTER_KUBE_FIELDS_H
#define TRACES_CLUSTER_KUBE_FIELDS_H

#include "traces/cluster/kube/inventory.h"

/* Refuses a known field in the wrong place or letter case. Any other may be a later Kueue's, and
 * is listed as not modelled. */
bool fields_check(struct inventory *inventory, enum kind kind, const struct object *object);

#endif
