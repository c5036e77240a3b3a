/* Which limits bind a job, and how much of each is taken. */
#ifndef POLICIES_LIMITS_BOUNDS_H
#define POLICIES_LIMITS_BOUNDS_H

#include "fleetsim/policy.h"

/* What the jobs that count together have taken of one limit, in the units of fsim_gpus. */
struct tally {
    int64_t taken;
    int64_t largest_need; /* of the jobs that have been tested against it */
    struct tally_team {
        struct tally_team *next;
        int team;
    } * teams; /* of those jobs */
};

/* One limit, as it bears on some jobs. */
struct bound {
    const fsim_limit *limit;
    struct tally *tally; /* NULL for a limit on one job */
    bool enforced;       /* and not merely counted, as one is that an earlier level overrides */
    bool of_qos;
};

/* Those of the jobs of one user, team, partition and QOS. Equal ones have one number. */
struct bounds {
    int number;
    bool weigh_cpus, weigh_memory;
    fsim_time wall; /* the site's */
    size_t count;
    struct bound each[];
};

struct binder {
    const fsim_host *host;
    bool with_site; /* the cluster file's limits apply */
    fsim_gpus largest_node;
    unsigned warned; /* a bit for each thing that some job does not state */
    void **slots;    /* by the host's number for a key */
    size_t slot_count;
};

struct binder binder_open(const fsim_host *host, bool with_site);

/* `extra` binds beside the site's limits. It is NULL, or the same at every call. */
const struct bounds *binder_find(struct binder *binder, const fsim_job *job,
                                 const fsim_limits *extra);

/* Warns, once, if the job does not state an amount that one of its limits counts. */
void binder_warn_of_amounts(struct binder *binder, const struct bounds *bounds,
                            const fsim_job *job);

/* The first limit that the job would pass if it started, now or on the empty cluster; or NULL. */
const fsim_limit *binder_test(const struct binder *binder, const struct bounds *bounds,
                              const fsim_job *job, const fsim_ask *ask, bool on_empty);

/* Counts what the job holds, or with a `step` of -1 gives it back. Regates the teams for which a
 * test may now come out otherwise. */
void binder_charge(const struct binder *binder, const struct bounds *bounds, const fsim_job *job,
                   int step);

#endif
