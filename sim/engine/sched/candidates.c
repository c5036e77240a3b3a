#include "engine/sched/candidates.h"

#include "engine/queue/priority.h"

#ifdef CHECK_CACHES
static void check_cannot_start(const struct scheduler *sched, struct job_record *job,
                               struct job_record *next)
{
    struct request_group *group = job->equiv->group;
    if (!order_is_after(sched->queue, job, sched->has_passed ? &sched->cursor : NULL) ||
        (next && !order_is_before(sched->queue, job, next)) || order_is_blocked(sched->queue, job))
        return;
    ENSURE(!plan_find(sched->plan, job, scan_options(sched, group), sched->clock->now));
    option_mask options = scan_evicting_options(sched, group);
    fsim_time until = fsim_after(sched->clock->now, job->in_class.length);
    if (options && !job->hetjob && !scan_has_room_for(sched, job, options))
        ENSURE(!preempt_make_room(sched->jobs->preemption, job, options, !(options & ~group->owed),
                                  &until));
}

/* No job between the cursor and `next`, or the end of the queue, could have started or claimed. */
static void check_passed_over(const struct scheduler *sched, struct job_record *next)
{
    const struct queue *queue = sched->queue;
    for (size_t i = 0; i < queue->groups.count; i++) {
        const struct request_group *group = queue->groups.items[i];
        if (!scan_options(sched, group) || scan_partition(sched, group)->stopped)
            continue;
        for (struct equiv_class *equiv = group_first_class(group); equiv;
             equiv = group_next_class(equiv))
            for (struct treap_node *at = equiv->jobs.first; at; at = treap_next(at))
                check_cannot_start(sched, OWNER_OF(at, struct job_record, in_class), next);
    }
}
#endif

/* Room only shrinks in a scan, so a group that drops off these lists need not be looked at again
 * until the scan forgets its failures, or the queue is regrouped. */
static void list_groups(struct scheduler *sched)
{
    const struct queue *queue = sched->queue;
    RESERVE(sched->arena, sched->candidates, queue->groups.count);
    RESERVE(sched->arena, sched->startable, queue->groups.count);
    size_t candidates = 0;
    size_t startable = 0;
    for (size_t i = 0; i < queue->groups.count; i++) {
        struct request_group *group = queue->groups.items[i];
        if (group->scan != sched->scans) {
            group->scan = sched->scans;
            group->partition = scan_partition(sched, group);
            group->longest = group->longest_reserved = FSIM_NEVER;
            group->beyond_help = false;
            group_forget_candidate(group);
        }
        sched->candidates.items[candidates] = sched->startable.items[startable] = group;
        candidates += scan_options(sched, group) != 0;
        startable += sched->open->free >= group->ask || (sched->evicts && group->may_evict);
    }
    sched->candidates.count = candidates;
    sched->startable.count = startable;
}

void candidates_refresh(struct scheduler *sched)
{
    queue_refresh_verdicts(sched->queue);
    if (sched->listed_in == sched->scans && !sched->queue->regrouped)
        return;
    sched->listed_in = sched->scans;
    sched->queue->regrouped = false;
    list_groups(sched);
}

/* The bound takes work to keep up, so it is consulted only once a dry run has failed. */
bool candidates_may_claim(struct scheduler *sched, struct request_group *group)
{
    option_mask options = scan_evicting_options(sched, group);
    if (!options || group->beyond_help)
        return false;
    group->beyond_help = group->last_dry_run_failed &&
                         !preemptible_may_suffice(sched->jobs->preemption, group->shape, options);
    sched->presumes |= group->beyond_help;
    return !group->beyond_help;
}

static bool may_start_or_claim(struct scheduler *sched, struct request_group *group)
{
    if (!group->count || group->claiming || group->partition->stopped)
        return false;
    if (sched->evicts && group->may_evict &&
        (sched->terms->evict_for_all ? group->allowed : candidates_may_claim(sched, group)))
        return true;
    return (sched->scope == SCAN_OWED || group->longest >= group->classes.root->least_length) &&
           scan_has_room(sched, group, group->allowed);
}

struct request_group *candidates_hopeful(struct scheduler *sched)
{
    while (sched->startable.count &&
           !may_start_or_claim(sched, sched->startable.items[sched->startable.count - 1]))
        sched->startable.count--;
#ifdef CHECK_CACHES
    if (!sched->startable.count)
        check_passed_over(sched, NULL);
#endif
    return sched->startable.count ? sched->startable.items[sched->startable.count - 1] : NULL;
}

