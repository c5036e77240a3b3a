/* Whose a sample is: the job's that it names, or that the device's owner series names; else the
 * one job's that can have held this GPU of this node at the time. */
#ifndef TRACES_TELEMETRY_MATCH_H
#define TRACES_TELEMETRY_MATCH_H

#include "traces/telemetry/intervals.h"
#include "traces/telemetry/telemetry.h"

struct matcher;

/* Which of a trace's column names tells the GPUs that each job held; NULL if none does. */
const char *matcher_index_column(const text_list *names);

struct matcher *matcher_create(struct telemetry *telemetry);

/* Begins a device, with its tracks and the ticks of its METRIC_OWNER. */
void matcher_turn_to(struct matcher *matcher, const struct device *device, const track *tracks,
                     const tick_list *owners);

struct match {
    const struct run *run; /* NULL if the tick says nothing about any job */
    double value;
};

/* Also books the fate of each sample of the tick. */
struct match matcher_match(struct matcher *matcher, const struct tick *tick, enum metric metric);

/* After the last tick: refuses a join that rested on a guess at the time zone. */
bool matcher_check_clock(const struct matcher *matcher, fsim_error *error);

#endif
