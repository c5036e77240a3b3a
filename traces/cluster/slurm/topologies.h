/* A site may have several topologies, and a cluster file has one. */
#ifndef TRACES_CLUSTER_SLURM_TOPOLOGIES_H
#define TRACES_CLUSTER_SLURM_TOPOLOGIES_H

#include "traces/cluster/slurm/site.h"

/* The one that gives `levels`, which has no units if there is none; and whether Slurm places jobs
 * by it. What that leaves out is noted. */
bool slurm_choose_topology(struct slurm_site *site, struct topology *chosen, bool *is_used);

#endif
