#include "policies/kueue/assign.h"

/* What the workload would take of one of its queue's choices. */
static struct usage usage_in(const struct workload *workload, int index)
{
    const struct choice *choice = &workload->queue->choices[index];
    const double amounts[RESOURCES] = {workload->gpus[index],
                                       quota_units(CPUS, workload->job->cpus),
                                       quota_units(MEMORY, workload->job->mem_gb)};
    struct usage usage;
    for (enum resource resource = 0; resource < RESOURCES; resource++) {
        usage.slots[resource] = slot_of(choice->flavor, resource);
        usage.amounts[resource] = choice->covers[resource] ? amounts[resource] : 0;
    }
    return usage;
}

/* CPUs and memory need no quota in a queue that has none of them. */
static bool needs_quota(const struct workload *workload, enum resource resource)
{
    const fsim_job *job = workload->job;
    if (resource == GPUS)
        return job->gpus > 0;
    return workload->queue->covers[resource] &&
           quota_units(resource, resource == CPUS ? job->cpus : job->mem_gb) > 0;
}

static bool is_eligible(const struct workload *workload, int index, enum resource resource)
{
    return workload->queue->choices[index].covers[resource] && workload->gpus[index] >= 0;
}

static bool could_ever_fit(const struct workload *workload, int index)
{
    struct usage usage = usage_in(workload, index);
    for (int i = 0; i < RESOURCES; i++)
        if (usage.amounts[i] > quota_potential(workload->queue->node, usage.slots[i]))
            return false;
    return true;
}

const char *assign_size(struct kueue *kueue, struct workload *workload)
{
    const struct cluster_queue *queue = workload->queue;
    bool has_nodes[RESOURCES] = {false}, has_quota[RESOURCES] = {false};
    for (int i = 0; i < queue->choice_count; i++) {
        const struct choice *choice = &queue->choices[i];
        fsim_trial trial = {sizeof trial, kueue->flavors[choice->flavor].nodes, .empty = true};
        fsim_ask ask = {0};
        /* A flavor of CPUs and memory alone does not say where a job's GPUs are. */
        bool runs = (workload->job->gpus && !choice->covers[GPUS]) ||
                    kueue->host->would_fit(kueue->host, workload->job, &trial, &ask);
        workload->gpus[i] = (double)ask.gpus;
        bool fits = runs && could_ever_fit(workload, i);
        workload->gpus[i] = fits ? workload->gpus[i] : -1;
        for (int resource = 0; resource < RESOURCES; resource++) {
            has_nodes[resource] |= runs && choice->covers[resource];
            has_quota[resource] |= fits && choice->covers[resource];
        }
    }
    workload->is_sized = true;
    for (enum resource resource = 0; resource < RESOURCES; resource++)
        if (needs_quota(workload, resource) && !has_quota[resource])
            return has_nodes[resource]
                       ? "it is larger than its queue's quota and all that it may borrow"
                       : "its queue has no flavor on whose nodes it could run";
    return NULL;
}

struct prospect {
    enum outlook outlook;
    int borrowing;
};

static bool is_better(const fsim_queue *rules, struct prospect first, struct prospect second)
{
    bool both_get_in = first.outlook > NO_VICTIMS && second.outlook > NO_VICTIMS;
    if (first.outlook == second.outlook ||
        (both_get_in && rules->prefers_evicting && first.borrowing != second.borrowing))
        return first.outlook != NO_FIT && first.borrowing < second.borrowing;
    return first.outlook > second.outlook;
}

static int borrowing_for(const struct cluster_queue *queue, int slot, double amount)
{
    const struct quota_node *source = quota_source(queue->node, slot, amount);
    return (source ? source : queue->tree->root)->height;
}

static bool may_seek_victims(const struct kueue *kueue, const struct cluster_queue *queue, int slot,
                             double amount)
{
    const struct quota_node *source = quota_source(queue->node, slot, amount);
    return amount <= queue->node->balances[slot].quota || (source && source->parent) ||
           queue->rules.evicts_to_borrow ||
           (kueue->fair && queue->rules.reclaim != FSIM_EVICTS_NONE);
}

/* For one resource by itself. */
static struct prospect prospect_for(struct kueue *kueue, const struct workload *workload,
                                    enum resource resource, int slot, double amount)
{
    const struct cluster_queue *queue = workload->queue;
    if (amount <= quota_available(queue->node, slot))
        return (struct prospect){FIT, borrowing_for(queue, slot, amount)};
    if (!may_seek_victims(kueue, queue, slot, amount))
        return (struct prospect){NO_FIT};
    struct demand demand = {workload};
    demand.usage.slots[resource] = slot;
    demand.usage.amounts[resource] = amount;
    demand.lacking = demand.usage;
    size_t first = kueue->targets.count;
    size_t count = victims_find(kueue, &demand);
    victims_charge(kueue, first, count, -1);
    struct prospect prospect = {count ? RECLAIM : NO_VICTIMS, borrowing_for(queue, slot, amount)};
    victims_charge(kueue, first, count, 1);
    while (kueue->targets.count > first)
        if (kueue->targets.items[--kueue->targets.count]->queue == queue)
            prospect.outlook = PREEMPT;
    return prospect;
}

