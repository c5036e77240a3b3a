/* A job in Slurm has no priority of its own, so each of the trace's becomes a QOS. */
#ifndef POLICIES_DEPLOY_PRIORITIES_H
#define POLICIES_DEPLOY_PRIORITIES_H

#include "fleetsim/policy.h"

enum { MOST_PRIORITIES = 16 };

/* The lowest first. */
struct priorities {
    int count;
    int64_t values[MOST_PRIORITIES];
    const char *qos[MOST_PRIORITIES];
};

/* Adds those QOS. It gives none if all jobs have one priority; or, with a note, too many. */
struct priorities deploy_priorities(const fsim_host *host);

/* Gives each of them its rank for a Priority. */
void deploy_ranks(const fsim_host *host, const struct priorities *priorities);

#endif
