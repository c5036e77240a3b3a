/* How much a replay's waits owe to each block of the period, for the infinitesimal jackknife. */
#ifndef METRICS_JACKKNIFE_H
#define METRICS_JACKKNIFE_H

#include "engine/replay.h"

/* How far the mean wait and its 95th percentile rise, in seconds, as the jobs that were submitted
 * in one block go from counting a half to counting one and a half. */
struct wait_shift {
    double of[2];
};

struct jackknife;

/* Blocks of about a week, but no fewer than show a spread. */
size_t jackknife_blocks(fsim_span submits);

struct jackknife *jackknife_create(struct arena *arena, fsim_span submits, size_t blocks);
struct observer jackknife_observer(struct jackknife *jackknife);

/* One for each block. */
const struct wait_shift *jackknife_finish(struct jackknife *jackknife, struct arena *arena);

#endif
