/* What the readers of telemetry gather, and the join then hands to the jobs. */
#ifndef TRACES_TELEMETRY_TELEMETRY_H
#define TRACES_TELEMETRY_TELEMETRY_H

#include "traces/telemetry/coverage.h"
#include "traces/telemetry/devices.h"
#include "traces/telemetry/job_index.h"
#include "traces/telemetry/samples.h"

struct telemetry {
    struct arena *arena; /* ends with the join */
    struct trace *trace;
    struct usage_account *account;
    struct holders *holders;
    struct devices *devices;
    struct samples *samples;
    struct trace *stated; /* per-job figures, numbered as the trace's jobs; it has no jobs itself */
    enum { ZONES_SETTLED, TRACE_ZONELESS, TRACE_ZONED } zones; /* settled by --timezone, or moot */
};

/* Times that both lack a zone are taken to be on one clock. */
static inline void telemetry_note_clock(struct telemetry *telemetry, int device, bool zoneless)
{
    telemetry->devices->all.items[device].clock_unsure |=
        telemetry->zones == (zoneless ? TRACE_ZONED : TRACE_ZONELESS);
}

static inline void telemetry_add(struct telemetry *telemetry, int device, enum metric metric,
                                 fsim_time time, double value, int label)
{
    fsim_span *seen = &telemetry->devices->all.items[device].seen;
    *seen = (fsim_span){time_min(seen->from, time), time_max(seen->to, time)};
    samples_add(telemetry->samples, device, metric, time, value, label);
}

#endif
