/* What the id in a dependency names: an array; else a job, by job_id, ARRAY_TASK or raw_id. */
#ifndef TRACES_LINKS_IDS_H
#define TRACES_LINKS_IDS_H

#include "traces/trace.h"

#define NO_JOB SIZE_MAX

struct id_index;

struct named {
    size_t job; /* its last attempt; of an array, the first task; or NO_JOB */
    bool is_array;
};

/* It keeps the ids that the jobs have now. */
struct id_index *ids_index(struct arena *arena, const struct trace *trace);

struct named ids_find(const struct id_index *index, const char *id);

#endif
