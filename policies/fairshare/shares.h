/* A tree of shares, and the fair-share factors that Slurm draws from its usage. A factor is worked
 * out when it is asked for, from the part of the tree that bears on it. */
#ifndef POLICIES_FAIRSHARE_SHARES_H
#define POLICIES_FAIRSHARE_SHARES_H

#include <stdbool.h>
#include <stdint.h>

/* A team, or one user in one team. */
struct association {
    struct association *parent; /* NULL at the root */
    double shares;
    double usage; /* its own, until shares_link adds its children's */
    bool is_user;
    bool follows_team; /* a user with no shares of its own, who stands as its team does */

    /* From shares_link on. */
    struct association **children; /* those with users */
    int child_count, users;
    double child_shares;
    double entitled; /* its share of the whole cluster */

    /* Once its parent's children are sorted. */
    double level;
    int ahead;                     /* users that come before its first */
    struct association *tied_to;   /* whose last user shares a rank with its first; or NULL */
    uint64_t sorted_in, ranked_in; /* rounds: of its own children, and of its own rank */
    int rank;
};

struct shares {
    struct association *all; /* the root comes first, and a parent before its children */
    int count;
    uint64_t round; /* raise it when usage has changed */
    /* An association's usage with its children's. If this is NULL, `usage` stands. */
    double (*usage_of)(void *context, int index);
    void *context;
};

/* `links` has room for all the associations. */
void shares_link(struct shares *shares, struct association **links);

/* A user's factor, from 0 to 1. */
double shares_fair_tree(struct shares *shares, int user);
double shares_classic(struct shares *shares, int user);

#endif
