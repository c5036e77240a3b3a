#include "engine/sched/candidates.h"

#include "engine/queue/priority.h"

#ifdef CHECK_CACHES
static void check_cannot_start(const struct walk *walk, struct task *task, struct task *next)
{
    struct replay *replay = walk->replay;
    if (order_is_after(replay, task, walk->has_passed ? &walk->cursor : NULL) &&
        (!next || order_is_before(replay, task, next)) && !order_is_blocked(replay, task))
        ENSURE(!plan_find(replay, task, walk_options(walk, task->lane->track), replay->now));
}

/* No job between the cursor and `next`, or the end of the queue, could have started. */
static void check_passed_over(const struct walk *walk, struct task *next)
{
    const struct queue *queue = &walk->replay->queue;
    for (size_t i = 0; i < queue->tracks.count; i++) {
        const struct track *track = queue->tracks.items[i];
        if (!walk_options(walk, track) || walk_partition(walk, track)->stopped)
            continue;
        for (struct lane *lane = track_first_lane(track); lane; lane = track_next_lane(lane))
            for (struct treap_node *at = lane->jobs.first; at; at = treap_next(at))
                check_cannot_start(walk, OWNER_OF(at, struct task, in_lane), next);
    }
}
#endif

/* Room only shrinks in a walk, so a track that drops off these lists need not be looked at again
 * until the walk forgets its failures, or the queue is regrouped. */
static void list_tracks(struct walk *walk)
{
    struct replay *replay = walk->replay;
    const struct queue *queue = &replay->queue;
    RESERVE(replay->arena, replay->candidates, queue->tracks.count);
    RESERVE(replay->arena, replay->startable, queue->tracks.count);
    size_t candidates = 0;
    size_t startable = 0;
    for (size_t i = 0; i < queue->tracks.count; i++) {
        struct track *track = queue->tracks.items[i];
        if (track->walk != replay->walks) {
            track->walk = replay->walks;
            track->partition = walk_partition(walk, track);
            track->longest = FSIM_NEVER;
            track->beyond_help = false;
            track_forget_candidate(track);
        }
        replay->candidates.items[candidates] = replay->startable.items[startable] = track;
        candidates += walk_options(walk, track) != 0;
        startable += replay->open->free >= track->ask || (walk->evicts && track->may_evict);
    }
    replay->candidates.count = candidates;
    replay->startable.count = startable;
}

void candidates_refresh(struct walk *walk)
{
    struct replay *replay = walk->replay;
    queue_refresh_verdicts(replay);
    if (walk->listed_in == replay->walks && !replay->queue.regrouped)
        return;
    walk->listed_in = replay->walks;
    replay->queue.regrouped = false;
    list_tracks(walk);
}

/* The bound takes work to keep up, so it is consulted only once a trial has failed. */
bool candidates_may_claim(struct walk *walk, struct track *track)
{
    option_mask options = walk_evicting_options(walk, track);
    if (!options || track->beyond_help)
        return false;
    track->beyond_help =
        track->last_trial_failed && !preemptible_may_suffice(walk->replay, track->shape, options);
    walk->presumes |= track->beyond_help;
    return !track->beyond_help;
}

static bool has_hope(struct walk *walk, struct track *track)
{
    if (!track->count || track->claiming || track->partition->stopped)
        return false;
    if (walk->evicts && track->may_evict &&
        (walk->terms->evict_for_all ? track->allowed : candidates_may_claim(walk, track)))
        return true;
    return (walk->scope == WALK_OWED || track->longest >= track->lanes.root->least_length) &&
           walk_has_room(walk, track, track->allowed);
}

bool candidates_have_hope(struct walk *walk)
{
    struct replay *replay = walk->replay;
    while (replay->startable.count &&
           !has_hope(walk, replay->startable.items[replay->startable.count - 1]))
        replay->startable.count--;
#ifdef CHECK_CACHES
    if (!replay->startable.count)
        check_passed_over(walk, NULL);
#endif
    return replay->startable.count;
}

/* Where only a part of a range has room, the other lanes need no visit, unless they may claim. */
static struct task *next_with_room(struct walk *walk, struct track *track,
                                   const struct order_query *query)
{
    for (;;) {
        struct task *task = order_next(walk->replay, track, query);
        if (!task || !query->bounded_in || query->evicting_in ||
            walk_has_room_for(walk, task, walk_options(walk, track)))
            return task;
        walk_bound_lane(walk, task->lane, -1);
    }
}

static struct task *candidate_of(struct walk *walk, struct track *track)
{
    struct replay *replay = walk->replay;
    const struct partition_walk *partition = track->partition;
    bool skips = partition->skipping && !walk->counts_tests;
    bool evicts = track->may_evict && walk->evicts;
    if ((skips && replay->open->free < track->ask && !evicts) || !track->count ||
        partition->stopped)
        return NULL;
    struct order_query query = {walk->has_passed ? &walk->cursor : NULL, FSIM_NEVER};
    if (skips) {
        query.evicting_in = evicts && candidates_may_claim(walk, track) ? replay->walks : 0;
        query.longest = walk_has_room(walk, track, walk_options(walk, track)) ? track->longest : -1;
        if (query.longest < track->lanes.root->least_length && !query.evicting_in)
            return NULL;
        query.bounded_in = track->shape->range ? replay->walks : 0;
    }
    if (!track->candidate_known) {
        track->candidate = next_with_room(walk, track, &query);
        track->candidate_known = true;
    }
    return track->candidate;
}

static struct task *first_of_all(struct replay *replay)
{
    struct task *first = NULL;
    for (size_t i = 0; i < replay->candidates.count; i++) {
        struct track *track = replay->candidates.items[i];
        struct task *task = track->count ? order_first(replay, track) : first;
        first = !first || order_is_before(replay, task, first) ? task : first;
    }
    return first;
}

static struct task *first_candidate(struct walk *walk)
{
    struct replay *replay = walk->replay;
    if (!walk->has_passed && !walk->any_blocked && !replay->queue.has_gates)
        return first_of_all(replay);
    struct track **tracks = replay->candidates.items;
    struct task *first = NULL;
    size_t kept = 0;
    for (size_t i = 0; i < replay->candidates.count; i++) {
        struct task *task = candidate_of(walk, tracks[i]);
        if (!task)
            continue;
        tracks[kept++] = tracks[i];
        if (!first || order_is_before(replay, task, first))
            first = task;
    }
    replay->candidates.count = kept;
    return first;
}

struct task *candidates_next(struct walk *walk)
{
    struct task *next = first_candidate(walk);
#ifdef CHECK_CACHES
    check_passed_over(walk, next);
#endif
    return next;
}
