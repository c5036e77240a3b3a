#include "policies/kueue/victims.h"

#include <string.h>

/* A victim may win its quota back before its preemptor gets it, and lose it again, until some other
 * job ends. The replay would kill it for making no progress, so it is left in peace before that. */
enum { MOST_FLAPS = 50 };

/* Of a queue in a classic search. The lower gives its workloads first. */
enum standing {
    OUTRANKED, /* it borrows quota that lies nearer to the preemptor */
    RIVAL,     /* it borrows, and only priorities tell the two apart */
    OWN
};

struct search {
    struct kueue *kueue;
    const struct demand *demand;
    struct cluster_queue *own;
    size_t first;    /* of its targets */
    bool may_borrow; /* once they are gone */
};

bool victims_go_before(const struct workload *first, const struct workload *second)
{
    if (first->is_evicted != second->is_evicted)
        return first->is_evicted;
    return first->priority != second->priority ? first->priority < second->priority
                                               : first->admission > second->admission;
}

void victims_charge(const struct kueue *kueue, size_t first, size_t count, int sign)
{
    for (size_t i = first; i < first + count; i++)
        quota_charge(kueue->targets.items[i]->queue->node, &kueue->targets.items[i]->usage, sign);
}

bool victims_leave_room(struct kueue *kueue, const struct demand *demand, size_t first)
{
    fsim_trial trial = {sizeof trial, demand->nodes, .gone = kueue->gone};
    for (size_t i = first; demand->nodes && i < kueue->targets.count; i++)
        if (kueue->targets.items[i]->runs)
            kueue->gone[trial.gone_count++] = kueue->targets.items[i]->job;
    return !demand->nodes ||
           kueue->host->would_fit(kueue->host, demand->workload->job, &trial, &(fsim_ask){0});
}

/* ---- What both ways of searching share ---- */

/* The preemptor's usage is on the books throughout a search. */
static bool fits(const struct search *search)
{
    struct quota_node *node = search->own->node;
    const struct usage *usage = &search->demand->usage;
    if (!search->may_borrow && quota_borrows(node, usage))
        return false;
    quota_charge(node, usage, -1);
    bool has_quota = quota_fits(node, usage);
    quota_charge(node, usage, 1);
    return has_quota && victims_leave_room(search->kueue, search->demand, search->first);
}

static void add_target(struct kueue *kueue, struct workload *victim)
{
    struct workload_list *targets = &kueue->targets;
    if (targets->count == targets->room) {
        const fsim_host *host = kueue->host;
        targets->room = 2 * targets->room + 16;
        struct workload **items = host->allocate(host, targets->room, sizeof(struct workload *));
        if (targets->count)
            memcpy(items, targets->items, targets->count * sizeof(struct workload *));
        targets->items = items;
        kueue->gone = host->allocate(host, targets->room, sizeof(const fsim_job *));
    }
    targets->items[targets->count++] = victim;
    victim->is_taken = true;
    quota_charge(victim->queue->node, &victim->usage, -1);
}

/* True once the preemptor fits. */
static bool take(const struct search *search, struct workload *victim)
{
    add_target(search->kueue, victim);
    return fits(search);
}

static struct workload *drop_target(struct kueue *kueue, size_t index)
{
    struct workload *victim = kueue->targets.items[index];
    kueue->targets.items[index] = kueue->targets.items[--kueue->targets.count];
    victim->is_taken = false;
    quota_charge(victim->queue->node, &victim->usage, 1);
    return victim;
}

static void spare_the_unnecessary(const struct search *search)
{
    for (size_t i = search->kueue->targets.count - 1; i-- > search->first;) {
        struct workload *spared = drop_target(search->kueue, i);
        if (!fits(search))
            add_target(search->kueue, spared);
    }
}

static void spare_all(const struct search *search)
{
    while (search->kueue->targets.count > search->first)
        drop_target(search->kueue, search->kueue->targets.count - 1);
}

static bool holds_what_is_lacking(const struct workload *holder, const struct usage *lacking)
{
    for (int i = 0; i < RESOURCES; i++)
        if (lacking->amounts[i] > 0 && holder->usage.amounts[i] > 0 &&
            holder->usage.slots[i] == lacking->slots[i])
            return true;
    return false;
}

