/* A cluster, with the site's policy as its stack `today`, from Slurm's own files and dumps. */
#ifndef TRACES_CLUSTER_SLURM_IMPORT_H
#define TRACES_CLUSTER_SLURM_IMPORT_H

#include "base/settings.h"
#include "cluster/cluster.h"

/* Each path is a folder or a file. `given` may have a timezone. Appends to `read` the paths of the
 * files that were used. */
const struct cluster *slurm_import(struct arena *arena, const text_list *paths,
                                   const settings *given, text_list *read, fsim_error *error);

#endif
