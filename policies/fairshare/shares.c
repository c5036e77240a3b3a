#include "policies/fairshare/shares.h"

#include <math.h>
#include <stddef.h>

static double among_siblings(const struct association *association)
{
    return association->shares > 0 ? association->shares / association->parent->child_shares : 0;
}

void shares_link(struct shares *shares, struct association **links)
{
    struct association *all = shares->all;
    for (struct association *at = all + shares->count; --at > all;) {
        at->users += at->is_user;
        at->parent->users += at->users;
        at->parent->usage += at->usage;
        at->parent->child_count++;
        at->parent->child_shares += at->shares;
    }
    for (struct association *at = all; at < all + shares->count; at++) {
        at->children = links;
        links += at->child_count;
        at->child_count = 0;
        at->entitled = at->parent ? at->parent->entitled * among_siblings(at) : 1;
        if (at->parent && at->users)
            at->parent->children[at->parent->child_count++] = at;
    }
    shares->round = 1;
}

static double usage_of(const struct shares *shares, const struct association *association)
{
    return shares->usage_of ? shares->usage_of(shares->context, (int)(association - shares->all))
                            : association->usage;
}

/* Siblings share both denominators of Slurm's LF, so these order them as it does. */
static double level_of(const struct shares *shares, const struct association *association)
{
    if (association->shares == 0)
        return association->follows_team ? (double)INFINITY : 0;
    double usage = usage_of(shares, association);
    return usage > 0 ? association->shares / usage : (double)INFINITY;
}

/* Equal usage may have been added up in different steps, and so differ in its last digits. */
static bool are_tied(const struct association *a, const struct association *b)
{
    const double rounding = 1 + 1e-9;
    return a->level <= b->level * rounding && b->level <= a->level * rounding;
}

static bool goes_before(const struct association *a, const struct association *b)
{
    if (!are_tied(a, b))
        return a->level > b->level;
    return a->is_user != b->is_user ? a->is_user : a < b;
}

/* By insertion, since the order of the last time nearly holds. Separate loops let the cache misses
 * of a large tree overlap. */
static void sort_children(const struct shares *shares, struct association *parent)
{
    struct association **children = parent->children;
    for (int i = 0; i < parent->child_count; i++) {
        __builtin_prefetch(&children[i]->shares);
        __builtin_prefetch(&children[i]->level);
    }
    for (int i = 0; i < parent->child_count; i++)
        children[i]->level = level_of(shares, children[i]);
    for (int i = 1; i < parent->child_count; i++) {
        struct association *child = children[i];
        int at = i;
        for (; at && goes_before(child, children[at - 1]); at--)
            children[at] = children[at - 1];
        children[at] = child;
    }
}

/* Gives each child its place among all users. */
static void open_up(const struct shares *shares, struct association *parent)
{
    if (parent->sorted_in == shares->round)
        return;
    if (parent->parent)
        open_up(shares, parent->parent);
    parent->sorted_in = shares->round;
    sort_children(shares, parent);
    struct association *last = NULL;
    for (int i = 0; i < parent->child_count; last = parent->children[i++]) {
        struct association *child = parent->children[i];
        child->ahead = last ? last->ahead + last->users : parent->ahead;
        child->tied_to = !last ? parent->tied_to : are_tied(child, last) ? last : NULL;
    }
}

static struct association *last_user(const struct shares *shares, struct association *at)
{
    for (; !at->is_user; at = at->children[at->child_count - 1])
        open_up(shares, at);
    return at;
}

/* Tied users share the rank of the first of them. */
double shares_fair_tree(struct shares *shares, int user)
{
    struct association *asked = &shares->all[user];
    struct association *first = asked;
    open_up(shares, asked->parent);
    while (first->tied_to && first->ranked_in != shares->round)
        first = last_user(shares, first->tied_to);
    int rank = first->tied_to ? first->rank : shares->all->users - first->ahead;
    for (struct association *at = asked; at != first; at = last_user(shares, at->tied_to)) {
        at->rank = rank;
        at->ranked_in = shares->round;
    }
    return (double)rank / shares->all->users;
}

static double effective_usage(const struct shares *shares, const struct association *association)
{
    double total = usage_of(shares, shares->all);
    double own = total > 0 ? usage_of(shares, association) / total : 0;
    if (association->parent == shares->all)
        return own;
    return own + (effective_usage(shares, association->parent) - own) * among_siblings(association);
}

double shares_classic(struct shares *shares, int user)
{
    const struct association *at = &shares->all[user];
    if (at->follows_team)
        at = at->parent;
    return at->entitled > 0 ? exp2(-effective_usage(shares, at) / at->entitled) : 0;
}
