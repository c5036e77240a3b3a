#include "engine/queue/priority.h"

#include <string.h>

void queue_init(struct queue *queue, const struct clock *clock, struct modules *modules, struct selector *selector)
{
    *queue = (struct queue){selector->arena, clock, modules, selector, .keys_epoch = 1};
    queue->lane_keys = names_create(queue->arena);
    queue->strict_numbers = names_create(queue->arena);
    queue->has_gates = queue->modules->gate.count;
    if (queue->has_gates || queue->modules->victims.count)
        queue->teams = NEW_ARRAY(queue->arena, struct team_queue, queue->modules->census.teams);
}

static struct strict_queue *strict_queue_for(struct queue *queue, const struct task *task)
{
    int number = modules_strict_queue(queue->modules, task);
    if (number < 0)
        return NULL;
    size_t at = (size_t)names_add_n(queue->strict_numbers, &number, sizeof number);
    if (at == queue->strict.count) {
        struct strict_queue *strict = NEW(queue->arena, struct strict_queue);
        PUSH(queue->arena, queue->strict, strict);
    }
    return queue->strict.items[at];
}

static struct lane *create_lane(struct queue *queue, const struct task *task, struct shape *shape)
{
    struct lane *lane = NEW(queue->arena, struct lane);
    lane->shape = shape;
    lane->team = task->job.team;
    lane->strict = strict_queue_for(queue, task);
    lane->cause = shape->cause;
    for (size_t i = 0; i < shape->options.count; i++) {
        const char *cause = modules_admit(queue->modules, task, option_ask(&shape->options.items[i]));
        if (cause)
            lane->cause = cause;
        else
            lane->admitted |= bit_at((int)i);
    }
    return lane;
}

/* Fills in what tells the task's lane from its shape's others. */
static size_t describe_lane(struct queue *queue, const struct task *task, uint64_t *key)
{
    const struct modules *modules = queue->modules;
    size_t count = 0;
    if (modules->gate.count || modules->admit.count || modules->victims.count)
        key[count++] = (uint64_t)task->job.team;
    for (size_t i = 0; i < modules->alike.count; i++)
        key[count++] =
            modules->alike.each[i]->hooks->alike(modules->alike.each[i]->self, &task->job);
    /* A fixed key that follows a changing one would break a lane's order, so it splits the lane. */
    for (size_t i = modules->fixed_keys; i < modules->order.count; i++) {
        if (!(modules->order.each[i]->hooks->flags & FSIM_KEYS_CHANGE)) {
            double fixed = module_key(modules->order.each[i], task);
            memcpy(&key[count++], &fixed, sizeof fixed);
        }
    }
    return count;
}

struct lane *queue_lane_for(struct queue *queue, const struct task *task, struct shape *shape)
{
    if (shape->only_lane)
        return shape->only_lane;
    uint64_t key[2 + MAX_MODULES + MAX_ORDERS];
    size_t count = describe_lane(queue, task, key);
    if (!count)
        return shape->only_lane = create_lane(queue, task, shape);
    key[count++] = (uint64_t)shape->number;
    size_t number = (size_t)names_add_n(queue->lane_keys, key, count * sizeof *key);
    if (number == queue->lanes.count) {
        struct lane *lane = create_lane(queue, task, shape);
        PUSH(queue->arena, queue->lanes, lane);
    }
    return queue->lanes.items[number];
}

struct lane *queue_claim_lane(struct queue *queue, struct shape *shape)
{
    if (!shape->claim_lane) {
        shape->claim_lane = NEW(queue->arena, struct lane);
        shape->claim_lane->shape = shape;
        shape->claim_lane->admitted = ~UINT64_C(0) >> (64 - shape->options.count);
    }
    return shape->claim_lane;
}

static bool has_verdicts(const struct queue *queue, const struct lane *lane)
{
    return queue->teams && lane != lane->shape->claim_lane;
}

/* Jobs of any track may have been blocked or let through. */
static void forget_candidates(struct queue *queue)
{
    for (size_t i = 0; i < queue->tracks.count; i++)
        track_forget_candidate(queue->tracks.items[i]);
    queue->regrouped = true;
}

static void set_blocking(struct queue *queue, struct lane *lane, bool blocks)
{
    if (blocks == lane->blocks_team)
        return;
    lane->blocks_team = blocks;
    queue->teams[lane->team].blocking += blocks ? 1 : (size_t)-1;
    forget_candidates(queue);
}

static void forget_head(struct queue *queue, struct strict_queue *strict)
{
    if (strict->known_in)
        forget_candidates(queue);
    strict->known_in = 0;
}

