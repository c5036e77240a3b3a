/* How long each sample stands for: until the next, unless a gap lies between them. */
#ifndef TRACES_TELEMETRY_INTERVALS_H
#define TRACES_TELEMETRY_INTERVALS_H

#include "traces/telemetry/samples.h"

/* The samples of one track at one instant. */
struct tick {
    fsim_span span;
    const struct sample *samples;
    size_t count;
};

typedef VECTOR(struct tick) tick_list;

/* Replaces the contents of `ticks`. The step is read from the neighbours, since it differs between
 * sources and over time; `finest_step` bounds it where they are too few to tell a step from a gap.
 */
void ticks_of(struct arena *arena, const track *samples, fsim_time finest_step, tick_list *ticks);

#endif
