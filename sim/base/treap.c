#include "base/treap.h"

enum { LEFT, RIGHT };

/* Whether the node's least length changed. */
static bool refresh(struct treap_node *node)
{
    fsim_time least = node->length;
    for (int side = LEFT; side <= RIGHT; side++)
        if (node->child[side] && node->child[side]->least_length < least)
            least = node->child[side]->least_length;
    bool changed = least != node->least_length;
    node->least_length = least;
    return changed;
}

static void refresh_upwards(struct treap_node *node)
{
    while (node && refresh(node))
        node = node->parent;
}

static void replace(struct treap *treap, const struct treap_node *old, struct treap_node *node)
{
    struct treap_node *parent = old->parent;
    *(parent ? &parent->child[parent->child[RIGHT] == old] : &treap->root) = node;
    if (node)
        node->parent = parent;
}

static void rotate_up(struct treap *treap, struct treap_node *node)
{
    struct treap_node *parent = node->parent;
    int side = parent->child[RIGHT] == node;
    replace(treap, parent, node);
    parent->child[side] = node->child[!side];
    if (parent->child[side])
        parent->child[side]->parent = parent;
    node->child[!side] = parent;
    parent->parent = node;
    node->least_length = parent->least_length;
    refresh(parent);
}

static struct treap_node *neighbour(struct treap_node *node, int side)
{
    if (node->child[side]) {
        for (node = node->child[side]; node->child[!side];)
            node = node->child[!side];
        return node;
    }
    while (node->parent && node->parent->child[side] == node)
        node = node->parent;
    return node->parent;
}

struct treap_node *treap_next(struct treap_node *node)
{
    return neighbour(node, RIGHT);
}

struct treap_node *treap_previous(struct treap_node *node)
{
    return neighbour(node, LEFT);
}

static void attach(struct treap *treap, struct treap_node *node, treap_before *before,
                   void *context)
{
    /* Most nodes come last, and take one comparison. */
    struct treap_node *parent = treap->last;
    int side = RIGHT;
    if (before(context, node, parent)) {
        for (struct treap_node *at = treap->root; at; at = at->child[side]) {
            parent = at;
            side = !before(context, node, at);
        }
    }
    parent->child[side] = node;
    node->parent = parent;
    if (parent == treap->last && side == RIGHT)
        treap->last = node;
    if (parent == treap->first && side == LEFT)
        treap->first = node;
}

void treap_insert(struct treap *treap, struct treap_node *node, treap_before *before, void *context)
{
    treap->draws = treap->draws * 1664525U + 1013904223U;
    node->child[LEFT] = node->child[RIGHT] = node->parent = NULL;
    node->least_length = node->length;
    node->rank = treap->draws;
    if (!treap->root) {
        treap->root = treap->first = treap->last = node;
        return;
    }
    attach(treap, node, before, context);
    refresh_upwards(node->parent);
    while (node->parent && node->rank < node->parent->rank)
        rotate_up(treap, node);
}

void treap_remove(struct treap *treap, struct treap_node *node)
{
    if (treap->first == node)
        treap->first = neighbour(node, RIGHT);
    if (treap->last == node)
        treap->last = neighbour(node, LEFT);
    while (node->child[LEFT] && node->child[RIGHT])
        rotate_up(treap, node->child[node->child[RIGHT]->rank < node->child[LEFT]->rank]);
    replace(treap, node, node->child[!node->child[LEFT]]);
    refresh_upwards(node->parent);
}

void treap_set_length(struct treap_node *node, fsim_time length)
{
    node->length = length;
    refresh_upwards(node);
}

static struct treap_node *first_under(struct treap_node *node, fsim_time most)
{
    if (!node || node->least_length > most)
        return NULL;
    for (;;) {
        if (node->child[LEFT] && node->child[LEFT]->least_length <= most)
            node = node->child[LEFT];
        else if (node->length <= most)
            return node;
        else
            node = node->child[RIGHT];
    }
}

struct treap_node *treap_first_within(const struct treap *treap, fsim_time most)
{
    return treap->first && treap->first->length <= most ? treap->first
                                                        : first_under(treap->root, most);
}

struct treap_node *treap_next_within(struct treap_node *node, fsim_time most)
{
    for (;;) {
        struct treap_node *found = first_under(node->child[RIGHT], most);
        if (found)
            return found;
        while (node->parent && node->parent->child[RIGHT] == node)
            node = node->parent;
        node = node->parent;
        if (!node || node->length <= most)
            return node;
    }
}

struct treap_node *treap_first_longer(const struct treap *treap, fsim_time length)
{
    struct treap_node *first = NULL;
    for (struct treap_node *node = treap->root; node; node = node->child[node->length <= length])
        first = node->length > length ? node : first;
    return first;
}
