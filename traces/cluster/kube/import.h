/* A cluster file from what `kubectl get ... -o json` prints of nodes and of Kueue's objects. */
#ifndef TRACES_CLUSTER_KUBE_IMPORT_H
#define TRACES_CLUSTER_KUBE_IMPORT_H

#include "cluster/cluster.h"

/* Its `document` is the file to write, with the site's policy as the stack `today`. Its `warnings`
 * say what the user has yet to do. A path may be "-". `given` may have "encoding" and "models". */
const struct cluster *kube_import(struct arena *arena, const text_list *paths,
                                  const settings *given, fsim_error *error);

#endif
