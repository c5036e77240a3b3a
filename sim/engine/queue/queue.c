#include "engine/queue/priority.h"

#include <string.h>

void queue_init(struct queue *queue, const struct clock *clock, struct modules *modules,
                struct selector *selector)
{
    *queue = (struct queue){selector->arena, clock, modules, selector, .keys_epoch = 1};
    queue->class_keys = names_create(queue->arena);
    queue->strict_numbers = names_create(queue->arena);
    if (modules->blocker && modules->pass.count &&
        trace_has_text(selector->workload->trace, TEXT_ARRAY_JOB))
        queue->array_numbers = names_create(queue->arena);
    queue->has_gates = queue->modules->gate.count;
    if (queue->has_gates || queue->modules->victims.count)
        queue->teams = NEW_ARRAY(queue->arena, struct team_queue, queue->modules->census.teams);
}

static struct strict_queue *strict_queue_for(struct queue *queue, const struct job_record *job)
{
    int number = modules_strict_queue(queue->modules, job);
    if (number < 0)
        return NULL;
    size_t at = (size_t)names_add_n(queue->strict_numbers, &number, sizeof number);
    if (at == queue->strict.count) {
        struct strict_queue *strict = NEW(queue->arena, struct strict_queue);
        PUSH(queue->arena, queue->strict, strict);
    }
    return queue->strict.items[at];
}

/* 0 if it is no task of one. */
static int array_of(const struct queue *queue, const struct job_record *job)
{
    const struct workload *workload = queue->selector->workload;
    if (!queue->array_numbers || (workload->hetjob_of && workload->hetjob_of[job->info.index]))
        return 0;
    return trace_text_number(workload->trace, job->info.index, TEXT_ARRAY_JOB);
}

static struct waiting_array *waiting_array_for(struct queue *queue, const struct job_record *job)
{
    int key[] = {array_of(queue, job), job->info.partition};
    if (!key[0])
        return NULL;
    size_t at = (size_t)names_add_n(queue->array_numbers, key, sizeof key);
    if (at == queue->arrays.count) {
        struct waiting_array *array = NEW(queue->arena, struct waiting_array);
        PUSH(queue->arena, queue->arrays, array);
    }
    return queue->arrays.items[at];
}

static struct equiv_class *create_class(struct queue *queue, const struct job_record *job,
                                        struct shape *shape)
{
    struct equiv_class *equiv = NEW(queue->arena, struct equiv_class);
    equiv->shape = shape;
    equiv->team = job->info.team;
    equiv->strict = strict_queue_for(queue, job);
    equiv->array = waiting_array_for(queue, job);
    equiv->cause = shape->cause;
    for (size_t i = 0; i < shape->options.count; i++) {
        const char *cause =
            modules_admit(queue->modules, job, option_ask(&shape->options.items[i]));
        if (cause)
            equiv->cause = cause;
        else
            equiv->admitted |= bit_at((int)i);
    }
    return equiv;
}

/* Fills in what tells the job's class from its shape's others. */
static size_t describe_class(struct queue *queue, const struct job_record *job, uint64_t *key)
{
    const struct modules *modules = queue->modules;
    size_t count = 0;
    if (array_of(queue, job))
        key[count++] = (uint64_t)array_of(queue, job);
    if (modules->gate.count || modules->admit.count || modules->victims.count)
        key[count++] = (uint64_t)job->info.team;
    for (size_t i = 0; i < modules->alike.count; i++)
        key[count++] =
            modules->alike.each[i]->hooks->alike(modules->alike.each[i]->self, &job->info);
    /* A fixed key that follows a changing one would break a class's order, so it splits the class.
     */
    for (size_t i = modules->fixed_keys; i < modules->order.count; i++) {
        if (!(modules->order.each[i]->hooks->flags & FSIM_KEYS_CHANGE)) {
            double fixed = module_key(modules->order.each[i], job);
            memcpy(&key[count++], &fixed, sizeof fixed);
        }
    }
    return count;
}

