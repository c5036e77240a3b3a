#include "policies/kueue/cycle.h"

#include "policies/kueue/stages.h"

#include <math.h>

struct entry {
    struct workload *workload;
    struct assignment assignment;
    struct usage reserved; /* for the rest of the cycle */
    bool evicts;           /* its targets are as good as gone */
};

struct cycle {
    struct kueue *kueue;
    struct tree *tree;
    size_t count;
    int turned_away;
    bool has_changed;
};

void cycles_prepare(struct kueue *kueue)
{
    const fsim_host *host = kueue->host;
    kueue->entries = host->allocate(host, (size_t)kueue->queue_count, sizeof(struct entry));
}

/* A job stands for all that are alike, and so parking it parks them, as in Kueue. */
static void list_heads(const struct kueue *kueue, const struct tree *tree)
{
    const fsim_job *const *jobs;
    size_t count = kueue->host->first_waiting(kueue->host, &jobs);
    for (struct cluster_queue *queue = tree->queues; queue; queue = queue->next)
        queue->heads = NULL;
    while (count--) {
        struct workload *workload = kueue->workloads[jobs[count]->index];
        if (!workload || workload->stage != PENDING || !workload->is_sized ||
            workload->queue->tree != tree)
            continue;
        workload->rank = (int)count;
        workload->next = workload->queue->heads;
        workload->queue->heads = workload;
    }
}

static struct workload *head_of(struct cluster_queue *queue)
{
    while (queue->heads && queue->heads->parked_in == queue->tree->retries)
        queue->heads = queue->heads->next;
    return queue->preemptor ? queue->preemptor : queue->heads;
}

/* Until quota comes back in its tree. The head of a strict queue stays where it is. */
static void park(struct cycle *cycle, struct workload *workload)
{
    struct cluster_queue *queue = workload->queue;
    if (queue->preemptor == workload) {
        queue->preemptor = NULL;
        cycle->has_changed = true;
    }
    if (queue->rules.strict)
        return;
    workload->parked_in = cycle->tree->retries;
    cycle->has_changed = true;
}

static void nominate(struct cycle *cycle)
{
    struct kueue *kueue = cycle->kueue;
    for (struct cluster_queue *queue = cycle->tree->queues; queue; queue = queue->next) {
        struct workload *head = head_of(queue);
        if (!head)
            continue;
        cycle->turned_away++;
        struct entry entry = {head, assign_flavors(kueue, head)};
        /* A queue that can always reclaim need not keep its quota from others meanwhile. */
        if (entry.assignment.outlook == NO_FIT ||
            (entry.assignment.outlook == NO_VICTIMS && queue->rules.reclaim == FSIM_EVICTS_ANY))
            park(cycle, head);
        else
            kueue->entries[cycle->count++] = entry;
    }
}

/* ---- Whose turn it is ---- */

static bool is_ahead(const struct workload *first, const struct workload *second)
{
    return first->priority != second->priority ? first->priority > second->priority
                                               : first->rank < second->rank;
}

/* Lower goes first. Under fair sharing it is the share that `side` would have with the entry; but
 * that counts only if it would borrow what the entry asks for. */
struct claim {
    bool borrows;
    double measure;
};

static struct claim claim_of(const struct kueue *kueue, const struct entry *entry,
                             const struct quota_node *side)
{
    struct claim claim = {false, entry->assignment.borrowing};
    if (!kueue->fair)
        return claim;
    const struct usage *usage = &entry->assignment.demand.usage;
    quota_charge(entry->workload->queue->node, usage, 1);
    claim.borrows = quota_borrows(side, usage);
    claim.measure = quota_share(side);
    quota_charge(entry->workload->queue->node, usage, -1);
    return claim;
}

static int compare_claims(struct claim first, struct claim second)
{
    if (first.borrows != second.borrows)
        return first.borrows - second.borrows;
    return (first.measure > second.measure) - (first.measure < second.measure);
}

/* Each cohort puts forward the best of its children's entries. */
static struct entry *winner_in(const struct kueue *kueue, const struct quota_node *node)
{
    if (node->queue)
        return node->queue->entry;
    struct entry *best = NULL;
    struct claim best_claim = {0};
    for (const struct quota_node *child = node->first_child; child; child = child->next_sibling) {
        struct entry *entry = winner_in(kueue, child);
        if (!entry)
            continue;
        struct claim claim = claim_of(kueue, entry, child);
        int order = best ? compare_claims(claim, best_claim) : -1;
        if (order < 0 || (!order && is_ahead(entry->workload, best->workload))) {
            best = entry;
            best_claim = claim;
        }
    }
    return best;
}

/* ---- One entry's turn ---- */

static void reserve(struct entry *entry, const struct usage *usage)
{
    entry->reserved = *usage;
    quota_charge(entry->workload->queue->node, usage, 1);
}

