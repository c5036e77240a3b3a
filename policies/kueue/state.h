/* What the files of the module kueue share. */
#ifndef POLICIES_KUEUE_STATE_H
#define POLICIES_KUEUE_STATE_H

#include "policies/kueue/quota.h"

#include <sys/queue.h>

enum { NO_FLAVOR = -1 };

struct flavor {
    uint64_t *nodes; /* bit n of word w: node 64 * w + n */
    bool topology;
};

/* One of a queue's flavors. */
struct choice {
    int flavor;
    bool covers[RESOURCES];
};

enum stage {
    PENDING,  /* it waits for quota */
    STARTING, /* it has quota, and its pods are being made */
    ADMITTED, /* its pods wait for nodes, or run */
    LEAVING,  /* it has ended or is evicted, and its quota is not back yet */
    RESTING   /* after its pods took too long to start */
};

/* The pods of one workload, while kube-scheduler finds no nodes for them. */
struct pod {
    bool is_pending;
    double key; /* of their place in its line */
    fsim_time tried_at, backoff;
};

TAILQ_HEAD(workload_line, workload);

/* Kueue's record of a job. It lasts until the job's quota is back. */
struct workload {
    const fsim_job *job; /* NULL once it has ended */
    struct cluster_queue *queue;
    int64_t priority;
    fsim_time arrival;
    enum stage stage;
    fsim_time due;       /* when its stage ends by itself */
    const char *refusal; /* why no flavor could ever take it */
    bool has_room, runs; /* on nodes */
    fsim_time stops_at;  /* as a victim that runs */
    fsim_time backoff;   /* that it has yet to rest for */
    int backoff_count;
    int flaps; /* admissions in a row that were soon preempted */

    /* While it is pending. */
    bool is_sized;
    double *gpus; /* by its queue's choices: what it would take there; below 0 if it cannot run */
    uint64_t parked_in; /* the retry of its tree since which it has been found not to fit */
    int rank;           /* in the stack's order */

    /* While it holds quota. */
    struct usage usage;
    int flavor; /* of its nodes, or NO_FLAVOR */
    uint64_t admission;
    fsim_time admitted_at;
    bool is_evicted;
    bool is_taken;      /* by the search for victims in progress */
    uint64_t target_in; /* the last cycle in which it was some head's victim */
    struct pod pod;
    TAILQ_ENTRY(workload) among_holders, among_pods;

    struct workload *next; /* among its queue's heads, the leaving, or its queue's spare records */
};

/* A cohort at the top, or a queue that is in none. */
struct tree {
    struct quota_node *root;
    struct cluster_queue *queues; /* linked by `next` */
    uint64_t retries;
    fsim_time retry_at; /* or FSIM_NEVER */
    bool is_stirred;    /* something may have changed for its pending workloads */
    bool has_stale_heads;
    bool places_first; /* in some flavor */
};

struct cluster_queue {
    struct quota_node *node;
    struct tree *tree;
    struct cluster_queue *next;
    fsim_queue rules;
    bool is_catch_all; /* for the jobs of a team that is a cohort */
    int choice_count;
    struct choice *choices;
    bool covers[RESOURCES];

    struct workload *heads;       /* the first of each kind of pending workload, in order */
    struct workload *preemptor;   /* it goes first while its victims leave */
    struct workload_line holders; /* of quota, in the order in which they would be evicted */
    struct workload *spare;
    struct entry *entry; /* whose turn in the cycle is yet to come */

    /* Of the search for victims in progress. */
    struct workload *candidate;
    int standing;
};

struct workload_list {
    struct workload **items;
    size_t count, room;
};

enum { AS_STATED }; /* the first choice of each parameter that overrides the queues' own */

struct kueue {
    const fsim_host *host;
    int reclaim, within, strict;
    bool fair;
    fsim_time lag, startup, delay, grace, retry, turn, pods_ready, pod_backoff;

    struct flavor *flavors;
    struct tree *trees;
    int tree_count, queue_count;
    struct cluster_queue **queue_of; /* by team; NULL for one whose jobs bypass Kueue */
    struct workload **workloads;     /* by job */
    int starts_with;                 /* the trace's column, or -1 */
    struct workload *leaving;        /* by `due` */

    struct workload_line pods; /* that are pending */
    bool pod_has_ended;        /* at this instant */

    uint64_t admissions, cycles;
    struct entry *entries;        /* of the cycle in progress */
    struct workload_list targets; /* the victims of those, each entry's together */
    const fsim_job **gone;        /* room for as many jobs */
    fsim_time woken_for, busy_until;
    bool awaits_pass; /* a job was admitted for a place, and has yet to take it */

    double preemptions, timeouts, starts, pods_waited;
};

#endif
