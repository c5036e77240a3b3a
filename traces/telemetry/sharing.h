/* Whether a GPU that served one job may have served another too. An exporter measures the whole
 * GPU, and often names only one of the jobs on it. */
#ifndef TRACES_TELEMETRY_SHARING_H
#define TRACES_TELEMETRY_SHARING_H

#include "traces/telemetry/telemetry.h"

struct sharing;

/* `index_column` is as for indexes_of. */
struct sharing *sharing_create(struct telemetry *telemetry, int index_column);

/* Begins a device, with its tracks. */
void sharing_turn_to(struct sharing *sharing, const struct device *device, const track *tracks);

bool sharing_is_possible(struct sharing *sharing, size_t job, fsim_time time);

#endif
