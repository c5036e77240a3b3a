#include "engine/queue/priority.h"

static struct task *task_at(struct treap_node *node)
{
    return node ? OWNER_OF(node, struct task, in_lane) : NULL;
}

static struct lane *lane_at(struct treap_node *node)
{
    return OWNER_OF(node, struct lane, in_track);
}

void order_enter(struct replay *replay, struct task *task)
{
    for (size_t i = 0; i < replay->modules.fixed_keys; i++)
        task->standing.keys[i] = module_key(replay->modules.order.each[i], task);
    task->keys_epoch = 0;
}

const struct standing *order_standing(struct replay *replay, struct task *task)
{
    const struct modules *modules = &replay->modules;
    if (task->keys_epoch != replay->queue.keys_epoch) {
        task->keys_epoch = replay->queue.keys_epoch;
        for (size_t i = modules->fixed_keys; i < modules->order.count; i++)
            task->standing.keys[i] = module_key(modules->order.each[i], task);
    }
#ifdef CHECK_CACHES
    /* Between passes a module may put off its `reorder`. */
    for (size_t i = modules->fixed_keys; replay->walking && i < modules->order.count; i++)
        ENSURE(task->standing.keys[i] == module_key(modules->order.each[i], task));
#endif
    return &task->standing;
}

static bool stands_before(const struct standing *a, const struct standing *b, size_t keys)
{
    for (size_t i = 0; i < keys; i++)
        if (a->keys[i] != b->keys[i])
            return a->keys[i] < b->keys[i];
    return a->ticket < b->ticket;
}

bool order_by_keys(struct replay *replay, struct task *a, struct task *b)
{
    return stands_before(order_standing(replay, a), order_standing(replay, b),
                         replay->modules.order.count);
}

bool order_in_lane(void *context, struct treap_node *a, struct treap_node *b)
{
    const struct replay *replay = context;
    return stands_before(&task_at(a)->standing, &task_at(b)->standing, replay->modules.fixed_keys);
}

bool order_in_track(void *context, struct treap_node *a, struct treap_node *b)
{
    struct replay *replay = context;
    /* A track whose keys are stale is sorted anew before it is searched. */
    return lane_at(a)->track->keys_epoch == replay->queue.keys_epoch &&
           order_is_before(replay, lane_head(lane_at(a)), lane_head(lane_at(b)));
}

void order_sort_lanes(struct replay *replay, struct track *track)
{
    struct treap stale = track->lanes;
    track->lanes = (struct treap){0};
    track->keys_epoch = replay->queue.keys_epoch;
    do {
        struct treap_node *node = stale.first;
        treap_remove(&stale, node);
        treap_insert(&track->lanes, node, order_in_track, replay);
    } while (stale.first);
}

bool order_is_after(struct replay *replay, struct task *task, const struct standing *standing)
{
    return !standing ||
           stands_before(standing, order_standing(replay, task), replay->modules.order.count);
}

static struct task *first_in_lane(struct replay *replay, const struct lane *lane,
                                  const struct standing *after, fsim_time longest)
{
    if (order_is_after(replay, lane_head(lane), after))
        return task_at(treap_first_within(&lane->jobs, longest));
    struct treap_node *passed = lane->jobs.first;
    for (struct treap_node *node = lane->jobs.root; node;) {
        bool ahead = order_is_after(replay, task_at(node), after);
        passed = ahead ? passed : node;
        node = node->child[!ahead];
    }
    return task_at(treap_next_within(passed, longest));
}

/* Most often the walk has just visited `task`, and the next will do. */
static struct task *next_in_lane(struct replay *replay, struct task *task,
                                 const struct standing *after, fsim_time longest)
{
    struct task *next = task_at(treap_next_within(&task->in_lane, longest));
    return !next || order_is_after(replay, next, after)
               ? next
               : first_in_lane(replay, task->lane, after, longest);
}

static struct task *earlier_of(struct replay *replay, struct task *task, struct task *other)
{
    return other && order_is_before(replay, other, task) ? other : task;
}

