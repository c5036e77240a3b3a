/* A job of several partitions has an entry in the queue for each. It stands in for the first of
 * them itself, so that its wait has one reason. */
#include "reference/state.h"

/* All that goes with a partition. */
static void take_terms(struct plain_job *job, const struct plain_job *from)
{
    job->row = from->row;
    job->listed = from->listed;
    job->limit = from->limit;
    job->walled = from->walled;
    job->at_home = from->at_home;
    job->ways = from->ways;
    memcpy(job->allows, from->allows, sizeof job->allows);
}

static void take_over(struct plain_job *job, struct plain_job *entry)
{
    take_terms(job, entry);
    job->ask = entry->ask;
    job->is_enclosed = entry->is_enclosed;
    job->holds_out = entry->holds_out;
    job->estimate = entry->estimate;
    job->spot = entry->spot;
    memcpy(job->keys, entry->keys, sizeof job->keys);
    entry->state = DONE;
}

bool plain_enter_partitions(struct plain *plain, struct plain_job *job)
{
    struct plain_job *first = NULL;
    EACH_JOB (plain, entry) {
        if (entry->original != job)
            continue;
        struct plain_job own = *entry;
        *entry = *job;
        take_terms(entry, &own);
        entry->original = job;
        entry->story = own.story;
        entry->has_slot = entry->is_released = entry->reserved = false;
        entry->state = DONE;
        if (!plain_can_run(plain, entry))
            continue;
        plain_set_terms(plain, entry);
        first = first ? first : entry;
    }
    if (first)
        take_over(job, first);
    return first;
}

bool plain_leave_partitions(struct plain *plain, const struct plain_job *job)
{
    bool any = false;
    EACH_JOB (plain, entry) {
        if (entry->original == job) {
            any |= entry->state == WAITING;
            entry->state = DONE;
            entry->reserved = false;
        }
    }
    return any;
}

struct plain_job *plain_choose_partition(struct plain *plain, struct plain_job *chosen)
{
    struct plain_job *job = chosen->original ? chosen->original : chosen;
    if (job != chosen)
        take_over(job, chosen);
    if (plain_leave_partitions(plain, job) || job != chosen)
        plain_set_timer(plain, plain->now, WANTS_PASS, NULL);
    return job;
}
