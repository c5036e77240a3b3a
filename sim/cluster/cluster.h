/* A cluster: its hardware, its teams and what it assumes. Read-only once built. */
#ifndef CLUSTER_CLUSTER_H
#define CLUSTER_CLUSTER_H

#include "base/names.h"
#include "base/settings.h"
#include "cluster/catalogue.h"

struct cJSON;

enum { MOST_DEVICES_PER_GPU = 100000 };

#define USUAL_SWITCH_WAIT (5 * FSIM_MINUTE) /* Slurm's */

struct level {
    const char *name;
    double slowdown; /* of a job on more of its domains than it needs; 1 if unstated */
};

/* Indexes of the cluster's nodes, rising. */
typedef VECTOR(int) node_set;

struct outage {
    node_set nodes;
    fsim_span span; /* on the trace's clock; it may end at FSIM_NEVER */
    bool planned;   /* known ahead, so that the nodes are empty by then */
    bool drain;     /* not known ahead, but the jobs on its nodes run on */
    bool inferred;  /* from the trace: nobody recorded it */
    int gpus;       /* that it drains of a pool; 0 for all */
};

struct reservation {
    const char *name;
    node_set nodes;
    fsim_span span;
    text_list teams, users;  /* its owners */
    fsim_time release_after; /* it lapses once unused for this long; or FSIM_NEVER */
    bool needs_both;         /* an owner is one of the users, in one of the teams */
    bool magnetic;           /* its owners' jobs need not name it */
    bool flex;               /* the jobs that name it may run elsewhere too */
};

struct failures {
    double per_1000_node_days; /* 0 for none */
    fsim_time repair;
};

enum { RULES_KINDS = FSIM_QOS + 1 };

/* The partitions, or the QOS, that the file describes. */
struct rule_book {
    struct names *names; /* numbered as `each` */
    fsim_rules *each;
};

struct cluster {
    /* The file as it was read, with keys in lower case and no nulls.
     * Build a variant from an edited copy. */
    const struct cJSON *document;
    const char *path;               /* NULL if it was inferred */
    const char *checksum;           /* NULL if it was inferred */
    const struct cluster *original; /* of a resized one: where the trace was recorded */
    bool is_pool;                   /* an SWF log's one node, whose units have no indexes */

    struct catalogue described; /* the file's `models` */
    VECTOR(fsim_node) nodes;
    struct names *node_names;    /* numbered as `nodes` */
    VECTOR(fsim_model) models;   /* the nodes' own, then any others that the file describes */
    VECTOR(struct level) levels; /* outermost first */
    VECTOR(fsim_domain) domains;
    double node_slowdown;
    fsim_time restart_cost;
    fsim_time max_switch_wait; /* the longest that a job holds out for its `switches` */

    VECTOR(const fsim_flavor *) flavors;
    VECTOR(fsim_team) teams;
    bool quota_by_model; /* then a team has a quota for each of `models`, else one */
    struct rule_book rules[RULES_KINDS];

    VECTOR(struct outage) outages;
    VECTOR(struct reservation) reservations;
    struct failures failures;

    const char *currency;   /* of the prices; or NULL */
    settings policies;      /* named stacks */
    text_list not_modelled; /* the site's settings that an importer had to leave out */
    text_list assumptions, warnings;
};

/* `path` may be "-". */
const struct cluster *cluster_load(struct arena *arena, const char *path, fsim_error *error);

/* From a document in the file's format, which it copies. */
struct cluster *cluster_build(struct arena *arena, const struct cJSON *document, fsim_error *error);

/* Reads only the `models` of a file, which may be a cluster file, and copies them to `document`.
 * It does nothing for a NULL `path`. */
bool cluster_adopt_models(struct arena *arena, const char *path, struct catalogue *catalogue,
                          struct cJSON *document, fsim_error *error);

/* With the cluster's models first. `cluster` may be NULL. */
struct catalogue cluster_catalogue(const struct cluster *cluster);

int64_t cluster_gpu_count(const struct cluster *cluster);

/* How many quotas each team has. */
static inline int cluster_quota_pools(const struct cluster *cluster)
{
    return cluster->quota_by_model ? (int)cluster->models.count : 1;
}

size_t cluster_inferred_outages(const struct cluster *cluster);

/* NULL if absent. */
const fsim_flavor *cluster_find_flavor(const struct cluster *cluster, const char *name);

/* By name, in any letter case; -1 if absent. */
int cluster_find_model(const struct cluster *cluster, const char *name);

#endif
