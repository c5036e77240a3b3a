/* Which jobs wait for which others to end. job/dependency.h follows these links in a replay. */
#ifndef ENGINE_WORKLOAD_LINKS_H
#define ENGINE_WORKLOAD_LINKS_H

#include "traces/trace.h"

struct link {
    size_t successor;
    fsim_time delay; /* after the end */
    const struct link *next;
};

/* Shared by all replays. The links form no ring. */
struct links {
    const struct link **from; /* by job */
    int *awaited;             /* by job: how many links lead to it */
    size_t count;
};

/* Links each attempt to the one before it. NULL if there are none. */
const struct links *links_find(struct arena *arena, const struct trace *trace);

#endif
