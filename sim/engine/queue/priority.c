#include "engine/queue/priority.h"

#include <stdlib.h>

static struct job_record *job_at(struct treap_node *node)
{
    return node ? OWNER_OF(node, struct job_record, in_class) : NULL;
}

static struct equiv_class *class_at(struct treap_node *node)
{
    return OWNER_OF(node, struct equiv_class, in_group);
}

void order_enter(struct queue *queue, struct job_record *job)
{
    for (size_t i = 0; i < queue->modules->fixed_keys; i++)
        job->sort_key.keys[i] = module_key(queue->modules->order.each[i], job);
    job->keys_epoch = 0;
}

const struct sort_key *order_sort_key(struct queue *queue, struct job_record *job)
{
    const struct modules *modules = queue->modules;
    if (job->keys_epoch != queue->keys_epoch) {
        job->keys_epoch = queue->keys_epoch;
        for (size_t i = modules->fixed_keys; i < modules->order.count; i++)
            job->sort_key.keys[i] = module_key(modules->order.each[i], job);
    }
#ifdef CHECK_CACHES
    /* Between cycles a module may put off its `reorder`. */
    for (size_t i = modules->fixed_keys; queue->scanning && i < modules->order.count; i++)
        ENSURE(job->sort_key.keys[i] == module_key(modules->order.each[i], job));
#endif
    return &job->sort_key;
}

static bool sorts_before(const struct sort_key *a, const struct sort_key *b, size_t keys)
{
    for (size_t i = 0; i < keys; i++)
        if (a->keys[i] != b->keys[i])
            return a->keys[i] < b->keys[i];
    return a->sequence < b->sequence;
}

bool order_by_keys(struct queue *queue, struct job_record *a, struct job_record *b)
{
    return sorts_before(order_sort_key(queue, a), order_sort_key(queue, b),
                        queue->modules->order.count);
}

bool order_in_class(void *context, struct treap_node *a, struct treap_node *b)
{
    const struct queue *queue = context;
    return sorts_before(&job_at(a)->sort_key, &job_at(b)->sort_key, queue->modules->fixed_keys);
}

bool order_in_group(void *context, struct treap_node *a, struct treap_node *b)
{
    struct queue *queue = context;
    /* A group whose keys are stale is sorted anew before it is searched. */
    return class_at(a)->group->keys_epoch == queue->keys_epoch &&
           order_is_before(queue, class_head(class_at(a)), class_head(class_at(b)));
}

void order_sort_classes(struct queue *queue, struct request_group *group)
{
    struct treap stale = group->classes;
    group->classes = (struct treap){0};
    group->keys_epoch = queue->keys_epoch;
    do {
        struct treap_node *node = stale.first;
        treap_remove(&stale, node);
        treap_insert(&group->classes, node, order_in_group, queue);
    } while (stale.first);
}

static int compare_heads(const void *a, const void *b, void *queue)
{
    struct job_record *first = record_of(*(const fsim_job *const *)a);
    struct job_record *second = record_of(*(const fsim_job *const *)b);
    return order_is_before(queue, first, second) ? -1 : first != second;
}

void order_list_heads(struct queue *queue)
{
    queue->heads.count = 0;
    for (size_t i = 0; i < queue->groups.count; i++) {
        const struct request_group *group = queue->groups.items[i];
        for (struct equiv_class *equiv = group_first_class(group); equiv && !group->claiming;
             equiv = group_next_class(equiv))
            if (!class_head(equiv)->original)
                PUSH(queue->arena, queue->heads, &class_head(equiv)->info);
    }
    if (queue->heads.count)
        qsort_r(queue->heads.items, queue->heads.count, sizeof(const fsim_job *), compare_heads,
                queue);
}

bool order_is_after(struct queue *queue, struct job_record *job, const struct sort_key *sort_key)
{
    return !sort_key ||
           sorts_before(sort_key, order_sort_key(queue, job), queue->modules->order.count);
}

static struct job_record *first_in_class(struct queue *queue, const struct equiv_class *equiv,
                                         const struct sort_key *after, fsim_time longest)
{
    if (order_is_after(queue, class_head(equiv), after))
        return job_at(treap_first_within(&equiv->jobs, longest));
    struct treap_node *passed = equiv->jobs.first;
    for (struct treap_node *node = equiv->jobs.root; node;) {
        bool ahead = order_is_after(queue, job_at(node), after);
        passed = ahead ? passed : node;
        node = node->child[!ahead];
    }
    return job_at(treap_next_within(passed, longest));
}

/* Most often the scan has just visited `job`, and the next will do. */
static struct job_record *next_in_class(struct queue *queue, struct job_record *job,
                                        const struct sort_key *after, fsim_time longest)
{
    struct job_record *next = job_at(treap_next_within(&job->in_class, longest));
    return !next || order_is_after(queue, next, after)
               ? next
               : first_in_class(queue, job->equiv, after, longest);
}

