/* The room that the recorded jobs left on a cluster, over time. A job held the nodes of its
 * `node_list`; without one, an even part of all that it may use. */
#ifndef TRACES_CLUSTER_INFER_ROOM_H
#define TRACES_CLUSTER_INFER_ROOM_H

#include "base/bitmap.h"
#include "cluster/cluster.h"
#include "traces/trace.h"

/* Amounts that differ by less are equal: sums of shares are not exact. */
#define ROOM_ROUNDING 1e-4

enum room_unit { ROOM_IN_GPUS, ROOM_IN_CPUS };

struct room_record {
    const struct trace *trace;
    const struct cluster *cluster;
    bool knows_nodes;              /* nearly every job that started names nodes of the cluster */
    VECTOR(struct bitmap) reaches; /* the distinct sets of nodes that jobs may use */
    int *reach_of;                 /* by job: by its partition and its GPU model */
    VECTOR(node_set) node_lists;   /* by the trace's texts; empty if not all are the cluster's */
    VECTOR(struct room_event) events;
};

/* Whether so many jobs have a start that the record shows all of the use. */
bool room_is_recorded(const struct trace *trace);

const struct room_record *room_record_create(struct arena *arena, const struct trace *trace,
                                             const struct cluster *cluster);

/* What a job holds; 0 if that is not known. */
double room_of_job(const struct trace *trace, size_t job, enum room_unit unit);

/* What the nodes have; 0 if one has no bound. */
double room_installed(const struct cluster *cluster, struct bitmap nodes, enum room_unit unit);

/* What the job needs on each of its nodes, where the largest that it may use has `node_size`. */
double room_piece(const struct job *job, double amount, double node_size);

struct room_question {
    struct bitmap nodes;
    enum room_unit unit;
    double piece; /* count this much on each node that has it free; with 0, all that is free */
};

/* It holds until the next. The first is from before all time. */
struct room_step {
    fsim_time time;
    double free;  /* negative where the record holds more than the cluster has */
    bool is_down; /* the cluster's outages take all the nodes */
};

typedef VECTOR(struct room_step) room_steps;

room_steps room_over_time(struct arena *arena, const struct room_record *record,
                          struct room_question question);

/* The one that holds at that time. */
size_t room_step_at(const room_steps *steps, fsim_time time);

#endif
