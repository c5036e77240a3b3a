/* What the trace says really happened, in the terms of a replay's results. */
#ifndef STUDY_VALIDATE_RECORDED_H
#define STUDY_VALIDATE_RECORDED_H

#include "study/run/compare.h"

struct recorded {
    const struct totals *totals; /* the waits alone, of the jobs that have a start */
    size_t jobs;                 /* submitted in the window, with a start or without */
    size_t unlimited, held;      /* of those: with no time limit; with an eligible time */
    double mean_run;             /* seconds */
};

struct recorded recorded_waits(struct arena *arena, const struct comparison *comparison);

enum { OCCUPANCY_STEPS = 96 };

/* Means over equal steps of the window. */
struct occupancy {
    fsim_span window;
    double gpus[OCCUPANCY_STEPS], waiting_jobs[OCCUPANCY_STEPS];
};

fsim_span occupancy_step(const struct occupancy *occupancy, int step);

struct occupancy recorded_occupancy(const struct comparison *comparison);

/* Fills in `occupancy` from the one stack of a comparison. */
struct recorder occupancy_recorder(struct occupancy *occupancy);

#endif
