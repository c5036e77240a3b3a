#include "policies/floors/accounts.h"

/* What a team passes up to its parent: its loan, or below 0 its debt. */
static fsim_gpus passed_up(const struct account *account)
{
    return account->balance < account->lend_limit ? account->balance : account->lend_limit;
}

void accounts_charge(struct accounts *accounts, int team, fsim_gpus gpus)
{
    for (; team != CLUSTER && gpus; team = accounts->of[team].parent) {
        struct account *account = &accounts->of[team];
        fsim_gpus before = passed_up(account);
        accounts->withholders -= account->balance > before;
        accounts->borrowers -= account->balance < 0;
        account->balance -= gpus;
        accounts->withholders += account->balance > passed_up(account);
        accounts->borrowers += account->balance < 0;
        gpus = before - passed_up(account);
    }
    accounts->of[CLUSTER].balance -= gpus;
}

static fsim_gpus pool_size(const fsim_host *host, int pool)
{
    fsim_gpus gpus = 0;
    for (int i = 0; i < host->census->nodes; i++) {
        const fsim_node *node = host->node(host, i);
        if (host->census->quota_pools == 1 || node->model == pool)
            gpus += node->gpus * FSIM_GPU;
    }
    return gpus;
}

struct accounts accounts_open(const fsim_host *host, int pool, struct lending lending)
{
    struct account *all = host->allocate(host, (size_t)host->census->teams + 1, sizeof *all);
    struct accounts accounts = {.of = all + 1, .size = pool_size(host, pool)};
    fsim_gpus unfloored = accounts.size;
    for (int i = 0; i < host->census->teams; i++) {
        const fsim_team *team = host->team(host, i);
        const fsim_quota *quota = team->quotas[pool];
        bool lends = lending.lends && (!team->serving || lending.serving_lends);
        accounts.of[i] = (struct account){team->parent, accounts.of[team->parent].depth + 1,
                                          quota->borrow_limit, lends ? quota->lend_limit : 0};
        struct account *parent = &accounts.of[team->parent];
        parent->has_children = true;
        accounts.of[i].next_in_cohort = team->parent == CLUSTER ? i : parent->next_in_cohort;
        parent->next_in_cohort = i;
        accounts.depth = parent->depth < accounts.depth ? accounts.depth : parent->depth + 1;
        accounts_charge(&accounts, i, -quota->floor);
        accounts.oversold |= quota->floor > unfloored;
        unfloored -= quota->floor < unfloored ? quota->floor : unfloored;
    }
    accounts.unfloored = unfloored > lending.barred[pool] ? unfloored - lending.barred[pool] : 0;
    accounts.of[CLUSTER].balance += accounts.unfloored;
    return accounts;
}

/* As if the GPUs were charged. The gate asks this more often than anything else. */
struct judgement accounts_judge(const struct accounts *accounts, int team, fsim_gpus gpus)
{
    int withholders = accounts->withholders;
    for (; team != CLUSTER; team = accounts->of[team].parent) {
        const struct account *account = &accounts->of[team];
        struct account charged = {.lend_limit = account->lend_limit,
                                  .balance = account->balance - gpus};
        if (-charged.balance > account->borrow_limit)
            return (struct judgement){OVER_BORROW_LIMIT, CLUSTER};
        if (charged.balance >= 0)
            return (struct judgement){WITHIN_LIMITS, team};
        withholders -= account->balance > passed_up(account);
        gpus = passed_up(account) - passed_up(&charged);
    }
    bool lacks = accounts->of[CLUSTER].balance < gpus && withholders;
    return (struct judgement){lacks ? NOTHING_TO_BORROW : WITHIN_LIMITS, CLUSTER};
}

/* An ask can use up the floors of its own team and that team's ancestors, and no others. */
struct borrowable accounts_borrowable(const struct accounts *accounts, fsim_gpus largest)
{
    fsim_gpus left = accounts->of[CLUSTER].balance;
    if (!accounts->withholders || left >= largest)
        return (struct borrowable){FSIM_UNLIMITED, 0};
    return (struct borrowable){left, accounts->withholders > accounts->depth
                                         ? accounts->depth + 1
                                         : accounts->withholders};
}

fsim_gpus accounts_withheld_from(const struct accounts *accounts, int team, int other)
{
    while (other != CLUSTER && other != team)
        other = accounts->of[other].parent;
    return other == team ? 0 : accounts->of[team].balance - passed_up(&accounts->of[team]);
}

bool accounts_borrows_against(const struct accounts *accounts, int team, int other)
{
    const struct account *of = accounts->of;
    bool borrows = false;
    bool outside = false;
    while (team != other) {
        if (of[team].depth < of[other].depth) {
            other = of[other].parent;
            outside = true;
        } else if (of[team].balance < 0) {
            team = of[team].parent;
            borrows = true;
        } else {
            return false;
        }
    }
    return outside && (borrows || (team != CLUSTER && of[team].balance < 0));
}

bool accounts_shelters(const struct accounts *accounts, int team, int other)
{
    const struct account *of = accounts->of;
    if (team != other && of[team].balance >= 0)
        return true;
    while (team != other) {
        if (of[team].depth < of[other].depth)
            other = of[other].parent;
        else if (of[team].balance < 0)
            team = of[team].parent;
        else
            return true;
    }
    return false;
}
