/* An ordered set whose nodes live inside their owners: a treap. Each node has a length, and knows
 * the least in its subtree, so that a search for a short one passes over the long ones. */
#ifndef BASE_TREAP_H
#define BASE_TREAP_H

#include "fleetsim/types.h"

struct tree_node {
    struct tree_node *child[2], *parent;
    fsim_time length, least_length;
    uint32_t rank;
};

struct tree {
    struct tree_node *root, *first, *last;
    uint32_t draws;
};

#define OWNER_OF(node, type, member) ((type *)(void *)((char *)(node)-offsetof(type, member)))

typedef bool tree_before(void *context, struct tree_node *a, struct tree_node *b);

/* The node goes after those that it ties with. Set its length first. */
void tree_insert(struct tree *tree, struct tree_node *node, tree_before *before, void *context);
void tree_remove(struct tree *tree, struct tree_node *node);
void tree_set_length(struct tree_node *node, fsim_time length);

struct tree_node *tree_next(struct tree_node *node);
struct tree_node *tree_previous(struct tree_node *node);

/* The first node that is no longer than `most`: of the tree, or after `node`. NULL if none. */
struct tree_node *tree_first_within(const struct tree *tree, fsim_time most);
struct tree_node *tree_next_within(struct tree_node *node, fsim_time most);

/* In a tree that is ordered by length. NULL if none is. */
struct tree_node *tree_first_longer(const struct tree *tree, fsim_time length);

#endif
