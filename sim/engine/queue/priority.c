#include "engine/queue/priority.h"

static struct task *task_at(struct treap_node *node)
{
    return node ? OWNER_OF(node, struct task, in_lane) : NULL;
}

static struct lane *lane_at(struct treap_node *node)
{
    return OWNER_OF(node, struct lane, in_track);
}

void order_enter(struct queue *queue, struct task *task)
{
    for (size_t i = 0; i < queue->modules->fixed_keys; i++)
        task->standing.keys[i] = module_key(queue->modules->order.each[i], task);
    task->keys_epoch = 0;
}

const struct standing *order_standing(struct queue *queue, struct task *task)
{
    const struct modules *modules = queue->modules;
    if (task->keys_epoch != queue->keys_epoch) {
        task->keys_epoch = queue->keys_epoch;
        for (size_t i = modules->fixed_keys; i < modules->order.count; i++)
            task->standing.keys[i] = module_key(modules->order.each[i], task);
    }
#ifdef CHECK_CACHES
    /* Between passes a module may put off its `reorder`. */
    for (size_t i = modules->fixed_keys; queue->walking && i < modules->order.count; i++)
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

bool order_by_keys(struct queue *queue, struct task *a, struct task *b)
{
    return stands_before(order_standing(queue, a), order_standing(queue, b),
                         queue->modules->order.count);
}

bool order_in_lane(void *context, struct treap_node *a, struct treap_node *b)
{
    const struct queue *queue = context;
    return stands_before(&task_at(a)->standing, &task_at(b)->standing, queue->modules->fixed_keys);
}

bool order_in_track(void *context, struct treap_node *a, struct treap_node *b)
{
    struct queue *queue = context;
    /* A track whose keys are stale is sorted anew before it is searched. */
    return lane_at(a)->track->keys_epoch == queue->keys_epoch &&
           order_is_before(queue, lane_head(lane_at(a)), lane_head(lane_at(b)));
}

void order_sort_lanes(struct queue *queue, struct track *track)
{
    struct treap stale = track->lanes;
    track->lanes = (struct treap){0};
    track->keys_epoch = queue->keys_epoch;
    do {
        struct treap_node *node = stale.first;
        treap_remove(&stale, node);
        treap_insert(&track->lanes, node, order_in_track, queue);
    } while (stale.first);
}

bool order_is_after(struct queue *queue, struct task *task, const struct standing *standing)
{
    return !standing ||
           stands_before(standing, order_standing(queue, task), queue->modules->order.count);
}

static struct task *first_in_lane(struct queue *queue, const struct lane *lane,
                                  const struct standing *after, fsim_time longest)
{
    if (order_is_after(queue, lane_head(lane), after))
        return task_at(treap_first_within(&lane->jobs, longest));
    struct treap_node *passed = lane->jobs.first;
    for (struct treap_node *node = lane->jobs.root; node;) {
        bool ahead = order_is_after(queue, task_at(node), after);
        passed = ahead ? passed : node;
        node = node->child[!ahead];
    }
    return task_at(treap_next_within(passed, longest));
}

/* Most often the walk has just visited `task`, and the next will do. */
static struct task *next_in_lane(struct queue *queue, struct task *task,
                                 const struct standing *after, fsim_time longest)
{
    struct task *next = task_at(treap_next_within(&task->in_lane, longest));
    return !next || order_is_after(queue, next, after)
               ? next
               : first_in_lane(queue, task->lane, after, longest);
}

static struct task *earlier_of(struct queue *queue, struct task *task, struct task *other)
{
    return other && order_is_before(queue, other, task) ? other : task;
}

static struct task *find_head(struct queue *queue, const struct strict_queue *strict)
{
    struct task *head = NULL;
    for (size_t i = 0; i < strict->lanes.count; i++)
        head = earlier_of(queue, lane_head(strict->lanes.items[i]), head);
    for (size_t i = 0; i < strict->claimants.count; i++)
        head = earlier_of(queue, strict->claimants.items[i], head);
    return head;
}

static struct task *head_of(struct queue *queue, struct strict_queue *strict)
{
    if (strict->known_in != queue->keys_epoch) {
        strict->known_in = queue->keys_epoch;
        strict->head = find_head(queue, strict);
    }
#ifdef CHECK_CACHES
    ENSURE(strict->head == find_head(queue, strict));
#endif
    return strict->head;
}

bool order_is_blocked(struct queue *queue, struct task *task)
{
    if (!queue->has_gates)
        return false;
    if (task->strict && task != head_of(queue, task->strict))
        return true;
    const struct team_queue *team = &queue->teams[task->job.team];
    if (!team->blocking)
        return false;
    for (size_t i = 0; i < team->lanes.count; i++)
        if (team->lanes.items[i]->blocks_team &&
            order_is_before(queue, lane_head(team->lanes.items[i]), task))
            return true;
    return false;
}

static void push_head(struct queue *queue, struct track *track, struct task *task)
{
    if (!task)
        return;
    PUSH(queue->arena, track->heads, task);
    struct task **heap = track->heads.items;
    size_t at = track->heads.count - 1;
    for (; at && order_is_before(queue, task, heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = task;
}

/* Puts `task`, if there is one, in the place of the first. */
static void replace_head(struct queue *queue, struct track *track, struct task *task)
{
    struct task **heap = track->heads.items;
    task = task ? task : heap[--track->heads.count];
    size_t at = 0;
    for (size_t child = 1; child < track->heads.count; at = child, child = 2 * child + 1) {
        child +=
            child + 1 < track->heads.count && order_is_before(queue, heap[child + 1], heap[child]);
        if (order_is_before(queue, task, heap[child]))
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

static bool answers(struct queue *queue, struct task *task, const struct order_query *query)
{
    return task->in_lane.length <= longest_in(task->lane, query) &&
           order_is_after(queue, task, query->after);
}

/* Opens each lane whose first job stands before the best that is known. */
static void open_lanes(struct queue *queue, struct track *track, const struct order_query *query)
{
    fsim_time reach = query->evicting_in ? FSIM_NEVER : query->longest;
    for (; track->unopened; track->unopened = treap_next_within(track->unopened, reach)) {
        const struct lane *lane = lane_at(track->unopened);
        if (track->heads.count && order_is_before(queue, track->heads.items[0], lane_head(lane)))
            return;
        push_head(queue, track,
                  first_in_lane(queue, lane, query->after, longest_in(lane, query)));
    }
}

struct task *order_next(struct queue *queue, struct track *track, const struct order_query *query)
{
    if (!track->heads_known) {
        struct task *first = order_first(queue, track);
        if (!query->after && longest_in(first->lane, query) == FSIM_NEVER &&
            !order_is_blocked(queue, first))
            return first;
        if (track->count == 1)
            return answers(queue, first, query) && !order_is_blocked(queue, first) ? first : NULL;
        track->heads_known = true;
        track->heads.count = 0;
        track->unopened = track->lanes.first;
    }
    for (;;) {
        open_lanes(queue, track, query);
        if (!track->heads.count)
            return NULL;
        struct task *task = track->heads.items[0];
        if (!answers(queue, task, query))
            replace_head(queue, track,
                         next_in_lane(queue, task, query->after, longest_in(task->lane, query)));
        else if (order_is_blocked(queue, task))
            replace_head(queue, track, NULL);
        else
            return task;
    }
}
