/* Who stands before whom in the queue. */
#ifndef ENGINE_QUEUE_PRIORITY_H
#define ENGINE_QUEUE_PRIORITY_H

#include "engine/queue/queue.h"


/* Asks for the keys that never change. The others are asked for when they are needed. */
void order_enter(struct queue *queue, struct task *task);

const struct standing *order_standing(struct queue *queue, struct task *task);
bool order_by_keys(struct queue *queue, struct task *a, struct task *b);

static inline bool order_is_before(struct queue *queue, struct task *a, struct task *b)
{
    return queue->modules->order.count ? order_by_keys(queue, a, b)
                                       : a->standing.ticket < b->standing.ticket;
}

/* For treap_insert, with the queue as the context. */
treap_before order_in_lane, order_in_track;

void order_sort_lanes(struct queue *queue, struct track *track);

static inline struct task *order_first(struct queue *queue, struct track *track)
{
    if (track->keys_epoch != queue->keys_epoch)
        order_sort_lanes(queue, track);
    return track_sample(track);
}

/* Whether a job of its team or its strict queue stands in its way. */
bool order_is_blocked(struct queue *queue, struct task *task);

bool order_is_after(struct queue *queue, struct task *task, const struct standing *standing);

struct order_query {
    const struct standing *after; /* or NULL */
    fsim_time longest;
    uint64_t evicting_in; /* a walk: lanes that it has not found futile have no bound on length */
    uint64_t bounded_in;  /* a walk: lanes keep to the bounds that it has given them too */
};

/* The track's first job that answers the query, and that no job of its team or its strict queue
 * blocks. While `track->heads_known` stays set, the search goes on from where it stood; the query
 * may then only ask for less than before. */
struct task *order_next(struct queue *queue, struct track *track,
                        const struct order_query *query);

#endif
