/* What Prometheus' HTTP API answers to queries: one answer, several in a row or in an array, or
 * the bare list of series that promtool prints. A series of any length is streamed. */
#ifndef TRACES_TELEMETRY_PROMETHEUS_H
#define TRACES_TELEMETRY_PROMETHEUS_H

#include "base/input.h"
#include "base/json.h"

struct point {
    fsim_time time;
    double value; /* NAN for NaN and the infinities */
};

/* A long series comes in several parts. Nothing here outlasts the visit. */
struct series {
    const char *name; /* NULL where a query dropped it */
    const cJSON *labels;
    const struct point *points;
    size_t count; /* not 0 */
};

struct series_visitor {
    void *context;
    bool (*wants)(void *context, const char *name); /* NULL wants all */
    bool (*visit)(void *context, const struct series *series, fsim_error *error);

    /* For what Prometheus itself warned of, such as a partial answer. */
    struct arena *warnings_arena;
    text_list *warnings;
};

/* Whether a file that begins so may hold series, or Prometheus' refusal to give them. */
bool prometheus_detect(const char *head);

bool prometheus_read(struct arena *arena, struct input *input, const struct series_visitor *visitor,
                     fsim_error *error);

/* "" if absent, which to Prometheus is the same. */
const char *series_label(const struct series *series, const char *name);

/* The first of `names`, which ends with NULL, that is not empty. */
const char *series_any_label(const struct series *series, const char *const *names);

#endif