struct equiv_class *queue_class_for(struct queue *queue, const struct job_record *job,
                                    struct shape *shape)
{
    if (shape->only_class && !array_of(queue, job))
        return shape->only_class;
    uint64_t key[3 + MAX_MODULES + MAX_ORDERS];
    size_t count = describe_class(queue, job, key);
    if (!count)
        return shape->only_class = create_class(queue, job, shape);
    key[count++] = (uint64_t)shape->number;
    size_t number = (size_t)names_add_n(queue->class_keys, key, count * sizeof *key);
    if (number == queue->classes.count) {
        struct equiv_class *equiv = create_class(queue, job, shape);
        PUSH(queue->arena, queue->classes, equiv);
    }
    return queue->classes.items[number];
}

struct equiv_class *queue_claim_class(struct queue *queue, struct shape *shape)
{
    if (!shape->claim_class) {
        shape->claim_class = NEW(queue->arena, struct equiv_class);
        shape->claim_class->shape = shape;
        shape->claim_class->admitted = ~UINT64_C(0) >> (64 - shape->options.count);
    }
    return shape->claim_class;
}

static bool has_verdicts(const struct queue *queue, const struct equiv_class *equiv)
{
    return queue->teams && equiv != equiv->shape->claim_class;
}

/* Jobs of any group may have been blocked or let through. */
static void forget_candidates(struct queue *queue)
{
    for (size_t i = 0; i < queue->groups.count; i++)
        group_forget_candidate(queue->groups.items[i]);
    queue->regrouped = true;
}

static void set_blocking(struct queue *queue, struct equiv_class *equiv, bool blocks)
{
    if (blocks == equiv->blocks_team)
        return;
    equiv->blocks_team = blocks;
    queue->teams[equiv->team].blocking += blocks ? 1 : (size_t)-1;
    forget_candidates(queue);
}

static void forget_head(struct queue *queue, struct strict_queue *strict)
{
    if (strict->known_in)
        forget_candidates(queue);
    strict->known_in = 0;
}

static struct request_group *group_with(struct queue *queue, struct shape *shape,
                                        option_mask allowed, option_mask owed, bool claiming,
                                        bool may_evict)
{
    if (shape->range)
        shape = &shape->range->least;
    for (struct request_group *group = shape->groups; group; group = group->next_of_shape)
        if (group->allowed == allowed && group->owed == owed && group->claiming == claiming &&
            group->may_evict == may_evict)
            return group;
    struct request_group *group = NEW(queue->arena, struct request_group);
    *group = (struct request_group){
        shape, allowed, owed, claiming, may_evict, shape->ask, .next_of_shape = shape->groups};
    shape->groups = group;
    return group;
}

/* Asks the modules about the class's first job. */
static struct request_group *group_for(struct queue *queue, struct equiv_class *equiv)
{
    struct shape *shape = equiv->shape;
    if (!has_verdicts(queue, equiv))
        return group_with(queue, shape, equiv->admitted, 0, equiv == shape->claim_class, false);
    option_mask allowed = 0;
    option_mask owed = 0;
    bool blocks = false;
    for (option_mask rest = equiv->admitted; rest; rest &= rest - 1) {
        int option = lowest_bit(rest);
        fsim_verdict verdict = modules_gate(queue->modules, class_head(equiv),
                                            option_ask(&shape->options.items[option]));
        allowed |= verdict <= FSIM_OWED ? bit_at(option) : 0;
        owed |= verdict == FSIM_OWED ? bit_at(option) : 0;
        blocks |= verdict == FSIM_REFUSE_AND_BLOCK;
    }
    set_blocking(queue, equiv, blocks && !allowed);
    bool may_evict = allowed && modules_may_evict(queue->modules, class_head(equiv));
    struct request_group *last = equiv->group;
    if (last && last->allowed == allowed && last->owed == owed && last->may_evict == may_evict)
        return last;
    return group_with(queue, shape, allowed, owed, false, may_evict);
}

/* Adds the group's clocks to `clocks`, or with a `sign` of -1 takes them away. */
static void add_clocks(fsim_time *clocks, const struct request_group *group, fsim_time now,
                       int sign)
{
    for (int reason = 0; reason < REASON_COUNT; reason++)
        clocks[reason] += sign * group->clocks[reason];
    clocks[group->reason] += sign * (now - group->since);
}

