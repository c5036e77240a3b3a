#include "engine/select/node_scan.h"

/* The best node so far. */
struct choice {
    const struct search *search;
    fsim_pick pick;
    bool minds_domains;
    int node;
    fsim_gpus free, free_nearby; /* on it, and in its innermost domain */
};

static fsim_gpus free_around(const struct view *view, int node, int level)
{
    return view->domain_free[site_domain(view->site, node, level)];
}

/* Of a later node than the choice, with as much free: are its domains fuller, from the innermost
 * out? */
static inline bool is_tighter(const struct choice *choice, int node)
{
    const struct view *view = choice->search->view;
    int level = view->site->level_count - 1;
    fsim_gpus more = free_around(view, node, level) - choice->free_nearby;
    while (!more && level--)
        more = free_around(view, node, level) - free_around(view, choice->node, level);
    return more < 0;
}

/* Of a later node than the choice. */
static bool is_better(const struct choice *choice, int node)
{
    if (choice->node < 0)
        return true;
    fsim_gpus free = choice->search->view->rooms[node].free;
    if (free != choice->free)
        return (free < choice->free) != (choice->pick == FSIM_EMPTIEST);
    return choice->minds_domains && is_tighter(choice, node);
}

static void choose(struct choice *choice, int node)
{
    const struct view *view = choice->search->view;
    choice->node = node;
    choice->free = view->rooms[node].free;
    if (choice->minds_domains)
        choice->free_nearby = free_around(view, node, view->site->level_count - 1);
}

static void consider_each(struct choice *choice, uint64_t nodes, int index)
{
    EACH_BIT (node, nodes, index) {
        if (is_better(choice, node) && search_accepts(choice->search, node))
            choose(choice, node);
    }
}

static bool choose_first(struct choice *choice, uint64_t nodes, int index)
{
    EACH_BIT (node, nodes, index) {
        if (search_accepts(choice->search, node)) {
            choose(choice, node);
            return true;
        }
    }
    return false;
}

/* Nodes with equal room differ only in their domains, so only the first of each run of neighbours
 * is looked at. Taking one from a run clears just its lowest bit. */
static void consider_equals(struct choice *choice, uint64_t nodes, int index)
{
    uint64_t ends = choice->search->view->site->ends_of_runs[index];
    EACH_BIT (node, nodes & ~((nodes | ends) - (ends << 1 | 1)), index) {
        uint64_t later_ends = ends & bits_from(node);
        if (choice->node < 0 || is_tighter(choice, node))
            choose_first(choice, nodes & bits_from(node) & (later_ends ^ (later_ends - 1)), index);
    }
}

static void consider_bucket(struct choice *choice, int bucket, struct node_range range)
{
    const struct search *search = choice->search;
    struct bitmap map = search->view->buckets[bucket];
    /* The first bucket has no whole GPU to carve. */
    bool carved_only = search->need->profile && bucket == 1;
    for (int group = range.first >> 12; group <= range.last >> 12; group++) {
        EACH_BIT (index, map.summary[group] & search_words(search, range, group), group) {
            uint64_t nodes = map.words[index] & search_nodes(search, range, index);
            if (!bucket_is_exact(bucket))
                consider_each(choice, carved_only ? nodes & search_carved(search, index) : nodes,
                              index);
            else if (choice->minds_domains)
                consider_equals(choice, nodes, index);
            else if (choose_first(choice, nodes, index))
                return;
        }
    }
}

static void consider_carved(struct choice *choice, struct node_range range)
{
    const struct search *search = choice->search;
    const struct view *view = search->view;
    for (int group = range.first >> 12; group <= range.last >> 12; group++) {
        uint64_t words =
            view->partly_free.summary[group] | view->site->has_spare_carved.summary[group];
        EACH_BIT (index, words & search_words(search, range, group), group) {
            consider_each(choice, search_carved(search, index) & search_nodes(search, range, index),
                          index);
        }
    }
}

/* Leaves out the buckets that come before the earlier pick's. */
static uint64_t buckets_left(const struct search *search, fsim_pick pick, int earlier)
{
    if (earlier < 0)
        return search_buckets(search);
    uint64_t upwards = bits_from(search->view->rooms[earlier].bucket);
    return search_buckets(search) & (pick == FSIM_EMPTIEST ? ~(upwards << 1) : upwards);
}

int search_pick(const struct search *search, fsim_pick pick, int earlier)
{
    if (pick == FSIM_FIRST)
        return search_next(search, earlier);
    const struct view *view = search->view;
    struct choice choice = {search, pick, pick == FSIM_TIGHTEST && view->site->level_count, -1};
    if (search_needs_carved(search->need)) {
        consider_carved(&choice, search_range(search));
        return choice.node;
    }
    for (uint64_t buckets = buckets_left(search, pick, earlier); buckets && choice.node < 0;) {
        int bucket = pick == FSIM_EMPTIEST ? highest_bit(buckets) : lowest_bit(buckets);
        struct node_range range = search_range(search);
        if (earlier >= 0 && bucket == view->rooms[earlier].bucket && bucket_is_exact(bucket) &&
            !choice.minds_domains)
            range.first = earlier;
        consider_bucket(&choice, bucket, range);
        buckets &= ~bit_at(bucket);
    }
    return choice.node;
}
