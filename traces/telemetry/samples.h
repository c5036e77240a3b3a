/* The samples of all telemetry files, packed into a few bytes each. They come in any order, and go
 * out one device at a time, so that no result rests on how the files were cut or named. */
#ifndef TRACES_TELEMETRY_SAMPLES_H
#define TRACES_TELEMETRY_SAMPLES_H

#include "traces/trace.h"

enum metric {
    /* In percent. The first three can tell whether a GPU is idle, the best first. */
    METRIC_GPU_UTIL,
    METRIC_ENGINE_ACTIVE,
    METRIC_SM_ACTIVE,
    METRIC_MEM_BW,
    METRIC_TENSOR_ACTIVE,
    METRIC_MFU,
    METRIC_CPU_UTIL,
    METRIC_IO_WAIT,
    METRIC_MEMORY, /* GB */
    METRIC_OWNER,  /* no measurement: its label says who holds the device */
    METRIC_COUNT
};

enum { ACTIVITY_COUNT = METRIC_SM_ACTIVE + 1, MOST_GPU_GB = 2000 };

/* The figure that each gives, or FIGURE_COUNT. */
extern const enum figure METRIC_FIGURES[METRIC_COUNT];

/* A ratio is a quotient of counters that are not read at one instant, and a saturated GPU or slice
 * reports a little over 1. To drop that would leave only the quiet samples. */
#define MOST_RATIO 1.2

/* A `factor` of 100 makes percent of a ratio. */
static inline double scaled(double value, double factor)
{
    return factor == 100 && value > 1 && value <= MOST_RATIO ? 100 : value * factor;
}

struct sample {
    fsim_time time;
    uint32_t packed; /* see sample_value */
    int label;       /* of job_index.h */
};

/* One device's samples of one metric, by time. */
typedef VECTOR(struct sample) track;

struct samples;

struct samples *samples_create(struct arena *arena);

/* Devices count from 0. A value that is NAN or out of range keeps its place, as a blank. */
void samples_add(struct samples *samples, int device, enum metric metric, fsim_time time,
                 double value, int label);

/* Ends the adding. The tracks, one for each metric, last until the next call. Take the devices in
 * rising order. */
const track *samples_of(struct samples *samples, int device);

/* The least time between two samples of any track, or FSIM_NEVER. */
fsim_time samples_finest_step(const struct samples *samples);

/* NAN for a blank. */
double sample_value(const struct sample *sample, enum metric metric);

#endif
