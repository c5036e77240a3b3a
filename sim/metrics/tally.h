/* Watches one replay, and adds it up. */
#ifndef METRICS_TALLY_H
#define METRICS_TALLY_H

#include "metrics/group.h"

struct named_group {
    const char *name; /* NULL if no job belongs to it */
    struct group group;
};

struct unserved {
    const char *cause;
    size_t jobs;
    double gpu_hours;
};

/* The jobs of the window that never started at the site. */
struct left_waiting {
    size_t jobs, started;
    double waited;    /* milliseconds, until they started or left */
    double gpu_hours; /* that those which started ran, on estimates */
};

/* Ways to run in which a job's speed comes from a model, and not from its record. */
enum modelled {
    MODELLED_PART,
    MODELLED_PLACEMENT,
    MODELLED_GPU_MODEL,
    MODELLED_STORAGE,
    MODELLED_WAYS
};

extern const char *const MODELLED_NAMES[MODELLED_WAYS];

struct totals {
    fsim_gpus installed;
    int nodes; /* with any that modules added */
    double ledger[LEDGER_ROWS];
    double stranded_gpu_hours;
    double modelled[MODELLED_WAYS]; /* GPU-hours, by the GPUs that the jobs asked for */
    bool measured;                  /* some job in the window was */
    struct group all;
    /* By the workload's numbers for teams, users and so on: the same under every policy, but for
     * models that one adds. */
    VECTOR(struct named_group) groups[DIMENSIONS];
    VECTOR(struct unserved) unserved;
    struct left_waiting left_waiting;
};

struct tallying;

struct tallying *tally_create(struct arena *arena, const struct workload *workload,
                              const struct site *site, fsim_span window);
struct observer tally_observer(struct tallying *tally);

/* Under this one, the jobs that never started at the site count among the others, each with the
 * time that it stood in the queue. */
struct observer tally_observer_of_all(struct tallying *tally);

/* After the replay. The totals lie in `arena`, and outlast the tally. */
const struct totals *tally_finish(struct tallying *tally, struct arena *arena);

#endif
