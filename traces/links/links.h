/* What holds jobs back for other jobs: attempts, dependencies, and the throttles of arrays. */
#ifndef TRACES_LINKS_LINKS_H
#define TRACES_LINKS_LINKS_H

#include "traces/trace.h"

/* The nodes are the jobs, and after them joints, which stand for such things as the end of a whole
 * array. A node opens once the number of links that it awaits have fired. A joint's own links fire
 * as it opens, and a job's as it starts or ends. */
struct link {
    size_t to;
    fsim_time delay;
    bool at_start; /* or at the end of a job that never starts */
    const struct link *next;
};

struct link_node {
    const struct link *links;
    int awaited;
    int array; /* of a job, from 1; or 0 */
};

struct job_array {
    VECTOR(size_t) tasks; /* in the trace's order */
    int throttle;         /* 0 for none */
};

struct links {
    VECTOR(struct link_node) nodes;
    VECTOR(struct job_array) arrays;
    size_t attempts, dependents, throttled; /* jobs */
    text_list unknown; /* the jobs that name an id in vain, and have no `eligible` to hold them */
};

enum link_kinds { LINK_ATTEMPTS = 1, LINK_IDS = 2, LINK_SINGLETONS = 4, LINK_ALL = 7 };

/* NULL if nothing holds any job. An id that names no job which was submitted by then is ignored. */
const struct links *links_find(struct arena *arena, const struct trace *trace, unsigned kinds);

/* Of the job's array; 0 if there is none. `links` may be NULL, here and below. */
static inline int links_throttle(const struct links *links, size_t job)
{
    int array = links ? links->nodes.items[job].array : 0;
    return array ? links->arrays.items[array - 1].throttle : 0;
}

/* A job's own time in a replay. A part of a trace may lack the jobs that explained its `eligible`.
 */
static inline fsim_time links_due(const struct links *links, const struct trace *trace,
                                  size_t index)
{
    const struct job *job = &trace->jobs.items[index];
    bool follows = links && job->follows_links &&
                   (links->nodes.items[index].awaited || links_throttle(links, index));
    return follows ? job->submit : job_arrival(job);
}

/* By job: the first of those that attempts and ids tie it to. NULL if there are none. */
const size_t *links_leaders(struct arena *arena, const struct trace *trace);

/* By the number of a text: whether a singleton has it as its name. NULL if there is none. */
const bool *links_singleton_names(struct arena *arena, const struct trace *trace);

#endif
