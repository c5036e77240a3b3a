/* A replay's mean wait, by the week in which the jobs were submitted. */
#ifndef METRICS_WEEKS_H
#define METRICS_WEEKS_H

#include "engine/replay.h"

struct weeks {
    fsim_span submits;
    size_t count;
    struct week {
        double waited, jobs;
    } * items;
};

/* Weeks count from the start of `submits`. A rest of under half a week joins the last one. */
struct observer weeks_observer(struct arena *arena, fsim_span submits, struct weeks *weeks);

/* In milliseconds; NAN if no job of that week started. */
static inline double weeks_mean_wait(const struct weeks *weeks, size_t week)
{
    const struct week *sums = &weeks->items[week];
    return sums->jobs > 0 ? sums->waited / sums->jobs : (double)NAN;
}

#endif
