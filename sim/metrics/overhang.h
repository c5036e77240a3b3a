/* The GPU-hours that a replay holds on either side of its window. They account for most of the gap
 * between the ledger, which stops with the window, and the jobs as they were recorded. */
#ifndef METRICS_OVERHANG_H
#define METRICS_OVERHANG_H

#include "metrics/ledger.h"

struct hours_around {
    double before, within, after;
};

struct overhang {
    const struct trace *trace;
    fsim_span window;
    struct hours_around own;          /* of the jobs that were submitted in the window */
    struct hours_around others;       /* of those that were submitted outside it */
    struct hours_around left_waiting; /* of those that never started at the site */
};

void overhang_add_stretch(struct overhang *overhang, const struct stretch *stretch);

#endif