static struct task *find_head(struct replay *replay, const struct strict_queue *strict)
{
    struct task *head = NULL;
    for (size_t i = 0; i < strict->lanes.count; i++)
        head = earlier_of(replay, lane_head(strict->lanes.items[i]), head);
    for (size_t i = 0; i < replay->claims.count; i++)
        if (replay->claims.items[i]->strict == strict)
            head = earlier_of(replay, replay->claims.items[i], head);
    return head;
}

static struct task *head_of(struct replay *replay, struct strict_queue *strict)
{
    if (strict->known_in != replay->queue.keys_epoch) {
        strict->known_in = replay->queue.keys_epoch;
        strict->head = find_head(replay, strict);
    }
#ifdef CHECK_CACHES
    ENSURE(strict->head == find_head(replay, strict));
#endif
    return strict->head;
}

bool order_is_blocked(struct replay *replay, struct task *task)
{
    if (!replay->queue.has_gates)
        return false;
    if (task->strict && task != head_of(replay, task->strict))
        return true;
    const struct team_queue *team = &replay->queue.teams[task->job.team];
    if (!team->blocking)
        return false;
    for (size_t i = 0; i < team->lanes.count; i++)
        if (team->lanes.items[i]->blocks_team &&
            order_is_before(replay, lane_head(team->lanes.items[i]), task))
            return true;
    return false;
}

static void push_head(struct replay *replay, struct track *track, struct task *task)
{
    if (!task)
        return;
    PUSH(replay->arena, track->heads, task);
    struct task **heap = track->heads.items;
    size_t at = track->heads.count - 1;
    for (; at && order_is_before(replay, task, heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = task;
}

/* Puts `task`, if there is one, in the place of the first. */
static void replace_head(struct replay *replay, struct track *track, struct task *task)
{
    struct task **heap = track->heads.items;
    task = task ? task : heap[--track->heads.count];
    size_t at = 0;
    for (size_t child = 1; child < track->heads.count; at = child, child = 2 * child + 1) {
        child +=
            child + 1 < track->heads.count && order_is_before(replay, heap[child + 1], heap[child]);
        if (order_is_before(replay, task, heap[child]))
            break;
        heap[at] = heap[child];
    }
    heap[at] = task;
}

static fsim_time longest_in(const struct lane *lane, const struct order_query *query)
{
    if (query->evicting_in && lane->futile_in != query->evicting_in)
        return FSIM_NEVER;
    return query->bounded_in && lane->bounded_in == query->bounded_in
               ? time_min(query->longest, lane->longest)
               : query->longest;
}

static bool answers(struct replay *replay, struct task *task, const struct order_query *query)
{
    return task->in_lane.length <= longest_in(task->lane, query) &&
           order_is_after(replay, task, query->after);
}

/* Opens each lane whose first job stands before the best that is known. */
static void open_lanes(struct replay *replay, struct track *track, const struct order_query *query)
{
    fsim_time reach = query->evicting_in ? FSIM_NEVER : query->longest;
    for (; track->unopened; track->unopened = treap_next_within(track->unopened, reach)) {
        const struct lane *lane = lane_at(track->unopened);
        if (track->heads.count && order_is_before(replay, track->heads.items[0], lane_head(lane)))
            return;
        push_head(replay, track,
                  first_in_lane(replay, lane, query->after, longest_in(lane, query)));
    }
}

struct task *order_next(struct replay *replay, struct track *track, const struct order_query *query)
{
    if (!track->heads_known) {
        struct task *first = order_first(replay, track);
        if (!query->after && longest_in(first->lane, query) == FSIM_NEVER &&
            !order_is_blocked(replay, first))
            return first;
        if (track->count == 1)
            return answers(replay, first, query) && !order_is_blocked(replay, first) ? first : NULL;
        track->heads_known = true;
        track->heads.count = 0;
        track->unopened = track->lanes.first;
    }
    for (;;) {
        open_lanes(replay, track, query);
        if (!track->heads.count)
            return NULL;
        struct task *task = track->heads.items[0];
        if (!answers(replay, task, query))
            replace_head(replay, track,
                         next_in_lane(replay, task, query->after, longest_in(task->lane, query)));
        else if (order_is_blocked(replay, task))
            replace_head(replay, track, NULL);
        else
            return task;
    }
}
