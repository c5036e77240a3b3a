/* More or less demand, by resampling users' weeks. docs/load.md has the method. */
#ifndef TRACES_TRANSFORM_RESAMPLE_H
#define TRACES_TRANSFORM_RESAMPLE_H

#include "traces/trace.h"

struct resampling {
    const double *factors; /* by the trace's number for a team */
    fsim_span span;        /* jobs submitted outside it, ends included, stay as they are */
    uint64_t seed;
};

/* A new trace, which shares parts of the old one and leaves it as it is. With one seed, a higher
 * factor gives every job that a lower one gives. */
struct trace *trace_resample(struct arena *arena, const struct trace *trace,
                             const struct resampling *terms, fsim_error *error);

/* Another period of the same site: each of a user's weeks is replaced by one of theirs, drawn at
 * random. Jobs that outlast a week stay as they are. It takes no `factors`. */
struct trace *trace_redraw(struct arena *arena, const struct trace *trace,
                           const struct resampling *terms);

/* With a new team, whose jobs are copies of those that team `like` submitted in the span. */
struct trace *trace_add_team(struct arena *arena, const struct trace *trace,
                             const struct resampling *terms, int like, const char *name);

/* The jobs that could wait or run in the span, with a week before it to fill the queue. */
struct trace *trace_excerpt(struct arena *arena, const struct trace *trace, fsim_span span);

/* What copies of jobs are moved by multiples of: a week, a day, or 0 if the span is too short. */
fsim_time resample_period(fsim_span span);

#endif
