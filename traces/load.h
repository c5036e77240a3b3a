/* From files to a trace, whatever their format. */
#ifndef TRACES_LOAD_H
#define TRACES_LOAD_H

#include "base/settings.h"
#include "cluster/cluster.h"
#include "traces/trace.h"

/* --format, --map, --columns, --timezone, --skip-bad-rows, --usage and the like. */
extern const struct option_spec TRACE_OPTIONS[];

/* Reads files, folders or "-" as one trace, joins its telemetry and gives its jobs their classes.
 * `cluster` may be NULL. */
struct trace *trace_load(struct arena *arena, const text_list *paths, const settings *given,
                         const struct cluster *cluster, fsim_error *error);

/* The cluster that -c names, or else that of a collected folder among `paths`. NULL for neither. */
bool trace_load_cluster(struct arena *arena, const text_list *paths, const settings *given,
                        const struct cluster **cluster, fsim_error *error);

#endif
