/* An ordered set whose nodes live inside their owners: a treap. Each node has a length, and knows
 * the least in its subtree, so that a search for a short one passes over the long ones. */
#ifndef BASE_TREAP_H
#define BASE_TREAP_H

#include "fleetsim/types.h"

struct treap_node {
    struct treap_node *child[2], *parent;
    fsim_time length, least_length;
    uint32_t rank;
};

struct treap {
    struct treap_node *root, *first, *last;
    uint32_t draws;
};

#define OWNER_OF(node, type, member) ((type *)(void *)((char *)(node)-offsetof(type, member)))

typedef bool treap_before(void *context, struct treap_node *a, struct treap_node *b);

/* The node goes after those that it ties with. Set its length first. */
void treap_insert(struct treap *treap, struct treap_node *node, treap_before *before,
                  void *context);
void treap_remove(struct treap *treap, struct treap_node *node);
void treap_set_length(struct treap_node *node, fsim_time length);

struct treap_node *treap_next(struct treap_node *node);
struct treap_node *treap_previous(struct treap_node *node);

/* The first node that is no longer than `most`: of the tree, or after `node`. NULL if none. */
struct treap_node *treap_first_within(const struct treap *treap, fsim_time most);
struct treap_node *treap_next_within(struct treap_node *node, fsim_time most);

/* In a tree that is ordered by length. NULL if none is. */
struct treap_node *treap_first_longer(const struct treap *treap, fsim_time length);

#endif
