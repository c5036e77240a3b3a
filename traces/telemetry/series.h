/* The series of dcgm-exporter and of jobstats' exporter, as samples. */
#ifndef TRACES_TELEMETRY_SERIES_H
#define TRACES_TELEMETRY_SERIES_H

#include "base/input.h"
#include "traces/telemetry/telemetry.h"

struct series_source {
    const char *name;
    enum metric metric;
    double scale; /* to the metric's unit */
};

/* NULL for a metric that is not used. */
const struct series_source *series_source_named(const char *name);

/* Whether a file that begins so is what an exporter serves at /metrics. */
bool series_is_metrics_page(const char *head);

bool series_read(struct telemetry *telemetry, struct arena *arena, struct input *input,
                 fsim_error *error);

#endif
