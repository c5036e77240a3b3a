/* A job's recorded run, and how long its parts take at another pace.
 * A position is milliseconds into the recorded run. */
#ifndef ENGINE_WORKLOAD_PROGRESS_H
#define ENGINE_WORKLOAD_PROGRESS_H

#include "traces/trace.h"

struct course {
    fsim_time length;
    struct idle_spans idle; /* a span may reach past the length */
};

/* Wall time for each unit of recorded time. */
struct pace {
    double idle, active;
};

double course_idle_between(const struct course *course, double from, double to);

/* The wall time from one position to another. */
double course_wall_time(const struct course *course, struct pace pace, double from, double to);

/* The position after that much wall time. */
double course_advance(const struct course *course, struct pace pace, double from, double wall_time);

/* The index of the first span that ends after the position; the count, if none does. */
size_t course_span_after(const struct course *course, double position);

/* The share of the run that lies outside its idle spans. */
double course_active_share(const struct course *course);

#endif