static struct track *track_with(struct queue *queue, struct shape *shape, option_mask allowed,
                                option_mask owed, bool claiming, bool may_evict)
{
    if (shape->range)
        shape = &shape->range->least;
    for (struct track *track = shape->tracks; track; track = track->next_of_shape)
        if (track->allowed == allowed && track->owed == owed && track->claiming == claiming &&
            track->may_evict == may_evict)
            return track;
    struct track *track = NEW(queue->arena, struct track);
    *track = (struct track){
        shape, allowed, owed, claiming, may_evict, shape->ask, .next_of_shape = shape->tracks};
    shape->tracks = track;
    return track;
}

/* Asks the modules about the lane's first job. */
static struct track *track_for(struct queue *queue, struct lane *lane)
{
    struct shape *shape = lane->shape;
    if (!has_verdicts(queue, lane))
        return track_with(queue, shape, lane->admitted, 0, lane == shape->claim_lane, false);
    option_mask allowed = 0;
    option_mask owed = 0;
    bool blocks = false;
    for (option_mask rest = lane->admitted; rest; rest &= rest - 1) {
        int option = lowest_bit(rest);
        fsim_verdict verdict = modules_gate(queue->modules, lane_head(lane), option_ask(&shape->options.items[option]));
        allowed |= verdict <= FSIM_OWED ? bit_at(option) : 0;
        owed |= verdict == FSIM_OWED ? bit_at(option) : 0;
        blocks |= verdict == FSIM_REFUSE_AND_BLOCK;
    }
    set_blocking(queue, lane, blocks && !allowed);
    return track_with(queue, shape, allowed, owed, false,
                      allowed && modules_may_evict(queue->modules, lane_head(lane)));
}

/* Adds the track's clocks to `clocks`, or with a `sign` of -1 takes them away. */
static void add_clocks(fsim_time *clocks, const struct track *track, fsim_time now, int sign)
{
    for (int reason = 0; reason < REASON_COUNT; reason++)
        clocks[reason] += sign * track->clocks[reason];
    clocks[track->reason] += sign * (now - track->since);
}

static void add_lane_clocks(fsim_time *clocks, const struct lane *lane, fsim_time now, int sign)
{
    add_clocks(clocks, lane->track, now, sign);
    for (int reason = 0; reason < REASON_COUNT; reason++)
        clocks[reason] += sign * lane->clock_offset[reason];
}

static void forget_fit(struct track *track)
{
    if (track->shape->range)
        track->last_asked.view = NULL;
}

static void enter_track(struct queue *queue, struct lane *lane, struct track *track)
{
    if (!track->lanes.root) {
        track->slot = queue->tracks.count;
        track->keys_epoch = queue->keys_epoch;
        PUSH(queue->arena, queue->tracks, track);
    }
    queue->regrouped = true;
    lane->track = track;
    lane->bounded_in = 0;
    lane->in_track.length = lane->jobs.root->least_length;
    treap_insert(&track->lanes, &lane->in_track, order_in_track, queue);
    track->count += lane->count;
    forget_fit(track);
    track_forget_candidate(track);
    add_clocks(lane->clock_offset, track, queue->clock->now, -1);
}

static void leave_track(struct queue *queue, struct lane *lane)
{
    struct track *track = lane->track;
    add_clocks(lane->clock_offset, track, queue->clock->now, 1);
    treap_remove(&track->lanes, &lane->in_track);
    track->count -= lane->count;
    forget_fit(track);
    track_forget_candidate(track);
    if (!track->lanes.root) {
        struct track *moved = queue->tracks.items[--queue->tracks.count];
        queue->tracks.items[moved->slot = track->slot] = moved;
    }
}

static void open_lane(struct queue *queue, struct lane *lane)
{
    if (has_verdicts(queue, lane)) {
        struct team_queue *team = &queue->teams[lane->team];
        lane->team_slot = team->lanes.count;
        PUSH(queue->arena, team->lanes, lane);
    }
    if (lane->strict) {
        lane->strict_slot = lane->strict->lanes.count;
        PUSH(queue->arena, lane->strict->lanes, lane);
    }
    enter_track(queue, lane, track_for(queue, lane));
}

static void close_lane(struct queue *queue, struct lane *lane)
{
    leave_track(queue, lane);
    if (has_verdicts(queue, lane)) {
        struct team_queue *team = &queue->teams[lane->team];
        struct lane *moved = team->lanes.items[--team->lanes.count];
        team->lanes.items[moved->team_slot = lane->team_slot] = moved;
        set_blocking(queue, lane, false);
    }
    if (lane->strict) {
        struct lane *moved = lane->strict->lanes.items[--lane->strict->lanes.count];
        lane->strict->lanes.items[moved->strict_slot = lane->strict_slot] = moved;
    }
}

