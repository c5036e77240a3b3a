/* Which teams are Kueue's ClusterQueues, and which are namespaces that share their parent's. */
#ifndef POLICIES_FLOORS_QUEUES_H
#define POLICIES_FLOORS_QUEUES_H

#include "fleetsim/policy.h"

/* By team: the team whose queue its jobs stand in. That is its parent, if none of the parent's
 * children has a quota or children of its own; otherwise it is the team itself. */
const int *queues_of_teams(const fsim_host *host);

#endif
