/* A job's recorded run, and how long its parts take at another pace.
 * A position is milliseconds into the recorded run. */
#ifndef ENGINE_WORKLOAD_RECORDING_H
#define ENGINE_WORKLOAD_RECORDING_H

#include "traces/trace.h"

struct recorded_run {
    fsim_time length;
    struct idle_spans idle; /* a span may reach past the length */
};

/* Wall time for each unit of recorded time. */
struct pace {
    double idle, active;
};

double recording_idle_between(const struct recorded_run *recording, double from, double to);

/* The wall time from one position to another. */
double recording_wall_time(const struct recorded_run *recording, struct pace pace, double from,
                           double to);

/* The position after that much wall time. */
double recording_advance(const struct recorded_run *recording, struct pace pace, double from,
                         double wall_time);

/* The index of the first span that ends after the position; the count, if none does. */
size_t recording_span_after(const struct recorded_run *recording, double position);

/* The share of the run that lies outside its idle spans. */
double recording_active_share(const struct recorded_run *recording);

#endif
