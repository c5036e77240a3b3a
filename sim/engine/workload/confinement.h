/* Where a job may run, beyond its partition and GPU model: what it asked for with --constraint,
 * --nodelist, --exclude, --switches, --segment and --reservation. Jobs that ask alike share one. */
#ifndef ENGINE_WORKLOAD_CONFINEMENT_H
#define ENGINE_WORKLOAD_CONFINEMENT_H

#include "cluster/constraint.h"
#include "traces/trace.h"

/* How a job's nodes must lie together. */
struct enclosure {
    node_mask_list groups; /* with none, the innermost domains */
    int most_groups;       /* that it may span; 0 if there is no such rule */
    int segment;           /* it has a multiple of this many nodes in each; 0 if it need not */
};

struct confinement {
    int number;        /* 0 for a job that asks for nothing */
    node_mask nodes;   /* or NULL */
    bool is_pinned;    /* it names its nodes */
    const char *cause; /* why it cannot run, if those nodes leave it none */

    struct enclosure enclosure;
    fsim_time holds_out; /* for that, after joining the queue; or FSIM_NEVER */

    const bool *reservations; /* by the cluster's: those that it names. NULL if there is none */
    int queue; /* from 1, of a job that may run only in those: such jobs wait apart; else 0 */
};

struct confinements {
    VECTOR(const struct confinement *) all;
    int *of_job;         /* NULL if no job asks for anything */
    const bool *is_down; /* by the trace's partitions; NULL if none is */
    int queues;
};

/* What the cluster file cannot judge is left out, with a warning. */
struct confinements confinements_find(struct arena *arena, const struct trace *trace,
                                      const struct cluster *cluster, text_list *warnings);

const struct confinement *confinement_of(const struct confinements *confinements,
                                         const struct trace *trace, size_t job, int partition);

#endif