static bool may_take(const struct search *search, const struct workload *holder)
{
    const struct workload *preemptor = search->demand->workload;
    const fsim_queue *rules = &search->own->rules;
    fsim_evicts evicts = holder->queue == search->own ? rules->within : rules->reclaim;
    bool is_lower = holder->priority < preemptor->priority;
    bool is_newer = holder->priority == preemptor->priority && holder->arrival > preemptor->arrival;
    if (holder->is_taken || (holder->flaps >= MOST_FLAPS && !holder->is_evicted) ||
        (holder->job && !holder->job->preemptible) ||
        !holds_what_is_lacking(holder, &search->demand->lacking))
        return false;
    if (holder->queue->standing == RIVAL && search->may_borrow &&
        (!is_lower || (double)holder->priority > rules->evicts_up_to))
        return false;
    return evicts == FSIM_EVICTS_ANY || is_lower ||
           (evicts == FSIM_EVICTS_LOWER_OR_NEWER && is_newer);
}

/* Moves the queue's candidate to the first that may be taken, from `holder` on. */
static void seek(const struct search *search, struct cluster_queue *queue, struct workload *holder)
{
    while (holder && !may_take(search, holder))
        holder = TAILQ_NEXT(holder, among_holders);
    queue->candidate = holder;
}

static struct workload *pop_candidate(const struct search *search, struct cluster_queue *queue)
{
    struct workload *candidate = queue->candidate;
    seek(search, queue, TAILQ_NEXT(candidate, among_holders));
    return candidate;
}

static void list_candidates(const struct search *search)
{
    const fsim_queue *rules = &search->own->rules;
    for (struct cluster_queue *queue = search->own->tree->queues; queue; queue = queue->next) {
        bool is_open = queue == search->own
                           ? rules->within != FSIM_EVICTS_NONE
                           : rules->reclaim != FSIM_EVICTS_NONE &&
                                 quota_borrows(queue->node, &search->demand->lacking);
        if (queue->standing == RIVAL && search->may_borrow && !rules->evicts_to_borrow)
            is_open = false;
        seek(search, queue, is_open ? TAILQ_FIRST(&queue->holders) : NULL);
    }
}

/* ---- Classic preemption ---- */

/* Whether the queue borrows, as does each of its cohorts that the preemptor is outside. */
static bool is_exposed(const struct search *search, const struct cluster_queue *queue)
{
    const struct quota_node *meeting = quota_meeting(queue->node, search->own->node);
    for (const struct quota_node *node = queue->node; node != meeting; node = node->parent)
        if (!quota_borrows(node, &search->demand->lacking))
            return false;
    return true;
}

static void rank_queues(const struct search *search)
{
    const struct quota_node *source = search->own->node;
    while (source && quota_borrows(source, &search->demand->usage))
        source = source->parent;
    for (struct cluster_queue *queue = search->own->tree->queues; queue; queue = queue->next) {
        const struct quota_node *meeting = quota_meeting(queue->node, search->own->node);
        queue->standing = queue == search->own                         ? OWN
                          : source && source->height < meeting->height ? OUTRANKED
                                                                       : RIVAL;
    }
}

static bool gives_before(const struct cluster_queue *first, const struct cluster_queue *second)
{
    if (first->candidate->is_evicted == second->candidate->is_evicted &&
        first->standing != second->standing)
        return first->standing < second->standing;
    return victims_go_before(first->candidate, second->candidate);
}

static struct cluster_queue *next_to_give(const struct search *search)
{
    struct cluster_queue *best = NULL;
    for (struct cluster_queue *queue = search->own->tree->queues; queue; queue = queue->next)
        if (queue->candidate && (!best || gives_before(queue, best)) && is_exposed(search, queue))
            best = queue;
    return best;
}

static bool attempt(struct search *search, bool may_borrow)
{
    /* Only its own victims could bring it back within its quota. */
    if (!may_borrow && search->own->rules.within == FSIM_EVICTS_NONE &&
        quota_borrows(search->own->node, &search->demand->usage))
        return false;
    search->may_borrow = may_borrow;
    list_candidates(search);
    for (struct cluster_queue *queue; (queue = next_to_give(search));)
        if (take(search, pop_candidate(search, queue)))
            return true;
    spare_all(search);
    return false;
}

/* Before the preemptor's own usage is added. */
static bool is_under_quota(const struct search *search)
{
    const struct usage *lacking = &search->demand->lacking;
    for (int i = 0; i < RESOURCES; i++) {
        const struct balance *balance = &search->own->node->balances[lacking->slots[i]];
        if (lacking->amounts[i] > 0 && balance->used - lacking->amounts[i] >= balance->quota)
            return false;
    }
    return true;
}

/* A preemptor that stays within its quota may take more of its rivals' workloads than one that
 * borrows, so there are two ways to try. */
