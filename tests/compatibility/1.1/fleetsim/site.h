/* The cluster as a policy sees it. These structures grow at the end: reach them through the
 * pointers that the host gives, and never by indexing an array of them. */
#ifndef FLEETSIM_SITE_H
#define FLEETSIM_SITE_H

#include "types.h"

/* A size of MIG slice. It covers `width` consecutive memory slices, from a legal start. */
typedef struct {
    const char *name; /* "3g.40gb" */
    int compute;      /* compute slices */
    int width;
    unsigned starts; /* bit n: it may begin at memory slice n */
    double memory_gb;
    fsim_gpus fraction; /* of the GPU's compute, which is what it is booked as */
} fsim_profile;

#define FSIM_MAX_SLICES 7

/* How one GPU is carved. */
typedef struct {
    int count;
    struct {
        const fsim_profile *profile;
        int start;
    } slices[FSIM_MAX_SLICES];
} fsim_layout;

/* A GPU model. Figures that nobody stated are NAN. */
typedef struct {
    const char *name; /* empty for nodes that name none */
    double memory_gb;
    double speed; /* 1 unless stated */
    double price_per_hour;
    int profile_count; /* 0 without MIG */
    /* By compute and then by memory, so that the last is the whole GPU. */
    const fsim_profile *const *profiles;
    int replaces_count; /* it takes the jobs of these models too */
    const char *const *replaces;
    int slices;        /* of compute, into which MIG or AMD's CPX cuts it; 0 if neither does */
    int product_count; /* other names that drivers, clouds and sites have for it */
    const char *const *products;
} fsim_model;

typedef struct {
    const char *name;
    int gpus;
    int model;
    int domain;          /* the innermost, or -1 in a cluster with no levels */
    int partition_count; /* 0: it serves every partition */
    const char *const *partitions;
    double cpus, mem_gb;    /* NAN if unstated */
    const fsim_layout *mig; /* how each of its GPUs is carved, or NULL */
    int devices_per_gpu;    /* the time slices or AMD partitions that pods ask for; else 1 */
    int feature_count;      /* what a job's constraint may ask for */
    const char *const *features;
} fsim_node;

/* A rack, a pod or the like. A parent's index is lower than its children's. */
typedef struct {
    const char *name;
    int level;  /* 0 is the outermost */
    int parent; /* -1 at level 0 */
} fsim_domain;

/* A team's guarantee, and the bounds on sharing it, in one pool of GPUs. */
typedef struct {
    fsim_gpus floor;
    fsim_gpus borrow_limit, lend_limit; /* FSIM_UNLIMITED if unstated */
} fsim_quota;

/* Whose running jobs count towards a limit together. */
typedef enum { FSIM_PER_JOB, FSIM_PER_USER, FSIM_PER_TEAM, FSIM_IN_TOTAL } fsim_scope;

typedef enum { FSIM_JOBS, FSIM_GPUS, FSIM_CPUS, FSIM_MEM_GB, FSIM_NODES } fsim_resource;

typedef struct {
    fsim_scope scope;
    fsim_resource resource;
    int model; /* of the GPUs that count, or -1 for all */
    double most;
} fsim_limit;

typedef struct {
    fsim_time wall; /* the longest time limit, or FSIM_NEVER */
    int count;
    const fsim_limit *const *each;
} fsim_limits;

typedef enum { FSIM_PARTITION, FSIM_QOS } fsim_rules_kind;

typedef enum { FSIM_FATE_UNSTATED, FSIM_REQUEUE, FSIM_CANCEL, FSIM_SPARE } fsim_fate;

/* What the cluster file says of a partition or of a quality of service (QOS). */
typedef struct fsim_rules {
    const char *name;
    int index;                 /* among those of its kind */
    double priority;           /* as stated */
    const fsim_limits *limits; /* or NULL */
    fsim_fate preempted;       /* what becomes of its jobs as victims */
    fsim_time grace, exempt;   /* -1 if unstated */

    /* Of a partition. */
    int tier;
    const struct fsim_rules *qos;        /* whose limits bind all its jobs, or NULL */
    double bill_cpu, bill_gpu, bill_mem; /* NAN if it states no billing */

    /* Of a QOS. */
    double usage_factor;
    bool over_partition;  /* its limits go before those of the partition's QOS */
    const bool *preempts; /* by QOS */
    /* Its jobs may pass their partition's own wall, and its limit on a job's nodes. */
    bool over_partition_wall, over_partition_nodes;

    bool down; /* of a partition: it takes only the jobs that were recorded to start in it */
} fsim_rules;

/* What the cluster file says of one user in one team. */
typedef struct {
    const char *name;
    double shares;
    double usage_hours;
    bool follows_team;         /* it has no shares, and stands as its team does */
    const fsim_limits *limits; /* or NULL */
} fsim_member;

/* Kueue's ResourceFlavor: the nodes of a model that have all of some features. */
typedef struct {
    const char *name;
    int index;
    int model; /* -1 for any */
    int feature_count;
    const char *const *features;
    bool topology; /* a job is admitted only once it has a place */
} fsim_flavor;

/* A quota of one resource, in GPUs, CPUs or gigabytes. A limit that is unstated is INFINITY. */
typedef struct {
    double floor, borrow_limit, lend_limit;
} fsim_allowance;

/* What a team has in one flavor. A resource that it does not cover is NULL. */
typedef struct {
    const fsim_flavor *flavor;
    const fsim_allowance *gpus, *cpus, *mem_gb;
    bool gpus_apart; /* they are stated here, and are not the team's own quota */
} fsim_flavor_quota;

/* Whose jobs a job may evict, by their priority against its own. */
typedef enum {
    FSIM_EVICTS_NONE,
    FSIM_EVICTS_LOWER,
    FSIM_EVICTS_LOWER_OR_NEWER, /* or equal, and submitted later */
    FSIM_EVICTS_ANY
} fsim_evicts;

/* The settings of Kueue's ClusterQueue. */
typedef struct {
    bool strict;
    fsim_evicts reclaim, within; /* of other queues that borrow; of its own */
    bool evicts_to_borrow;
    double evicts_up_to; /* the highest priority that it takes so, or INFINITY */
    /* Among flavors: it looks further before it borrows; does not before it evicts; and would
     * rather evict than borrow. */
    bool avoids_borrowing, evicts_at_once, prefers_evicting;
} fsim_queue;

/* A parent's index is lower than its children's. */
typedef struct {
    const char *name;
    int parent; /* -1 at the top */
    bool serving;
    double shares;
    double usage_hours; /* billed before the trace begins, beside its members' and children's */
    /* One for each pool: a pool is a GPU model if any team's figures are by model, and otherwise
     * there is one. */
    const fsim_quota *const *quotas;
    int member_count;
    const fsim_member *const *members;
    const fsim_limits *limits; /* or NULL */
    const fsim_queue *queue;   /* or NULL */
    int flavor_count;          /* in the order in which they are tried */
    const fsim_flavor_quota *const *flavors;
} fsim_team;

#endif
