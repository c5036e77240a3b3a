#include "engine/sched/candidates.h"

#include "engine/queue/priority.h"

#ifdef CHECK_CACHES
static void check_cannot_start(const struct scheduler *sched, struct task *task, struct task *next)
{
    if (order_is_after(sched->queue, task, sched->has_passed ? &sched->cursor : NULL) &&
        (!next || order_is_before(sched->queue, task, next)) && !order_is_blocked(sched->queue, task))
        ENSURE(!plan_find(sched->plan, task, walk_options(sched, task->lane->track), sched->clock->now));
}

/* No job between the cursor and `next`, or the end of the queue, could have started. */
static void check_passed_over(const struct scheduler *sched, struct task *next)
{
    const struct queue *queue = sched->queue;
    for (size_t i = 0; i < queue->tracks.count; i++) {
        const struct track *track = queue->tracks.items[i];
        if (!walk_options(sched, track) || walk_partition(sched, track)->stopped)
            continue;
        for (struct lane *lane = track_first_lane(track); lane; lane = track_next_lane(lane))
            for (struct treap_node *at = lane->jobs.first; at; at = treap_next(at))
                check_cannot_start(sched, OWNER_OF(at, struct task, in_lane), next);
    }
}
#endif

/* Room only shrinks in a walk, so a track that drops off these lists need not be looked at again
 * until the walk forgets its failures, or the queue is regrouped. */
static void list_tracks(struct scheduler *sched)
{
    const struct queue *queue = sched->queue;
    RESERVE(sched->arena, sched->candidates, queue->tracks.count);
    RESERVE(sched->arena, sched->startable, queue->tracks.count);
    size_t candidates = 0;
    size_t startable = 0;
    for (size_t i = 0; i < queue->tracks.count; i++) {
        struct track *track = queue->tracks.items[i];
        if (track->walk != sched->walks) {
            track->walk = sched->walks;
            track->partition = walk_partition(sched, track);
            track->longest = FSIM_NEVER;
            track->beyond_help = false;
            track_forget_candidate(track);
        }
        sched->candidates.items[candidates] = sched->startable.items[startable] = track;
        candidates += walk_options(sched, track) != 0;
        startable += sched->open->free >= track->ask || (sched->evicts && track->may_evict);
    }
    sched->candidates.count = candidates;
    sched->startable.count = startable;
}

void candidates_refresh(struct scheduler *sched)
{
    queue_refresh_verdicts(sched->queue);
    if (sched->listed_in == sched->walks && !sched->queue->regrouped)
        return;
    sched->listed_in = sched->walks;
    sched->queue->regrouped = false;
    list_tracks(sched);
}

/* The bound takes work to keep up, so it is consulted only once a trial has failed. */
bool candidates_may_claim(struct scheduler *sched, struct track *track)
{
    option_mask options = walk_evicting_options(sched, track);
    if (!options || track->beyond_help)
        return false;
    track->beyond_help =
        track->last_trial_failed && !preemptible_may_suffice(sched->jobs->preemption, track->shape, options);
    sched->presumes |= track->beyond_help;
    return !track->beyond_help;
}

static bool has_hope(struct scheduler *sched, struct track *track)
{
    if (!track->count || track->claiming || track->partition->stopped)
        return false;
    if (sched->evicts && track->may_evict &&
        (sched->terms->evict_for_all ? track->allowed : candidates_may_claim(sched, track)))
        return true;
    return (sched->scope == WALK_OWED || track->longest >= track->lanes.root->least_length) &&
           walk_has_room(sched, track, track->allowed);
}

bool candidates_have_hope(struct scheduler *sched)
{
    while (sched->startable.count &&
           !has_hope(sched, sched->startable.items[sched->startable.count - 1]))
        sched->startable.count--;
#ifdef CHECK_CACHES
    if (!sched->startable.count)
        check_passed_over(sched, NULL);
#endif
    return sched->startable.count;
}

/* Where only a part of a range has room, the other lanes need no visit, unless they may claim. */
static struct task *next_with_room(struct scheduler *sched, struct track *track,
                                   const struct order_query *query)
{
    for (;;) {
        struct task *task = order_next(sched->queue, track, query);
        if (!task || !query->bounded_in || query->evicting_in ||
            walk_has_room_for(sched, task, walk_options(sched, track)))
            return task;
        walk_bound_lane(sched, task->lane, -1);
    }
}

static struct task *candidate_of(struct scheduler *sched, struct track *track)
{
    const struct partition_walk *partition = track->partition;
    bool skips = partition->skipping && !sched->counts_tests;
    bool evicts = track->may_evict && sched->evicts;
    if ((skips && sched->open->free < track->ask && !evicts) || !track->count ||
        partition->stopped)
        return NULL;
    struct order_query query = {sched->has_passed ? &sched->cursor : NULL, FSIM_NEVER};
    if (skips) {
        query.evicting_in = evicts && candidates_may_claim(sched, track) ? sched->walks : 0;
        query.longest = walk_has_room(sched, track, walk_options(sched, track)) ? track->longest : -1;
        if (query.longest < track->lanes.root->least_length && !query.evicting_in)
            return NULL;
        query.bounded_in = track->shape->range ? sched->walks : 0;
    }
    if (!track->candidate_known) {
        track->candidate = next_with_room(sched, track, &query);
        track->candidate_known = true;
    }
    return track->candidate;
}

static struct task *first_of_all(struct scheduler *sched)
{
    struct task *first = NULL;
    for (size_t i = 0; i < sched->candidates.count; i++) {
        struct track *track = sched->candidates.items[i];
        struct task *task = track->count ? order_first(sched->queue, track) : first;
        first = !first || order_is_before(sched->queue, task, first) ? task : first;
    }
    return first;
}

static struct task *first_candidate(struct scheduler *sched)
{
    if (!sched->has_passed && !sched->any_blocked && !sched->queue->has_gates)
        return first_of_all(sched);
    struct track **tracks = sched->candidates.items;
    struct task *first = NULL;
    size_t kept = 0;
    for (size_t i = 0; i < sched->candidates.count; i++) {
        struct task *task = candidate_of(sched, tracks[i]);
        if (!task)
            continue;
        tracks[kept++] = tracks[i];
        if (!first || order_is_before(sched->queue, task, first))
            first = task;
    }
    sched->candidates.count = kept;
    return first;
}

struct task *candidates_next(struct scheduler *sched)
{
    struct task *next = first_candidate(sched);
#ifdef CHECK_CACHES
    check_passed_over(sched, next);
#endif
    return next;
}
