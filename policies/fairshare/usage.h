/* The site's associations, and the decaying usage of each. */
#ifndef POLICIES_FAIRSHARE_USAGE_H
#define POLICIES_FAIRSHARE_USAGE_H

#include "fleetsim/policy.h"
#include "policies/fairshare/shares.h"

/* Usage is brought up to date only when it is needed, so a meter also remembers how it stood at
 * the last recomputing that it has run past. */
struct meter {
    double usage; /* billing units times milliseconds, as of `since` */
    double rate;
    int jobs;
    fsim_time since;
    double usage_then;
    int next_of_user; /* the same user in another team, or 0 */
};

struct usage {
    struct shares shares; /* the root, the teams, and then the users */
    struct meter *meters; /* one for each; a team's counts its users too */
    fsim_time read_as_of;
    int *first_of_user;
    double decay; /* per millisecond */
    struct {
        fsim_time length;
        double kept, accrued;
    } last_step;
};

/* A `half_life` of 0 or FSIM_NEVER means no decay. */
void usage_open(struct usage *usage, const fsim_host *host, fsim_time half_life);

/* The index of the job's user in its team. */
int usage_find(const struct usage *usage, const fsim_job *job);

/* A job that bills `rate` starts, or with a `step` of -1 stops. `recomputed` is the time of the
 * latest recomputing, whether or not anybody has asked for its factors yet. */
void usage_change(struct usage *usage, int index, double rate, int step,
                  fsim_span recomputed_to_now);

/* From now on, factors rest on the usage as it stood at that recomputing. */
void usage_read(struct usage *usage, fsim_time recomputed);

#endif
