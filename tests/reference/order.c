/* The order of the queue: the stack's keys, and then the place in line. */
#include "reference/state.h"

bool plain_goes_before(const struct plain *plain, const struct plain_job *a,
                       const struct plain_job *b)
{
    if (plain_is_reserved(plain, a) != plain_is_reserved(plain, b))
        return plain_is_reserved(plain, a);
    for (int i = 0; i < plain->rules->key_count; i++)
        if (a->keys[i] != b->keys[i])
            return a->keys[i] < b->keys[i];
    if (!plain->rules->fair.on && a->arrival + a->setback != b->arrival + b->setback)
        return a->arrival + a->setback < b->arrival + b->setback;
    return a->ticket != b->ticket ? a->ticket < b->ticket : a->listed < b->listed;
}

static double tier_key(const struct plain *plain, const struct plain_job *job)
{
    const fsim_rules *partition = plain_partition_rules(plain, job);
    if (plain->rules->tiers.count)
        return (double)plain_position_in(&plain->rules->tiers, plain_partition_name(plain, job));
    return partition ? -partition->tier : -1;
}

static void set_keys(struct plain *plain, int index)
{
    enum plain_key key = plain->rules->keys[index];
    EACH_JOB (plain, job)
        job->keys[index] = key == KEY_TIER ? tier_key(plain, job)
                                           : (double)(key == KEY_PRIORITY ? -job->row->priority
                                                      : key == KEY_LIMIT  ? job->own_limit
                                                                          : job->length);
    if (key == KEY_FAIRSHARE)
        plain_fairshare_keys(plain, index);
}

job_list plain_queue(struct plain *plain, struct arena *arena)
{
    job_list queue = {0};
    for (int i = 0; i < plain->rules->key_count; i++)
        set_keys(plain, i);
    EACH_JOB (plain, job) {
        if (job->state != WAITING)
            continue;
        PUSH(arena, queue, job);
        size_t at = queue.count - 1;
        for (; at && plain_goes_before(plain, job, queue.items[at - 1]); at--)
            queue.items[at] = queue.items[at - 1];
        queue.items[at] = job;
    }
    return queue;
}
