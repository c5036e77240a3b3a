/* Kueue's tree of cohorts and ClusterQueues: who may have how much, and who borrows. */
#ifndef POLICIES_KUEUE_QUOTA_H
#define POLICIES_KUEUE_QUOTA_H

#include "fleetsim/policy.h"

enum resource { GPUS, CPUS, MEMORY, RESOURCES };

/* Amounts are whole numbers of small units, so that sums are exact, and INFINITY is no limit. */
double quota_units(enum resource resource, double amount);

/* A slot is one resource of one flavor. */
static inline int slot_of(int flavor, enum resource resource)
{
    return flavor * RESOURCES + (int)resource;
}

/* What a workload takes, by resource. A slot counts only where its amount is above 0. */
struct usage {
    int slots[RESOURCES];
    double amounts[RESOURCES];
};

struct balance {
    double quota; /* its own, with what its children lend */
    double kept;  /* the part that it never lends */
    double used;  /* its children's use counts only beyond what they keep */
    double borrow_limit, lend_limit;
};

struct quota_node {
    struct quota_node *parent, *first_child, *next_sibling;
    struct cluster_queue *queue; /* NULL for a cohort */
    int height;                  /* above its furthest queue */
    double weight;
    int slots;
    struct balance *balances;
    double lendable[RESOURCES]; /* the most that its children could have, in all flavors */
    bool exhausted;             /* of victims, in the search in progress */
};

/* Once every `quota` and limit of the tree is filled in. */
void quota_settle(struct quota_node *root);

/* `sign` is -1 to give it back. */
void quota_charge(struct quota_node *node, const struct usage *usage, int sign);

/* What it could be given now; and with nothing in use. */
double quota_available(const struct quota_node *node, int slot);
double quota_potential(const struct quota_node *node, int slot);

bool quota_fits(const struct quota_node *node, const struct usage *usage);

/* Whether it is beyond its quota in any of the slots of `usage`. */
bool quota_borrows(const struct quota_node *node, const struct usage *usage);

/* The lowest node, from `node` up, within whose quota the amount would stay; or NULL. */
const struct quota_node *quota_source(const struct quota_node *node, int slot, double amount);

/* The lowest ancestor of `node` that is or holds `other`, in one tree. */
const struct quota_node *quota_meeting(const struct quota_node *node,
                                       const struct quota_node *other);

/* The child of `ancestor` that is or holds `node`. */
const struct quota_node *quota_branch(const struct quota_node *node,
                                      const struct quota_node *ancestor);

/* Fair sharing's measure: what it borrows of its dominant resource, as a share of all that could be
 * borrowed, over its weight. It is 0 just if it borrows nothing. */
double quota_share(const struct quota_node *node);

#endif
