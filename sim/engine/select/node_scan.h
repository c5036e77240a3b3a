/* Going through a search's nodes 64 at a time: what node_search.c and node_pick.c share. */
#ifndef ENGINE_SELECT_NODE_SCAN_H
#define ENGINE_SELECT_NODE_SCAN_H

#include "engine/select/node_search.h"

/* The span of nodes that a search may give. */
static inline struct node_range search_range(const struct search *search)
{
    const struct site *site = search->view->site;
    return search->domain < 0 ? (struct node_range){0, site->node_count - 1, site->node_count}
                              : site->domain_range[search->domain];
}

/* The buckets whose nodes have enough free, all told. */
static inline uint64_t search_buckets(const struct search *search)
{
    const struct need *need = search->need;
    return search->view->sets.items[search->set->number].occupied &
           bits_from(need->part ? 1 : bucket_of_whole(need->whole));
}

/* Of the 64 words of a group, those that the range reaches and the set has nodes in. */
static inline uint64_t search_words(const struct search *search, struct node_range range, int group)
{
    return search->set->nodes.summary[group] &
           bits_within(group, range.first >> 6, range.last >> 6);
}

/* Of the 64 nodes of a word, those that nothing but their room and their domain can rule out. */
static inline uint64_t search_nodes(const struct search *search, struct node_range range, int index)
{
    uint64_t nodes = search->set->nodes.words[index] & bits_within(index, range.first, range.last);
    return search->taken ? nodes & ~search->taken[index] : nodes;
}

/* A slice that may not carve fits only where a GPU is carved, and those nodes are few. */
static inline bool search_needs_carved(const struct need *need)
{
    return need->profile && !need->carves;
}

/* The nodes of a word whose carved GPUs may have a place for the slice. */
static inline uint64_t search_carved(const struct search *search, int index)
{
    const struct view *view = search->view;
    return (view->partly_free.words[index] & ~*view_no_place(view, index, search->need)) |
           view->site->has_spare_carved.words[index];
}

static inline bool search_accepts(const struct search *search, int node)
{
    const struct site *site = search->view->site;
    return (search->domain < 0 ||
            site_domain(site, node, site->cluster->domains.items[search->domain].level) ==
                search->domain) &&
           fit_node(search->view, node, search->need);
}

#endif