static bool search_classic(struct search *search)
{
    bool forbidden = !search->own->rules.evicts_to_borrow;
    rank_queues(search);
    if (forbidden && !is_under_quota(search))
        return attempt(search, true);
    search->may_borrow = false;
    list_candidates(search);
    bool found[OWN + 1] = {false};
    for (struct cluster_queue *queue = search->own->tree->queues; queue; queue = queue->next)
        found[queue->standing] |= queue->candidate && is_exposed(search, queue);
    if (!found[OUTRANKED] && !found[RIVAL])
        return attempt(search, true);
    bool borrows_first = !forbidden || found[OUTRANKED];
    return attempt(search, borrows_first) || attempt(search, !borrows_first);
}

/* ---- Fair sharing ---- */

static bool has_greater_claim(const struct search *search, const struct quota_node *node,
                              const struct quota_node *best)
{
    if (!node->queue || !best->queue)
        return !node->queue;
    if (node->queue->candidate->is_evicted == best->queue->candidate->is_evicted &&
        (node->queue == search->own || best->queue == search->own))
        return best->queue == search->own;
    return victims_go_before(node->queue->candidate, best->queue->candidate);
}

/* Down from `node`, always into the child with the highest share that has a candidate. */
static struct cluster_queue *greediest(const struct search *search, struct quota_node *node)
{
    if (node->queue)
        return node->queue->candidate ? node->queue : NULL;
    for (;;) {
        struct quota_node *best = NULL;
        double highest = 0;
        for (struct quota_node *child = node->first_child; child; child = child->next_sibling) {
            if (child->queue ? !child->queue->candidate : child->exhausted)
                continue;
            double share = quota_share(child);
            if (share <= 0 && quota_meeting(child, search->own->node) != child)
                continue;
            if (!best || share > highest ||
                (share >= highest && has_greater_claim(search, child, best))) {
                best = child;
                highest = share;
            }
        }
        struct cluster_queue *queue = best ? greediest(search, best) : NULL;
        if (queue || !best)
            return queue;
        best->exhausted = true;
    }
}

static void refresh(struct quota_node *node)
{
    node->exhausted = false;
    for (struct quota_node *child = node->first_child; child; child = child->next_sibling)
        refresh(child);
}

/* The shares of the two sides, where their ways up the tree meet. */
struct sides {
    double own, other;
};

static struct sides sides_with(const struct search *search, const struct cluster_queue *queue)
{
    const struct quota_node *meeting = quota_meeting(queue->node, search->own->node);
    return (struct sides){quota_share(quota_branch(search->own->node, meeting)),
                          quota_share(quota_branch(queue->node, meeting))};
}

/* LessThanOrEqualToFinalShare: the first whose loss leaves its side no lower than the preemptor's.
 */
static struct workload *pop_fair_victim(const struct search *search, struct cluster_queue *queue)
{
    struct sides before = sides_with(search, queue);
    while (queue->candidate && before.own <= before.other) {
        struct workload *candidate = pop_candidate(search, queue);
        quota_charge(queue->node, &candidate->usage, -1);
        double after = sides_with(search, queue).other;
        quota_charge(queue->node, &candidate->usage, 1);
        if (before.own <= after)
            return candidate;
    }
    return queue->candidate = NULL;
}

static bool search_fair(struct search *search)
{
    struct quota_node *root = search->own->tree->root;
    bool is_entitled = !quota_borrows(search->own->node, &search->demand->lacking);
    search->may_borrow = true;
    list_candidates(search);
    refresh(root);
    for (struct cluster_queue *queue; (queue = greediest(search, root));) {
        struct workload *victim = queue == search->own || is_entitled
                                      ? pop_candidate(search, queue)
                                      : pop_fair_victim(search, queue);
        if (victim && take(search, victim))
            return true;
    }
    /* LessThanInitialShare: then one more of each queue whose side is above the preemptor's. */
    list_candidates(search);
    refresh(root);
    search->own->candidate = NULL;
    for (struct cluster_queue *queue; (queue = greediest(search, root)); queue->candidate = NULL) {
        struct sides sides = sides_with(search, queue);
        if (sides.own < sides.other && take(search, queue->candidate))
            return true;
    }
    return false;
}

size_t victims_find(struct kueue *kueue, const struct demand *demand)
{
    struct cluster_queue *own = demand->workload->queue;
    struct search search = {kueue, demand, own, kueue->targets.count};
    if (own->rules.reclaim == FSIM_EVICTS_NONE && own->rules.within == FSIM_EVICTS_NONE)
        return 0;
    quota_charge(own->node, &demand->usage, 1);
    if (kueue->fair ? search_fair(&search) : search_classic(&search))
        spare_the_unnecessary(&search);
    else
        spare_all(&search);
    quota_charge(own->node, &demand->usage, -1);
    size_t count = kueue->targets.count - search.first;
    victims_charge(kueue, search.first, count, 1);
    for (size_t i = search.first; i < kueue->targets.count; i++)
        kueue->targets.items[i]->is_taken = false;
    return count;
}
