/* Finding and counting the nodes on which a need fits, through a view's indexes. */
#ifndef ENGINE_SELECT_NODE_SEARCH_H
#define ENGINE_SELECT_NODE_SEARCH_H

#include "engine/select/node_fit.h"

struct search {
    const struct view *view;
    const struct node_group *set;
    const struct need *need;
    const uint64_t *taken; /* nodes to leave out, or NULL */
    int domain;            /* or FSIM_WHOLE_CLUSTER */
};

/* -1 if none fits. `earlier` is -1, or what the same search picked when fewer nodes were taken. */
int search_pick(const struct search *search, fsim_pick pick, int earlier);
int search_next(const struct search *search, int from);

/* Sets the bits of the nodes that fit, and clears the rest. The search must have no domain. */
void search_all(const struct search *search, uint64_t *restrict words);

/* Stops counting at `enough`. */
int search_count(const struct search *search, int enough);

/* Calls `visit` for each node that fits, in no stated order, until it returns false. With
 * `first_of_each`, only for the first of those that are known to have the same free resources. */
typedef bool node_visitor(void *context, int node);
void search_each(const struct search *search, bool first_of_each, node_visitor *visit,
                 void *context);

#endif
