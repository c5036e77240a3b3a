/* Names for what the lines create, made from users' own. */
#ifndef POLICIES_DEPLOY_LABELS_H
#define POLICIES_DEPLOY_LABELS_H

#include "fleetsim/policy.h"

/* A distinct label for each name, which both Kubernetes and Slurm take: small letters and digits,
 * with '-' or '.' between them. A name that is such a label keeps it, unless an earlier one has. */
const char **deploy_labels(const fsim_host *host, const char *const *names, int count);

/* Those of the teams, by team. The one at -1 is for the whole cluster. */
const char **deploy_team_labels(const fsim_host *host);

#endif
