#include "policies/kueue/quota.h"

#include <math.h>

/* A borrower of weight 0 comes after every other. Kueue takes no other weight below 1e-9. */
#define LEAST_WEIGHT 1e-30

double quota_units(enum resource resource, double amount)
{
    static const double UNITS[RESOURCES] = {(double)FSIM_GPU, 1000, 1024};
    return amount > 0 ? round(amount * UNITS[resource]) : 0;
}

static void add_up(struct quota_node *node)
{
    for (struct quota_node *child = node->first_child; child; child = child->next_sibling) {
        add_up(child);
        node->height = child->height < node->height ? node->height : child->height + 1;
        for (int slot = 0; slot < node->slots; slot++)
            node->balances[slot].quota += child->balances[slot].quota - child->balances[slot].kept;
    }
    for (struct balance *at = node->balances; at < node->balances + node->slots; at++)
        at->kept = fmax(at->quota - at->lend_limit, 0);
}

static void find_lendable(struct quota_node *node)
{
    for (int slot = 0; slot < node->slots; slot++)
        node->lendable[slot % RESOURCES] += quota_potential(node, slot);
    for (struct quota_node *child = node->first_child; child; child = child->next_sibling)
        find_lendable(child);
}

void quota_settle(struct quota_node *root)
{
    add_up(root);
    find_lendable(root);
}

static double kept_unused(const struct balance *balance)
{
    return balance->kept > balance->used ? balance->kept - balance->used : 0;
}

static double passed_up(const struct balance *balance)
{
    return balance->used > balance->kept ? balance->used - balance->kept : 0;
}

void quota_charge(struct quota_node *node, const struct usage *usage, int sign)
{
    for (int resource = 0; resource < RESOURCES; resource++) {
        double amount = sign * usage->amounts[resource];
        for (struct quota_node *at = node; at && amount != 0; at = at->parent) {
            struct balance *balance = &at->balances[usage->slots[resource]];
            double before = passed_up(balance);
            balance->used += amount;
            amount = passed_up(balance) - before;
        }
    }
}

double quota_available(const struct quota_node *node, int slot)
{
    const struct balance *own = &node->balances[slot];
    if (!node->parent)
        return own->quota - own->used;
    return fmin(own->quota + own->borrow_limit - own->used,
                kept_unused(own) + quota_available(node->parent, slot));
}

double quota_potential(const struct quota_node *node, int slot)
{
    const struct balance *own = &node->balances[slot];
    if (!node->parent)
        return own->quota;
    return fmin(own->quota + own->borrow_limit, own->kept + quota_potential(node->parent, slot));
}

bool quota_fits(const struct quota_node *node, const struct usage *usage)
{
    for (int i = 0; i < RESOURCES; i++)
        if (usage->amounts[i] > 0 && usage->amounts[i] > quota_available(node, usage->slots[i]))
            return false;
    return true;
}

bool quota_borrows(const struct quota_node *node, const struct usage *usage)
{
    for (int i = 0; i < RESOURCES; i++) {
        const struct balance *balance = &node->balances[usage->slots[i]];
        if (usage->amounts[i] > 0 && balance->used > balance->quota)
            return true;
    }
    return false;
}

const struct quota_node *quota_source(const struct quota_node *node, int slot, double amount)
{
    for (; node; node = node->parent) {
        const struct balance *balance = &node->balances[slot];
        if (balance->used + amount <= balance->quota)
            break;
        amount -= kept_unused(balance);
    }
    return node;
}

const struct quota_node *quota_meeting(const struct quota_node *node,
                                       const struct quota_node *other)
{
    while (node != other) {
        if (node->height < other->height)
            node = node->parent;
        else
            other = other->parent;
    }
    return node;
}

const struct quota_node *quota_branch(const struct quota_node *node,
                                      const struct quota_node *ancestor)
{
    while (node->parent != ancestor)
        node = node->parent;
    return node;
}

double quota_share(const struct quota_node *node)
{
    double dominant = 0;
    for (int resource = 0; node->parent && resource < RESOURCES; resource++) {
        double borrowed = 0;
        for (int slot = resource; slot < node->slots; slot += RESOURCES) {
            const struct balance *balance = &node->balances[slot];
            borrowed += balance->used > balance->quota ? balance->used - balance->quota : 0;
        }
        if (borrowed > 0 && node->parent->lendable[resource] > 0)
            dominant = fmax(dominant, borrowed / node->parent->lendable[resource]);
    }
    return dominant / fmax(node->weight, LEAST_WEIGHT);
}
