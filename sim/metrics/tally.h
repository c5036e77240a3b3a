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

struct totals {
    fsim_gpus installed;
    int nodes; /* with any that modules added */
    double ledger[LEDGER_ROWS];
    double stranded_gpu_hours;
    bool measured; /* some job in the window was */
    struct group all;
    /* By the workload's numbers for teams, users and so on: the same under every policy, but for
     * models that one adds. */
    VECTOR(struct named_group) groups[DIMENSIONS];
    VECTOR(struct unserved) unserved;
};

struct tallying;

struct tallying *tally_create(struct arena *arena, const struct workload *workload,
                              const struct site *site, fsim_span window);
struct observer tally_observer(struct tallying *tally);

/* After the replay. The totals lie in `arena`, and outlast the tally. */
const struct totals *tally_finish(struct tallying *tally, struct arena *arena);

#endif