/* For one that can evict nobody: what it asks for, as far as its queue's limits reach. */
static void reserve_within_limits(struct entry *entry)
{
    struct usage usage = entry->assignment.demand.usage;
    for (int i = 0; i < RESOURCES; i++) {
        const struct balance *own = &entry->workload->queue->node->balances[usage.slots[i]];
        double most = own->quota + (entry->assignment.borrowing ? own->borrow_limit : 0);
        usage.amounts[i] = fmax(fmin(usage.amounts[i], most - own->used), 0);
    }
    reserve(entry, &usage);
}

static bool shares_a_target(const struct kueue *kueue, const struct assignment *assignment)
{
    for (size_t i = 0; i < assignment->target_count; i++)
        if (kueue->targets.items[assignment->first_target + i]->target_in == kueue->cycles)
            return true;
    return false;
}

static void charge_targets(const struct cycle *cycle, const struct entry *own, int sign)
{
    const struct kueue *kueue = cycle->kueue;
    for (const struct entry *at = kueue->entries; at < kueue->entries + cycle->count; at++)
        if (at == own || at->evicts)
            victims_charge(kueue, at->assignment.first_target, at->assignment.target_count, sign);
}

/* After the entries whose turns have come before. */
static bool still_fits(const struct cycle *cycle, const struct entry *entry)
{
    if (shares_a_target(cycle->kueue, &entry->assignment))
        return false;
    charge_targets(cycle, entry, -1);
    bool fits = quota_fits(entry->workload->queue->node, &entry->assignment.demand.usage);
    charge_targets(cycle, entry, 1);
    return fits;
}

static void preempt_for(struct cycle *cycle, struct entry *entry)
{
    struct kueue *kueue = cycle->kueue;
    struct workload *workload = entry->workload;
    bool is_news = false, takes_own = false;
    for (size_t i = 0; i < entry->assignment.target_count; i++) {
        struct workload *victim = kueue->targets.items[entry->assignment.first_target + i];
        victim->target_in = kueue->cycles;
        takes_own |= victim->queue == workload->queue;
        is_news |= stages_preempt(kueue, victim);
    }
    entry->evicts = true;
    reserve(entry, &entry->assignment.demand.usage);
    cycle->has_changed |= is_news;
    /* In a strict queue that is not in order of priority, its victim could get ahead of it. */
    if (!workload->queue->rules.strict || takes_own)
        workload->queue->preemptor = workload;
}

static void take_turn(struct cycle *cycle, struct entry *entry)
{
    struct workload *workload = entry->workload;
    const struct assignment *assignment = &entry->assignment;
    if (assignment->outlook == NO_VICTIMS) {
        reserve_within_limits(entry);
        park(cycle, workload);
    } else if (!still_fits(cycle, entry)) {
        return;
    } else if (assignment->outlook == PREEMPT) {
        preempt_for(cycle, entry);
    } else {
        if (workload->queue->preemptor == workload)
            workload->queue->preemptor = NULL;
        stages_admit(cycle->kueue, workload, assignment);
        cycle->turned_away--;
        cycle->has_changed = cycle->tree->has_stale_heads = true;
        cycle->kueue->awaits_pass = assignment->demand.nodes;
    }
}

static struct cycle run_cycle(struct kueue *kueue, struct tree *tree)
{
    struct cycle cycle = {kueue, tree};
    kueue->cycles++;
    kueue->targets.count = 0;
    if (tree->has_stale_heads)
        list_heads(kueue, tree);
    tree->has_stale_heads = false;
    nominate(&cycle);
    for (size_t i = 0; i < cycle.count; i++)
        kueue->entries[i].workload->queue->entry = &kueue->entries[i];
    for (struct entry *entry; (entry = winner_in(kueue, tree->root));) {
        entry->workload->queue->entry = NULL;
        if (!kueue->awaits_pass)
            take_turn(&cycle, entry);
    }
    for (size_t i = 0; i < cycle.count; i++)
        quota_charge(kueue->entries[i].workload->queue->node, &kueue->entries[i].reserved, -1);
    return cycle;
}

/* Kueue writes down why each head has to wait, one after another, before its next cycle. */
void cycles_run(struct kueue *kueue)
{
    fsim_time now = kueue->host->now(kueue->host);
    struct tree *end = kueue->trees + kueue->tree_count;
    for (struct tree *tree = kueue->trees; tree < end; tree++)
        tree->has_stale_heads = true;
    for (bool again = true; again && kueue->busy_until <= now;) {
        int turned_away = 0;
        again = false;
        for (struct tree *tree = kueue->trees; tree < end && !kueue->awaits_pass; tree++) {
            if (!tree->is_stirred)
                continue;
            struct cycle cycle = run_cycle(kueue, tree);
            again |= tree->is_stirred = cycle.has_changed;
            turned_away += cycle.has_changed ? cycle.turned_away : 0;
        }
        if (turned_away && kueue->turn)
            stages_wake(kueue, kueue->busy_until = now + turned_away * kueue->turn);
    }
}