static void add_class_clocks(fsim_time *clocks, const struct equiv_class *equiv, fsim_time now,
                             int sign)
{
    add_clocks(clocks, equiv->group, now, sign);
    for (int reason = 0; reason < REASON_COUNT; reason++)
        clocks[reason] += sign * equiv->clock_offset[reason];
}

static void forget_fit(struct request_group *group)
{
    if (group->shape->range)
        group->last_asked.view = NULL;
}

static void enter_group(struct queue *queue, struct equiv_class *equiv, struct request_group *group)
{
    if (!group->classes.root) {
        group->slot = queue->groups.count;
        group->keys_epoch = queue->keys_epoch;
        PUSH(queue->arena, queue->groups, group);
    }
    queue->regrouped = true;
    equiv->group = group;
    equiv->bounded_in = 0;
    equiv->in_group.length = equiv->jobs.root->least_length;
    treap_insert(&group->classes, &equiv->in_group, order_in_group, queue);
    group->count += equiv->count;
    group->copies += equiv->copies;
    forget_fit(group);
    group_forget_candidate(group);
    add_clocks(equiv->clock_offset, group, queue->clock->now, -1);
}

static void leave_group(struct queue *queue, struct equiv_class *equiv)
{
    struct request_group *group = equiv->group;
    add_clocks(equiv->clock_offset, group, queue->clock->now, 1);
    treap_remove(&group->classes, &equiv->in_group);
    group->count -= equiv->count;
    group->copies -= equiv->copies;
    forget_fit(group);
    group_forget_candidate(group);
    if (!group->classes.root) {
        struct request_group *moved = queue->groups.items[--queue->groups.count];
        queue->groups.items[moved->slot = group->slot] = moved;
    }
}

static void open_class(struct queue *queue, struct equiv_class *equiv)
{
    if (has_verdicts(queue, equiv)) {
        struct team_queue *team = &queue->teams[equiv->team];
        equiv->team_slot = team->classes.count;
        PUSH(queue->arena, team->classes, equiv);
    }
    if (equiv->strict) {
        equiv->strict_slot = equiv->strict->classes.count;
        PUSH(queue->arena, equiv->strict->classes, equiv);
    }
    if (equiv->array) {
        equiv->array_slot = equiv->array->classes.count;
        PUSH(queue->arena, equiv->array->classes, equiv);
    }
    enter_group(queue, equiv, group_for(queue, equiv));
}

static void close_class(struct queue *queue, struct equiv_class *equiv)
{
    leave_group(queue, equiv);
    if (has_verdicts(queue, equiv)) {
        struct team_queue *team = &queue->teams[equiv->team];
        struct equiv_class *moved = team->classes.items[--team->classes.count];
        team->classes.items[moved->team_slot = equiv->team_slot] = moved;
        set_blocking(queue, equiv, false);
    }
    if (equiv->strict) {
        struct equiv_class *moved = equiv->strict->classes.items[--equiv->strict->classes.count];
        equiv->strict->classes.items[moved->strict_slot = equiv->strict_slot] = moved;
    }
    if (equiv->array) {
        struct equiv_class *moved = equiv->array->classes.items[--equiv->array->classes.count];
        equiv->array->classes.items[moved->array_slot = equiv->array_slot] = moved;
    }
}

/* After a class that stays open has gained or lost a job. */
static void refile_class(struct queue *queue, struct equiv_class *equiv, bool head_changed)
{
    struct request_group *group = equiv->group;
    group_forget_candidate(group);
    treap_set_length(&equiv->in_group, equiv->jobs.root->least_length);
    if (head_changed && group->classes.first != group->classes.last) {
        treap_remove(&group->classes, &equiv->in_group);
        treap_insert(&group->classes, &equiv->in_group, order_in_group, queue);
    }
}

static void count_copy(struct queue *queue, struct equiv_class *equiv, int step)
{
    equiv->copies += (size_t)step;
    equiv->group->copies += (size_t)step;
    queue->copies += (size_t)step;
}

