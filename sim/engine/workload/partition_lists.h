/* The partitions of the jobs that may run in any of several. */
#ifndef ENGINE_WORKLOAD_PARTITION_LISTS_H
#define ENGINE_WORKLOAD_PARTITION_LISTS_H

#include "traces/trace.h"

typedef VECTOR(int) partition_list;

struct partition_lists {
    const partition_list *by_text; /* of the trace's `partitions`; NULL if it has none */
    size_t longest;                /* 1 at least */
};

/* `*trace` becomes one that numbers the listed partitions in which no job ran, too. */
struct partition_lists partition_lists_find(struct arena *arena, const struct trace **trace);

#endif