static struct job_record *earlier_of(struct queue *queue, struct job_record *job,
                                     struct job_record *other)
{
    return other && order_is_before(queue, other, job) ? other : job;
}

static struct job_record *find_head(struct queue *queue, const struct strict_queue *strict)
{
    struct job_record *head = NULL;
    for (size_t i = 0; i < strict->classes.count; i++)
        head = earlier_of(queue, class_head(strict->classes.items[i]), head);
    for (size_t i = 0; i < strict->claimants.count; i++)
        head = earlier_of(queue, strict->claimants.items[i], head);
    return head;
}

static struct job_record *head_of(struct queue *queue, struct strict_queue *strict)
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

static bool is_far_back_in_array(struct queue *queue, struct job_record *job)
{
    const struct waiting_array *array = job->equiv->array;
    int64_t ahead = 0;
    for (size_t i = 0; array && i < array->classes.count; i++)
        for (struct treap_node *at = array->classes.items[i]->jobs.first;
             at && job_at(at) != job &&
             (array->classes.items[i] == job->equiv || order_is_before(queue, job_at(at), job));
             at = treap_next(at))
            if (++ahead == queue->most_tasks)
                return true;
    return false;
}

bool order_is_blocked(struct queue *queue, struct job_record *job)
{
    if (queue->most_tasks && is_far_back_in_array(queue, job))
        return true;
    if (!queue->has_gates)
        return false;
    if (job->strict && job != head_of(queue, job->strict))
        return true;
    const struct team_queue *team = &queue->teams[job->info.team];
    if (!team->blocking)
        return false;
    for (size_t i = 0; i < team->classes.count; i++)
        if (team->classes.items[i]->blocks_team &&
            order_is_before(queue, class_head(team->classes.items[i]), job))
            return true;
    return false;
}

static void push_head(struct queue *queue, struct request_group *group, struct job_record *job)
{
    if (!job)
        return;
    PUSH(queue->arena, group->heads, job);
    struct job_record **heap = group->heads.items;
    size_t at = group->heads.count - 1;
    for (; at && order_is_before(queue, job, heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = job;
}

/* Puts `job`, if there is one, in the place of the first. */
static void replace_head(struct queue *queue, struct request_group *group, struct job_record *job)
{
    struct job_record **heap = group->heads.items;
    job = job ? job : heap[--group->heads.count];
    size_t at = 0;
    for (size_t child = 1; child < group->heads.count; at = child, child = 2 * child + 1) {
        child +=
            child + 1 < group->heads.count && order_is_before(queue, heap[child + 1], heap[child]);
        if (order_is_before(queue, job, heap[child]))
            break;
        heap[at] = heap[child];
    }
    heap[at] = job;
}

static fsim_time longest_in(const struct equiv_class *equiv, const struct order_query *query)
{
    if (query->evicting_in && equiv->futile_in != query->evicting_in)
        return FSIM_NEVER;
    return query->bounded_in && equiv->bounded_in == query->bounded_in
               ? time_min(query->longest, equiv->longest)
               : query->longest;
}

static bool answers(struct queue *queue, struct job_record *job, const struct order_query *query)
{
    return job->in_class.length <= longest_in(job->equiv, query) &&
           order_is_after(queue, job, query->after);
}

/* Opens each class whose first job stands before the best that is known. */
static void open_classes(struct queue *queue, struct request_group *group,
                         const struct order_query *query)
{
    fsim_time reach = query->evicting_in ? FSIM_NEVER : query->longest;
    for (; group->unopened; group->unopened = treap_next_within(group->unopened, reach)) {
        const struct equiv_class *equiv = class_at(group->unopened);
        if (group->heads.count && order_is_before(queue, group->heads.items[0], class_head(equiv)))
            return;
        push_head(queue, group,
                  first_in_class(queue, equiv, query->after, longest_in(equiv, query)));
    }
}

struct job_record *order_next(struct queue *queue, struct request_group *group,
                              const struct order_query *query)
{
    if (!group->heads_known) {
        struct job_record *first = order_first(queue, group);
        if (!query->after && longest_in(first->equiv, query) == FSIM_NEVER &&
            !order_is_blocked(queue, first))
            return first;
        if (group->count == 1)
            return answers(queue, first, query) && !order_is_blocked(queue, first) ? first : NULL;
        group->heads_known = true;
        group->heads.count = 0;
        group->unopened = group->classes.first;
    }
    for (;;) {
        open_classes(queue, group, query);
        if (!group->heads.count)
            return NULL;
        struct job_record *job = group->heads.items[0];
        if (!answers(queue, job, query))
            replace_head(queue, group,
                         next_in_class(queue, job, query->after, longest_in(job->equiv, query)));
        else if (order_is_blocked(queue, job))
            replace_head(queue, group, NULL);
        else
            return job;
    }
}