struct option {
    int choice;
    struct usage usage, lacking;
    struct prospect worst; /* of its resources */
    int borrowing;         /* the most of any */
};

static struct option try_choice(struct kueue *kueue, const struct workload *workload, int choice)
{
    struct usage usage = usage_in(workload, choice);
    struct option option = {choice, usage, usage, {FIT}};
    for (enum resource i = 0; i < RESOURCES && option.worst.outlook != NO_FIT; i++) {
        if (usage.amounts[i] <= 0)
            continue;
        struct prospect one = prospect_for(kueue, workload, i, usage.slots[i], usage.amounts[i]);
        if (is_better(&workload->queue->rules, option.worst, one))
            option.worst = one;
        option.borrowing = one.borrowing > option.borrowing ? one.borrowing : option.borrowing;
        option.lacking.amounts[i] *= one.outlook != FIT;
    }
    return option;
}

static bool ends_search(const fsim_queue *rules, struct prospect prospect)
{
    return (prospect.outlook == FIT || (prospect.outlook > NO_VICTIMS && rules->evicts_at_once)) &&
           !(prospect.borrowing && rules->avoids_borrowing);
}

/* Among the flavors that cover the resource, in the queue's order. */
static struct option best_option(struct kueue *kueue, const struct workload *workload,
                                 enum resource resource)
{
    const struct cluster_queue *queue = workload->queue;
    struct option best = {.worst = {NO_FIT}};
    for (int i = 0; i < queue->choice_count; i++) {
        if (!is_eligible(workload, i, resource))
            continue;
        struct option option = try_choice(kueue, workload, i);
        const struct flavor *flavor = &kueue->flavors[queue->choices[i].flavor];
        /* With quota and no place, it needs victims on the flavor's nodes. */
        struct demand demand = {workload, option.usage, option.usage, flavor->nodes};
        if (option.worst.outlook == FIT && flavor->topology &&
            (resource == GPUS || !workload->job->gpus) &&
            !victims_leave_room(kueue, &demand, kueue->targets.count)) {
            option.lacking = option.usage;
            size_t count = victims_find(kueue, &demand);
            kueue->targets.count -= count;
            option.worst.outlook = count ? PREEMPT : NO_VICTIMS;
        }
        if (ends_search(&queue->rules, option.worst))
            return option;
        if (is_better(&queue->rules, option.worst, best.worst))
            best = option;
    }
    return best;
}

static void adopt(struct kueue *kueue, struct assignment *assignment, const struct option *option)
{
    struct demand *demand = &assignment->demand;
    for (int i = 0; i < RESOURCES; i++) {
        if (option->usage.amounts[i] <= 0 || demand->usage.amounts[i] > 0)
            continue;
        demand->usage.slots[i] = demand->lacking.slots[i] = option->usage.slots[i];
        demand->usage.amounts[i] = option->usage.amounts[i];
        demand->lacking.amounts[i] = option->lacking.amounts[i];
    }
    if (option->worst.outlook < assignment->outlook)
        assignment->outlook = option->worst.outlook;
    if (option->borrowing > assignment->borrowing)
        assignment->borrowing = option->borrowing;
    if (assignment->flavor != NO_FLAVOR)
        return;
    assignment->flavor = demand->workload->queue->choices[option->choice].flavor;
    if (kueue->flavors[assignment->flavor].topology)
        demand->nodes = kueue->flavors[assignment->flavor].nodes;
}

struct assignment assign_flavors(struct kueue *kueue, const struct workload *workload)
{
    struct assignment assignment = {{workload}, FIT, NO_FLAVOR};
    for (enum resource i = 0; i < RESOURCES && assignment.outlook != NO_FIT; i++) {
        if (!needs_quota(workload, i) || assignment.demand.usage.amounts[i] > 0)
            continue;
        struct option option = best_option(kueue, workload, i);
        adopt(kueue, &assignment, &option);
    }
    assignment.first_target = kueue->targets.count;
    if (assignment.outlook != FIT && assignment.outlook != NO_FIT) {
        assignment.target_count = victims_find(kueue, &assignment.demand);
        assignment.outlook = assignment.target_count ? PREEMPT : NO_VICTIMS;
    }
    return assignment;
}
