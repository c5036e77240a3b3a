/* A cluster while it is inferred, and the steps that add to it. */
#ifndef TRACES_CLUSTER_INFER_DRAFT_H
#define TRACES_CLUSTER_INFER_DRAFT_H

#include "base/json.h"
#include "traces/trace.h"

/* Nodes that are alike. */
struct node_kind {
    int64_t gpus;
    double cpus;       /* 0 for no bound */
    const char *model; /* or "" */
    text_list partitions, mig;
    text_list names;
};

struct draft {
    struct arena *arena;
    const struct trace *trace;
    fsim_error *error;
    VECTOR(struct node_kind) kinds;
    struct names *kind_keys; /* numbered as `kinds` */
    struct names *node_names;
    int64_t node_size; /* GPUs in a node that was not recorded */
    bool has_starts;   /* nearly every job has a recorded start */
    text_list assumptions;
};

/* Begins the error of too many nodes. Returns false. */
bool draft_refuse_size(const struct draft *draft);

/* A node without a name gets one. False past the limit on nodes. */
bool draft_add_node(struct draft *draft, const struct node_kind *kind, const char *name);
bool draft_add_nodes(struct draft *draft, const struct node_kind *kind, int64_t count);

/* GPUs that are carved into as many of `profile` as fit. No `mig` if no known model has it. */
struct node_kind draft_carved_kind(const struct draft *draft, const char *profile);

/* In the format of the cluster file. */
cJSON *draft_document(const struct draft *draft);

/* The profile that a job names, or else NULL. */
const char *draft_job_profile(const struct draft *draft, const struct job *job);

/* The nodes that the jobs ran on. */
bool draft_recorded_nodes(struct draft *draft);

/* Nodes for the jobs' sustained use or offered load, by GPU model: whole GPUs, slices or CPUs. */
bool draft_size_pool(struct draft *draft);
bool draft_size_gpus(struct draft *draft);
bool draft_size_slices(struct draft *draft);
bool draft_size_cpus(struct draft *draft);

/* More nodes, wherever a job would not fit the empty cluster. */
bool draft_fit_jobs(struct draft *draft);

#endif
