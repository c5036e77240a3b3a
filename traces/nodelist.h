/* The host lists of a trace's `node_list`, where a few bytes can stand for a million names. */
#ifndef TRACES_NODELIST_H
#define TRACES_NODELIST_H

#include "traces/trace.h"

/* Call it before expanding them all. False if one list, or all together, pass their limit. */
bool node_lists_check(struct arena *arena, const struct trace *trace, fsim_error *error);

#endif
