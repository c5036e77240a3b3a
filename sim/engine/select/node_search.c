#include "engine/select/node_scan.h"

/* Whether a node with no split GPU fits just because of the bucket that it is in. */
static bool buckets_decide(const struct need *need)
{
    return need->whole && need->whole <= EXACT_GPUS && !need->cpus && !need->memory;
}

/* The words of a group that have a node worth looking at. */
static uint64_t promising_words(const struct search *search, uint64_t buckets,
                                struct node_range range, int group)
{
    const struct view *view = search->view;
    uint64_t words = 0;
    if (search_needs_carved(search->need))
        words = view->partly_free.summary[group] | view->site->has_spare_carved.summary[group];
    else
        for (; buckets; buckets &= buckets - 1)
            words |= view->buckets[lowest_bit(buckets)].summary[group];
    return words & search_words(search, range, group);
}

static uint64_t promising_nodes(const struct search *search, uint64_t buckets,
                                struct node_range range, int index)
{
    uint64_t nodes = 0;
    if (search_needs_carved(search->need))
        nodes = search_carved(search, index);
    else
        for (; buckets; buckets &= buckets - 1)
            nodes |= search->view->buckets[lowest_bit(buckets)].words[index];
    return nodes & search_nodes(search, range, index);
}

/* Those of the promising nodes that must be looked at one by one. */
static uint64_t in_doubt(const struct search *search, struct node_range range, int index)
{
    return buckets_decide(search->need) && range.count == range.last - range.first + 1
               ? search->view->partly_free.words[index]
               : ~UINT64_C(0);
}

int search_next(const struct search *search, int from)
{
    uint64_t buckets = search_buckets(search);
    struct node_range range = search_range(search);
    range.first = from > range.first ? from : range.first;
    for (int group = range.first >> 12; group <= range.last >> 12; group++) {
        EACH_BIT (index, promising_words(search, buckets, range, group), group) {
            EACH_BIT (node, promising_nodes(search, buckets, range, index), index) {
                if (search_accepts(search, node))
                    return node;
            }
        }
    }
    return -1;
}

/* As promising_nodes, but bucket by bucket, so that each loop runs straight along the words. */
void search_all(const struct search *search, uint64_t *restrict words)
{
    const struct view *view = search->view;
    struct node_range range = search_range(search);
    int count = (int)bitmap_words(view->site->nodes.count);
    bool needs_carved = search_needs_carved(search->need);
    for (int index = 0; index < count; index++)
        words[index] = needs_carved ? search_carved(search, index) : 0;
    EACH_BIT (bucket, needs_carved ? 0 : search_buckets(search), 0) {
        for (int index = 0; index < count; index++)
            words[index] |= view->buckets[bucket].words[index];
    }
    for (int index = 0; index < count; index++) {
        words[index] &=
            search->set->nodes.words[index] & ~(search->taken ? search->taken[index] : 0);
        EACH_BIT (node, words[index] & in_doubt(search, range, index), index) {
            if (!search_accepts(search, node))
                words[index] &= ~bit_at(node);
        }
    }
}

static int count_by_words(const struct search *search, uint64_t buckets, int enough)
{
    struct node_range range = search_range(search);
    int count = 0;
    for (int group = range.first >> 12; group <= range.last >> 12; group++) {
        EACH_BIT (index, promising_words(search, buckets, range, group), group) {
            uint64_t nodes = promising_nodes(search, buckets, range, index);
            uint64_t doubtful = nodes & in_doubt(search, range, index);
            count += count_bits(nodes & ~doubtful);
            for (; doubtful && count < enough; doubtful &= doubtful - 1)
                count += search_accepts(search, index * 64 + lowest_bit(doubtful));
            if (count >= enough)
                return enough;
        }
    }
    return count;
}

/* Of the whole cluster's nodes in these buckets, those that are taken. */
static int count_taken(const struct search *search, uint64_t buckets)
{
    size_t words = bitmap_words(search->view->site->nodes.count);
    int count = 0;
    for (size_t i = 0; i < words; i++) {
        uint64_t nodes = 0;
        for (uint64_t rest = buckets; rest; rest &= rest - 1)
            nodes |= search->view->buckets[lowest_bit(rest)].words[i];
        count += count_bits(nodes & search->taken[i] & search->set->nodes.words[i]);
    }
    return count;
}

int search_count(const struct search *search, int enough)
{
    uint64_t buckets = search_buckets(search);
    if (!buckets || !enough)
        return 0;
    if (!buckets_decide(search->need) || search->view->devices || search->domain >= 0)
        return count_by_words(search, buckets, enough);
    const struct set_count *set = &search->view->sets.items[search->set->number];
    int count = search->taken ? -count_taken(search, buckets) : 0;
    for (; buckets; buckets &= buckets - 1)
        count += set->nodes[lowest_bit(buckets)];
    return count < enough ? count : enough;
}

/* False once `visit` has had enough. */
static bool each_in(const struct search *search, uint64_t buckets, bool first_only,
                    node_visitor *visit, void *context)
{
    struct node_range range = search_range(search);
    for (int group = range.first >> 12; group <= range.last >> 12; group++) {
        EACH_BIT (index, promising_words(search, buckets, range, group), group) {
            EACH_BIT (node, promising_nodes(search, buckets, range, index), index) {
                if (!search_accepts(search, node))
                    continue;
                bool goes_on = visit(context, node);
                if (!goes_on || first_only)
                    return goes_on;
            }
        }
    }
    return true;
}

void search_each(const struct search *search, bool first_of_each, node_visitor *visit,
                 void *context)
{
    if (search_needs_carved(search->need)) {
        each_in(search, 0, false, visit, context);
        return;
    }
    first_of_each &= !search->view->site->bounds_cpus && !search->view->devices;
    EACH_BIT (bucket, search_buckets(search), 0) {
        if (!each_in(search, bit_at(bucket), first_of_each && bucket_is_exact(bucket), visit,
                     context))
            return;
    }
}
