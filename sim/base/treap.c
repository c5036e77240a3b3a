#include "base/treap.h"

enum { LEFT, RIGHT };

/* Whether the node's least length changed. */
static bool refresh(struct tree_node *node)
{
    fsim_time least = node->length;
    for (int side = LEFT; side <= RIGHT; side++)
        if (node->child[side] && node->child[side]->least_length < least)
            least = node->child[side]->least_length;
    bool changed = least != node->least_length;
    node->least_length = least;
    return changed;
}

static void refresh_upwards(struct tree_node *node)
{
    while (node && refresh(node))
        node = node->parent;
}

static void replace(struct tree *tree, const struct tree_node *old, struct tree_node *node)
{
    struct tree_node *parent = old->parent;
    *(parent ? &parent->child[parent->child[RIGHT] == old] : &tree->root) = node;
    if (node)
        node->parent = parent;
}

static void rotate_up(struct tree *tree, struct tree_node *node)
{
    struct tree_node *parent = node->parent;
    int side = parent->child[RIGHT] == node;
    replace(tree, parent, node);
    parent->child[side] = node->child[!side];
    if (parent->child[side])
        parent->child[side]->parent = parent;
    node->child[!side] = parent;
    parent->parent = node;
    node->least_length = parent->least_length;
    refresh(parent);
}

static struct tree_node *neighbour(struct tree_node *node, int side)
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

struct tree_node *tree_next(struct tree_node *node)
{
    return neighbour(node, RIGHT);
}

struct tree_node *tree_previous(struct tree_node *node)
{
    return neighbour(node, LEFT);
}

static void attach(struct tree *tree, struct tree_node *node, tree_before *before, void *context)
{
    /* Most nodes come last, and take one comparison. */
    struct tree_node *parent = tree->last;
    int side = RIGHT;
    if (before(context, node, parent)) {
        for (struct tree_node *at = tree->root; at; at = at->child[side]) {
            parent = at;
            side = !before(context, node, at);
        }
    }
    parent->child[side] = node;
    node->parent = parent;
    if (parent == tree->last && side == RIGHT)
        tree->last = node;
    if (parent == tree->first && side == LEFT)
        tree->first = node;
}

void tree_insert(struct tree *tree, struct tree_node *node, tree_before *before, void *context)
{
    tree->draws = tree->draws * 1664525U + 1013904223U;
    node->child[LEFT] = node->child[RIGHT] = node->parent = NULL;
    node->least_length = node->length;
    node->rank = tree->draws;
    if (!tree->root) {
        tree->root = tree->first = tree->last = node;
        return;
    }
    attach(tree, node, before, context);
    refresh_upwards(node->parent);
    while (node->parent && node->rank < node->parent->rank)
        rotate_up(tree, node);
}

void tree_remove(struct tree *tree, struct tree_node *node)
{
    if (tree->first == node)
        tree->first = neighbour(node, RIGHT);
    if (tree->last == node)
        tree->last = neighbour(node, LEFT);
    while (node->child[LEFT] && node->child[RIGHT])
        rotate_up(tree, node->child[node->child[RIGHT]->rank < node->child[LEFT]->rank]);
    replace(tree, node, node->child[!node->child[LEFT]]);
    refresh_upwards(node->parent);
}

void tree_set_length(struct tree_node *node, fsim_time length)
{
    node->length = length;
    refresh_upwards(node);
}

static struct tree_node *first_under(struct tree_node *node, fsim_time most)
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

struct tree_node *tree_first_within(const struct tree *tree, fsim_time most)
{
    return tree->first && tree->first->length <= most ? tree->first : first_under(tree->root, most);
}

struct tree_node *tree_next_within(struct tree_node *node, fsim_time most)
{
    for (;;) {
        struct tree_node *found = first_under(node->child[RIGHT], most);
        if (found)
            return found;
        while (node->parent && node->parent->child[RIGHT] == node)
            node = node->parent;
        node = node->parent;
        if (!node || node->length <= most)
            return node;
    }
}

struct tree_node *tree_first_longer(const struct tree *tree, fsim_time length)
{
    struct tree_node *first = NULL;
    for (struct tree_node *node = tree->root; node; node = node->child[node->length <= length])
        first = node->length > length ? node : first;
    return first;
}