/* Where only a part of a range has room, the other classes need no visit, unless they may claim. */
static struct job_record *next_with_room(struct scheduler *sched, struct request_group *group,
                                         const struct order_query *query)
{
    for (;;) {
        struct job_record *job = order_next(sched->queue, group, query);
        if (!job || !query->bounded_in || query->evicting_in ||
            scan_has_room_for(sched, job, scan_options(sched, group)))
            return job;
        scan_bound_class(sched, job->equiv, -1);
    }
}

static struct job_record *candidate_of(struct scheduler *sched, struct request_group *group)
{
    const struct partition_scan *partition = group->partition;
    bool skips = partition->skipping && !sched->counts_tests;
    bool evicts = group->may_evict && sched->evicts;
    if ((skips && sched->open->free < group->ask && !evicts) || !group->count || partition->stopped)
        return NULL;
    struct order_query query = {sched->has_passed ? &sched->cursor : NULL, group->longest_reserved};
    if (skips) {
        query.evicting_in = evicts && candidates_may_claim(sched, group) ? sched->scans : 0;
        query.longest =
            scan_has_room(sched, group, scan_options(sched, group)) ? group->longest : -1;
        query.bounded_in = group->shape->range ? sched->scans : 0;
    }
    if (query.longest < group->classes.root->least_length && !query.evicting_in)
        return NULL;
    if (!group->candidate_known) {
        group->candidate = next_with_room(sched, group, &query);
        group->candidate_known = true;
    }
    return group->candidate;
}

static struct job_record *first_of_all(struct scheduler *sched)
{
    struct job_record *first = NULL;
    for (size_t i = 0; i < sched->candidates.count; i++) {
        struct request_group *group = sched->candidates.items[i];
        struct job_record *job = group->count ? order_first(sched->queue, group) : first;
        first = !first || order_is_before(sched->queue, job, first) ? job : first;
    }
    return first;
}

static struct job_record *first_candidate(struct scheduler *sched)
{
    if (!sched->has_passed && !sched->any_blocked && !sched->queue->has_gates)
        return first_of_all(sched);
    struct request_group **groups = sched->candidates.items;
    struct job_record *first = NULL;
    size_t kept = 0;
    for (size_t i = 0; i < sched->candidates.count; i++) {
        struct job_record *job = candidate_of(sched, groups[i]);
        if (!job)
            continue;
        groups[kept++] = groups[i];
        if (!first || order_is_before(sched->queue, job, first))
            first = job;
    }
    sched->candidates.count = kept;
    return first;
}

struct job_record *candidates_next(struct scheduler *sched)
{
    struct job_record *next = first_candidate(sched);
#ifdef CHECK_CACHES
    check_passed_over(sched, next);
#endif
    return next;
}

void candidates_pass_over(struct scheduler *sched, struct request_group *group, fsim_time longest)
{
    if (!sched->passes_over) {
        sched->passes_over = true;
        sched->counted = (struct counted){sched->cursor, sched->tested};
    }
    group->longest_reserved = time_min(group->longest_reserved, longest);
    group->longest = time_min(group->longest, longest);
    group_pass_candidate(group);
}

static int64_t count_passed(const struct scheduler *sched, const struct equiv_class *equiv)
{
    struct queue *queue = sched->queue;
    int64_t count = 0;
    for (struct treap_node *at = equiv->jobs.first; at; at = treap_next(at)) {
        struct job_record *job = OWNER_OF(at, struct job_record, in_class);
        if (order_is_after(queue, job, &sched->cursor) || order_is_blocked(queue, job))
            break;
        count += order_is_after(queue, job, &sched->counted.cursor);
    }
    return count;
}

bool candidates_recount(struct scheduler *sched)
{
    const struct queue *queue = sched->queue;
    if (!sched->passes_over)
        return true;
    sched->tested = sched->counted.tested;
    for (size_t i = 0; sched->counts_tests && i < queue->groups.count; i++) {
        const struct request_group *group = queue->groups.items[i];
        for (struct equiv_class *equiv = group_first_class(group);
             equiv && scan_options(sched, group); equiv = group_next_class(equiv))
            sched->tested += count_passed(sched, equiv);
    }
    sched->passes_over = false;
    scan_forget_failures(sched);
    return sched->tested <= sched->terms->most_jobs;
}
