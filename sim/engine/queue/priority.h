/* Who stands before whom in the queue. */
#ifndef ENGINE_QUEUE_PRIORITY_H
#define ENGINE_QUEUE_PRIORITY_H

#include "engine/queue/queue.h"

/* Asks for the keys that never change. The others are asked for when they are needed. */
void order_enter(struct queue *queue, struct job_record *job);

const struct sort_key *order_sort_key(struct queue *queue, struct job_record *job);
bool order_by_keys(struct queue *queue, struct job_record *a, struct job_record *b);

static inline bool order_is_before(struct queue *queue, struct job_record *a, struct job_record *b)
{
    return queue->modules->order.count ? order_by_keys(queue, a, b)
                                       : a->sort_key.sequence < b->sort_key.sequence;
}

/* For treap_insert, with the queue as the context. */
treap_before order_in_class, order_in_group;

void order_sort_classes(struct queue *queue, struct request_group *group);

static inline struct job_record *order_first(struct queue *queue, struct request_group *group)
{
    if (group->keys_epoch != queue->keys_epoch)
        order_sort_classes(queue, group);
    return group_sample(group);
}

/* Fills the queue's `heads` with the first job of each class, in order. Claimants and copies are
 * left out. */
void order_list_heads(struct queue *queue);

/* Whether jobs of its team, its strict queue or its array stand in its way. */
bool order_is_blocked(struct queue *queue, struct job_record *job);

bool order_is_after(struct queue *queue, struct job_record *job, const struct sort_key *sort_key);

struct order_query {
    const struct sort_key *after; /* or NULL */
    fsim_time longest;
    uint64_t evicting_in; /* a scan: classes that it has not found futile have no bound on length */
    uint64_t bounded_in;  /* a scan: classes keep to the bounds that it has given them too */
};

/* The group's first job that answers the query, and that no job of its team or its strict queue
 * blocks. While `group->heads_known` stays set, the search goes on from where it stood; the query
 * may then only ask for less than before. */
struct job_record *order_next(struct queue *queue, struct request_group *group,
                              const struct order_query *query);

#endif