/* After a lane that stays open has gained or lost a job. */
static void refile_lane(struct queue *queue, struct lane *lane, bool head_changed)
{
    struct track *track = lane->track;
    track_forget_candidate(track);
    treap_set_length(&lane->in_track, lane->jobs.root->least_length);
    if (head_changed && track->lanes.first != track->lanes.last) {
        treap_remove(&track->lanes, &lane->in_track);
        treap_insert(&track->lanes, &lane->in_track, order_in_track, queue);
    }
}

void queue_join(struct queue *queue, struct task *task, struct lane *lane)
{
    task->lane = lane;
    task->shape = lane->shape;
    treap_insert(&lane->jobs, &task->in_lane, order_in_lane, queue);
    if (lane->count++) {
        lane->track->count++;
        refile_lane(queue, lane, lane_head(lane) == task);
    } else {
        open_lane(queue, lane);
    }
    queue->count++;
    if (lane->shape->ask > INT64_MAX - queue->selector->site->gpus - queue->gpus)
        guard_refuse("the waiting jobs ask for more GPUs than can be counted",
                     "check the unit of the trace's gpus, or replay fewer jobs");
    queue->gpus += lane->shape->ask;
    if (lane != lane->shape->claim_lane)
        task->strict = lane->strict;
    else if (task->strict)
        PUSH(queue->arena, task->strict->claimants, task);
    if (task->strict)
        forget_head(queue, task->strict);
    queue->head_is_promised &= task->standing.ticket + 1 == queue->tickets;
    add_lane_clocks(task->result.waited, lane, queue->clock->now, -1);
}

static void drop_claimant(struct strict_queue *strict, const struct task *task)
{
    size_t at = 0;
    while (strict->claimants.items[at] != task)
        at++;
    strict->claimants.items[at] = strict->claimants.items[--strict->claimants.count];
}

void queue_leave(struct queue *queue, struct task *task)
{
    struct lane *lane = task->lane;
    bool was_head = lane_head(lane) == task;
    add_lane_clocks(task->result.waited, lane, queue->clock->now, 1);
    queue->count--;
    queue->gpus -= lane->shape->ask;
    if (task->strict && lane == lane->shape->claim_lane)
        drop_claimant(task->strict, task);
    if (task->strict)
        forget_head(queue, task->strict);
    queue->head_is_promised = false;
    treap_remove(&lane->jobs, &task->in_lane);
    lane->track->count--;
    if (--lane->count)
        refile_lane(queue, lane, was_head);
    else
        close_lane(queue, lane);
}

bool queue_lane_fits(struct queue *queue, const struct view *view, const struct lane *lane,
                     option_mask options)
{
    return select_fits_any(queue->selector, view, lane_head(lane), lane->shape, options);
}

enum track_fit queue_range_fit(struct queue *queue, const struct view *view,
                               const struct track *track, option_mask options)
{
    struct shape_range *range = track->shape->range;
    if (!select_fits_any(queue->selector, view, track_sample(track), &range->least, options))
        return FITS_NONE;
    if (select_fits_any(queue->selector, view, track_sample(track), &range->most, options))
        return FITS_ALL;
    for (struct lane *lane = track_first_lane(track); lane; lane = track_next_lane(lane))
        if (queue_lane_fits(queue, view, lane, options))
            return FITS_SOME;
    return FITS_NONE;
}

void queue_regate(struct queue *queue, int team)
{
    if (!queue->teams || queue->teams[team].stale || !queue->teams[team].lanes.count)
        return;
    queue->teams[team].stale = true;
    PUSH(queue->arena, queue->stale_teams, team);
}

void queue_refresh_verdicts(struct queue *queue)
{
    while (queue->stale_teams.count) {
        struct team_queue *team =
            &queue->teams[queue->stale_teams.items[--queue->stale_teams.count]];
        for (size_t i = 0; i < team->lanes.count; i++) {
            struct lane *lane = team->lanes.items[i];
            struct track *track = track_for(queue, lane);
            if (track != lane->track) {
                leave_track(queue, lane);
                enter_track(queue, lane, track);
            }
        }
        team->stale = false;
    }
#ifdef CHECK_CACHES
    for (int team = 0; queue->teams && team < queue->modules->census.teams; team++)
        for (size_t i = 0; i < queue->teams[team].lanes.count; i++) {
            struct lane *lane = queue->teams[team].lanes.items[i];
            bool blocked = lane->blocks_team;
            ENSURE(track_for(queue, lane) == lane->track && lane->blocks_team == blocked);
        }
#endif
}