void queue_join(struct queue *queue, struct job_record *job, struct equiv_class *equiv)
{
    job->equiv = equiv;
    job->shape = equiv->shape;
    treap_insert(&equiv->jobs, &job->in_class, order_in_class, queue);
    if (equiv->count++) {
        equiv->group->count++;
        refile_class(queue, equiv, class_head(equiv) == job);
    } else {
        open_class(queue, equiv);
    }
    queue->count++;
    if (job->original)
        count_copy(queue, equiv, 1);
    queue->changes++;
    if (equiv->shape->ask > INT64_MAX - queue->selector->site->gpus - queue->gpus)
        guard_refuse("the waiting jobs ask for more GPUs than can be counted",
                     "check the unit of the trace's gpus, or replay fewer jobs");
    queue->gpus += equiv->shape->ask;
    if (equiv != equiv->shape->claim_class)
        job->strict = equiv->strict;
    else if (job->strict)
        PUSH(queue->arena, job->strict->claimants, job);
    if (job->strict)
        forget_head(queue, job->strict);
    queue->head_is_promised &= job->sort_key.sequence + 1 == queue->next_sequence;
    add_class_clocks(job->result.waited, equiv, queue->clock->now, -1);
}

static void drop_claimant(struct strict_queue *strict, const struct job_record *job)
{
    size_t at = 0;
    while (strict->claimants.items[at] != job)
        at++;
    strict->claimants.items[at] = strict->claimants.items[--strict->claimants.count];
}

void queue_leave(struct queue *queue, struct job_record *job)
{
    struct equiv_class *equiv = job->equiv;
    bool was_head = class_head(equiv) == job;
    add_class_clocks(job->result.waited, equiv, queue->clock->now, 1);
    queue->count--;
    if (job->original)
        count_copy(queue, equiv, -1);
    queue->changes++;
    queue->gpus -= equiv->shape->ask;
    if (job->strict && equiv == equiv->shape->claim_class)
        drop_claimant(job->strict, job);
    if (job->strict)
        forget_head(queue, job->strict);
    queue->head_is_promised = false;
    treap_remove(&equiv->jobs, &job->in_class);
    equiv->group->count--;
    if (--equiv->count)
        refile_class(queue, equiv, was_head);
    else
        close_class(queue, equiv);
}

bool queue_class_fits(struct queue *queue, const struct view *view, const struct equiv_class *equiv,
                      option_mask options)
{
    return select_fits_any(queue->selector, view, class_head(equiv), equiv->shape, options);
}

enum group_fit queue_range_fit(struct queue *queue, const struct view *view,
                               const struct request_group *group, option_mask options)
{
    struct shape_range *range = group->shape->range;
    if (!select_fits_any(queue->selector, view, group_sample(group), &range->least, options))
        return FITS_NONE;
    if (select_fits_any(queue->selector, view, group_sample(group), &range->most, options))
        return FITS_ALL;
    for (struct equiv_class *equiv = group_first_class(group); equiv;
         equiv = group_next_class(equiv))
        if (queue_class_fits(queue, view, equiv, options))
            return FITS_SOME;
    return FITS_NONE;
}

void queue_regate(struct queue *queue, int team)
{
    if (!queue->teams || queue->teams[team].stale || !queue->teams[team].classes.count)
        return;
    queue->teams[team].stale = true;
    queue->changes++;
    PUSH(queue->arena, queue->stale_teams, team);
}

void queue_refresh_verdicts(struct queue *queue)
{
    while (queue->stale_teams.count) {
        struct team_queue *team =
            &queue->teams[queue->stale_teams.items[--queue->stale_teams.count]];
        for (size_t i = 0; i < team->classes.count; i++) {
            struct equiv_class *equiv = team->classes.items[i];
            struct request_group *group = group_for(queue, equiv);
            if (group != equiv->group) {
                leave_group(queue, equiv);
                enter_group(queue, equiv, group);
            }
        }
        team->stale = false;
    }
#ifdef CHECK_CACHES
    for (int team = 0; queue->teams && team < queue->modules->census.teams; team++)
        for (size_t i = 0; i < queue->teams[team].classes.count; i++) {
            struct equiv_class *equiv = queue->teams[team].classes.items[i];
            bool blocked = equiv->blocks_team;
            ENSURE(group_for(queue, equiv) == equiv->group && equiv->blocks_team == blocked);
        }
#endif
}
