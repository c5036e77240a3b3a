/* Which jobs ran under a name, or on a node, at a time. */
#ifndef TRACES_TELEMETRY_JOB_INDEX_H
#define TRACES_TELEMETRY_JOB_INDEX_H

#include "traces/trace.h"

/* A label is the number of a job's name in telemetry. */
enum { NO_LABEL, LABEL_NOBODY /* the GPU is known to be free */ };

/* The host of the jobs that record no node. */
enum { NAMELESS_HOST };

struct run {
    fsim_span span; /* all time, for a job with no recorded start */
    size_t job;
    int node, nodes; /* on a host: its place in the job's list, and the length of that */
    int outlasting;  /* the nearest earlier run of its list that ends later, or -1 */
};

typedef VECTOR(struct run) run_list; /* by start */

struct holders;

struct holders *holders_create(struct arena *arena, const struct trace *trace);

/* A job answers to the words of its raw id, and to its id unless that is another's raw id. The #2
 * that ends a later attempt's id may be left out. A name of no job gets a label too, with no runs.
 */
int holders_label(struct holders *holders, const char *name);
const char *holders_label_name(const struct holders *holders, int label);
const run_list *holders_of_label(const struct holders *holders, int label);

/* The runs under a name, without giving it a label; NULL if it has none. */
const run_list *holders_of_name(const struct holders *holders, const char *name);

/* Whether holders_label was asked for a name of the job. */
bool holders_labelled(const struct holders *holders, size_t job);

/* Whether any job answers to a name such as NAMESPACE/POD. */
bool holders_name_pods(const struct holders *holders);

/* Letter case, a port and a domain do not matter. A name of no node gets a number too, with no
 * runs; holders_find_host gives -1 for it. */
int holders_host(struct holders *holders, const char *name);
int holders_find_host(const struct holders *holders, const char *name);
const char *holders_host_name(const struct holders *holders, int host);
const run_list *holders_of_host(const struct holders *holders, int host);

/* On how many nodes it is recorded to have run; at least 1. */
int holders_node_count(const struct holders *holders, size_t job);

/* The first of those. */
int holders_first_host(const struct holders *holders, size_t job);

/* The host of all the jobs that have a start, or -1 if there are several. */
int holders_only_host(const struct holders *holders);

/* The runs of one list at one time. All zeroes is a search that has not begun. */
struct run_search {
    const run_list *list;
    fsim_span holds_for;
    VECTOR(const struct run *) found;
};

/* False if the last answer still holds. */
bool runs_search(struct arena *arena, struct run_search *search, const run_list *list,
                 fsim_time time);

#endif
