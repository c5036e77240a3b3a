/* Who borrows and who lends, in one pool of GPUs. Teams nest as Kueue's cohorts do: a parent pools
 * its own floor with what its children lend, and meets their borrowing from that. */
#ifndef POLICIES_FLOORS_ACCOUNTS_H
#define POLICIES_FLOORS_ACCOUNTS_H

#include "fleetsim/policy.h"

enum { CLUSTER = -1 }; /* the parent of the top teams; its floor is the GPUs in nobody's */

struct account {
    int parent, depth;
    fsim_gpus borrow_limit, lend_limit;
    fsim_gpus balance; /* above 0, unused floor; below, borrowed */
    bool has_children;
    int next_in_cohort; /* a ring of a top team and all that lie within it */
};

struct accounts {
    struct account *of;        /* by team, from CLUSTER up */
    fsim_gpus size, unfloored; /* the pool, and its GPUs in nobody's floor */
    int borrowers;
    int withholders; /* teams with unused floor that they do not lend */
    int depth;       /* of the deepest team */
    bool oversold;   /* the floors add up to more than the pool */
};

struct lending {
    bool lends, serving_lends;
    const fsim_gpus *barred; /* by pool: GPUs that nobody can borrow, as no job may use them */
};

/* With nothing running. */
struct accounts accounts_open(const fsim_host *host, int pool, struct lending lending);

/* `gpus` is negative when they are given back. */
void accounts_charge(struct accounts *accounts, int team, fsim_gpus gpus);

struct judgement {
    enum { WITHIN_LIMITS, OVER_BORROW_LIMIT, NOTHING_TO_BORROW } limit;
    /* The lowest of the team and its ancestors that stays within its floor, or CLUSTER. */
    int owed_at;
};

/* As things would stand with the GPUs charged. It leaves them as they were. */
struct judgement accounts_judge(const struct accounts *accounts, int team, fsim_gpus gpus);

/* All that a judgement, on an ask of up to `largest`, can tell of other cohorts than its own. */
struct borrowable {
    fsim_gpus gpus;
    int withholders;
};

struct borrowable accounts_borrowable(const struct accounts *accounts, fsim_gpus largest);

/* The unused floor that `team` does not lend; 0 if `other` lies within it, and may use it. */
fsim_gpus accounts_withheld_from(const struct accounts *accounts, int team, int other);

/* Whether `team` borrows, as do its ancestors short of the first that is `other`'s too.
 * False if `team` lies within `other`. */
bool accounts_borrows_against(const struct accounts *accounts, int team, int other);

/* Whether a floor covers `team` against `other`: its own, or that of an ancestor which `other`
 * lies outside. */
bool accounts_shelters(const struct accounts *accounts, int team, int other);

#endif
