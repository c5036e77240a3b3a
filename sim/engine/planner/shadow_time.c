
#include "engine/planner/plan.h"

#include <string.h>

static struct job_record *job_at(struct treap_node *end)
{
    return OWNER_OF(end, struct job_record, in_plan);
}

/* With the job released from the first shadow view. Ends before the answer's time change nothing.
 */
static void review_answer(struct shadow *shadow, const struct job_record *job)
{
    if (!shadow->answer_stands || job->in_plan.length < shadow->answer.at)
        return;
    const struct option *option = shadow->answer.option;
    const struct need *least = option_least_need(option);
    for (size_t i = 0; i < job->pieces.count; i++)
        if (fit_node(shadow->futures[0].view, job->pieces.items[i].node, least))
            shadow->answer_stands = false;
}

void shadow_add(struct shadow *shadow, struct job_record *job)
{
    struct treap_node *end = &job->in_plan;
    shadow->stage_count = 0;
    review_answer(shadow, job);
    for (uint64_t rest = shadow->in_use; rest; rest &= rest - 1) {
        struct shadow_view *future = &shadow->futures[lowest_bit(rest)];
        if (end->length <= future->released)
            continue;
        plan_imagine(future->view, job, 1);
        if (!future->next || end->length < future->next->length)
            future->next = end;
    }
}

void shadow_remove(struct shadow *shadow, struct job_record *job)
{
    struct treap_node *end = &job->in_plan;
    shadow->stage_count = 0;
    for (uint64_t rest = shadow->in_use; rest; rest &= rest - 1) {
        struct shadow_view *future = &shadow->futures[lowest_bit(rest)];
        if (end->length > future->released)
            plan_imagine(future->view, job, -1);
        if (future->next == end)
            future->next = treap_next(end);
    }
    review_answer(shadow, job);
}

void shadow_close_node(struct shadow *shadow, int node, int step)
{
    shadow->answer_stands = false;
    for (uint64_t rest = shadow->in_use; rest; rest &= rest - 1)
        view_close_node(shadow->futures[lowest_bit(rest)].view, node, step);
}

void shadow_drain_pool(struct shadow *shadow, struct piece units, int step)
{
    shadow->answer_stands = false;
    for (uint64_t rest = shadow->in_use; rest; rest &= rest - 1)
        view_use(shadow->futures[lowest_bit(rest)].view, &units, 1, step);
}

/* A new one has released every job. */
static struct shadow_view *future_at(struct plan *plan, int index)
{
    struct shadow_view *future = &plan->shadow.futures[index];
    if (future->view)
        return future;
    *future = (struct shadow_view){resources_add_view(plan->resources), NULL, SOMEDAY};
    for (int node = 0; node < plan->site->node_count; node++)
        if (plan->open->rooms[node].closed)
            view_close_node(future->view, node,
                            plan->open->rooms[node].closed - advance_outages_on(plan, node));
    if (plan->resources->drained)
        view_take(future->view, &(struct piece){.whole = plan->resources->drained}, 1);
    plan->shadow.in_use |= bit_at(index);
    return future;
}

static struct treap_node *last_released(const struct plan *plan, const struct shadow_view *future)
{
    return future->next ? treap_previous(future->next) : plan->ends.last;
}

#ifdef CHECK_CACHES
/* Split GPUs are left to the reference replay. */
static void check_rooms(const struct plan *plan, const struct shadow_view *future)
{
    for (int node = 0; node < plan->site->node_count && !future->view->devices; node++) {
        struct amounts free = plan_capacity(plan, node);
        for (struct treap_node *end = treap_first_longer(&plan->ends, future->released); end;
             end = treap_next(end))
            for (size_t i = 0; i < job_at(end)->pieces.count; i++)
                if (job_at(end)->pieces.items[i].node == node)
                    free = amounts_without(free, &job_at(end)->pieces.items[i]);
        const struct room *room = &future->view->rooms[node];
        ENSURE(room->whole == free.gpus && room->cpus == free.cpus && room->memory == free.memory);
    }
}
#endif

static void move_to(const struct plan *plan, struct shadow_view *future, fsim_time time)
{
    for (; future->next && future->next->length <= time; future->next = treap_next(future->next))
        plan_imagine(future->view, job_at(future->next), -1);
    for (struct treap_node *end;
         time < future->released && (end = last_released(plan, future)) && end->length > time;
         future->next = end)
        plan_imagine(future->view, job_at(end), 1);
    future->released = time;
#ifdef CHECK_CACHES
    check_rooms(plan, future);
#endif
}

static fsim_time first_end_after(const struct plan *plan, fsim_time time)
{
    const struct treap_node *end = treap_first_longer(&plan->ends, time);
    return end ? end->length : FSIM_NEVER;
}

static fsim_time last_end_by(const struct plan *plan, fsim_time time)
{
    fsim_time last = TIME_UNKNOWN;
    for (const struct treap_node *end = plan->ends.root; end; end = end->child[end->length <= time])
        last = end->length <= time ? end->length : last;
    return last;
}

/* A victim that is due to leave at this very instant is gone at the next. */
static bool some_end_is_due(const struct plan *plan)
{
    return plan->ends.first && plan->ends.first->length <= plan->clock->now;
}

fsim_time shadow_next_end(const struct plan *plan, fsim_time time)
{
    return time == plan->clock->now && some_end_is_due(plan) ? time + 1
                                                             : first_end_after(plan, time);
}

/* Later reservations have a view of their own, so that the first one's seldom has to move. */
static struct shadow_view *future_to_move(struct plan *plan)
{
    if (plan->reservations.planner)
        return future_at(plan, 1);
    plan->shadow.answer_stands = false;
    return future_at(plan, 0);
}

struct view *shadow_view_at(struct plan *plan, fsim_time time)
{
    struct shadow_view *future = future_at(plan, 0);
    if (future->released != time) {
        future = future_to_move(plan);
        move_to(plan, future, time);
    }
    return future->view;
}

/* A group's estimate is the last end in it. Stage 0 has released nothing. */
static void work_out_stages(struct plan *plan)
{
    struct shadow *shadow = &plan->shadow;
    fsim_time step = plan->terms.release;
    fsim_time next = shadow_next_end(plan, plan->clock->now);
    fsim_time base = next < SOMEDAY ? round_down(next, step) + step : SOMEDAY;
    shadow->staged_in = plan->round;
    shadow->stages[0] = (struct stage){plan->clock->now, 0};
    shadow->stage_count = 1;
    for (int future = 1; next != FSIM_NEVER; future++, step = time_min(2 * step, SOMEDAY)) {
        if (next == SOMEDAY)
            future = MAX_STAGES - 1;
        else if (next > base + step)
            continue;
        fsim_time time =
            next == SOMEDAY ? next : last_end_by(plan, time_min(base + step, SOMEDAY - 1));
        time = time_max(time, next);
        shadow->stages[shadow->stage_count++] = (struct stage){time, future};
        next = first_end_after(plan, time);
    }
}

const struct view *shadow_for_search(struct plan *plan, fsim_time time, fsim_time *next)
{
    struct shadow *shadow = &plan->shadow;
    shadow->answer_stands = false;
    if (!plan->terms.release || !plan->reservations.whole_nodes) {
        struct shadow_view *future = future_at(plan, 0);
        move_to(plan, future, time);
        *next = future->next ? future->next->length : FSIM_NEVER;
        if (time == plan->clock->now && some_end_is_due(plan))
            *next = time + 1;
        return future->view;
    }
    if (!shadow->stage_count || shadow->staged_in != plan->round)
        work_out_stages(plan);
    int at = 1;
    while (at < shadow->stage_count && shadow->stages[at].time <= time)
        at++;
    *next = at < shadow->stage_count ? shadow->stages[at].time : FSIM_NEVER;
    struct shadow_view *future = future_at(plan, shadow->stages[at - 1].future);
    move_to(plan, future, shadow->stages[at - 1].time);
    return future->view;
}

bool shadow_suffices(struct plan *plan, const struct job_record *job, struct option *option)
{
    return !plan->advance.all.count && !option->large.profile &&
           !select_fits_now(plan->selector, job, option);
}

/* Steps back through the planned ends while the option may fit. True if it may at the next tick,
 * for a job that is overdue. Otherwise it cannot fit before the shadow view's next end. */
static bool step_back(struct plan *plan, struct shadow_view *future, struct option *option)
{
    fsim_time soonest = plan->clock->now + 1;
    move_to(plan, future, time_max(future->released, soonest));
    for (;;) {
        const struct treap_node *last = last_released(plan, future);
        if (!last || !select_may_fit(plan->selector, future->view, option))
            return false;
        move_to(plan, future, time_max(last->length - 1, soonest));
        if (last->length <= soonest)
            return true;
    }
}

fsim_time shadow_too_soon(struct plan *plan, struct option *option)
{
    struct shadow_view *future = future_to_move(plan);
    if (option->large.profile || step_back(plan, future, option))
        return plan->clock->now;
    return select_may_fit(plan->selector, future->view, option) ? plan->clock->now
                                                                : future->released;
}

/* Moves to the first planned end at which the placer takes the option, and places it. False if
 * there is none. */
static bool settle(struct plan *plan, struct shadow_view *future, const struct job_record *job,
                   struct option *option)
{
    struct placement *answer = &plan->shadow.answer;
    if (step_back(plan, future, option) &&
        select_place(plan->selector, future->view, job, option, answer))
        return true;
    while (future->next) {
        move_to(plan, future, future->next->length);
        if (select_place(plan->selector, future->view, job, option, answer))
            return true;
    }
    return false;
}

static bool find_answer(struct plan *plan, const struct job_record *job, struct option *option)
{
    struct shadow_view *future = future_at(plan, 0);
    struct placement *answer = &plan->shadow.answer;
    if (!settle(plan, future, job, option))
        return false;
    answer->at = future->released;
    return true;
}

static void copy_placement(struct arena *arena, struct placement *to, const struct placement *from)
{
    size_t count = from->pieces.count;
    RESERVE(arena, to->pieces, count);
    memcpy(to->pieces.items, from->pieces.items, count * sizeof *from->pieces.items);
    to->pieces.count = count;
    to->option = from->option;
    to->cost = from->cost;
    to->spread = from->spread;
    to->at = from->at;
}

/* The earliest time often has just enough nodes, and then any placer must take them all. */
static bool has_no_choice(const struct plan *plan, const struct shape *shape,
                          const struct option *option)
{
    struct search search = {plan->shadow.futures[0].view, option->set, &option->large, NULL,
                            FSIM_WHOLE_CLUSTER};
    return shape->options.count == 1 && !option->small_count &&
           search_count(&search, option->large_count + 1) == option->large_count;
}

/* Whether the answer rests on nothing but the nodes that fit. */
static bool is_steady(const struct plan *plan, const struct shape *shape,
                      const struct option *option)
{
    unsigned flags = plan->selector->placer->hooks->flags;
    return option->counting_decides && !option->large.part &&
           ((!(flags & FSIM_USES_STRANDED) && flags & FSIM_IGNORES_DOMAINS) ||
            has_no_choice(plan, shape, option));
}

bool shadow_earliest(struct plan *plan, const struct job_record *job, struct option *option,
                     fsim_time latest)
{
    struct shadow *shadow = &plan->shadow;
    const struct placement *answer = &shadow->answer;
    if (!shadow->answer_stands || answer->option != option || answer->at <= plan->clock->now + 1) {
        shadow->answer_stands = false;
        if (!find_answer(plan, job, option))
            return false;
        shadow->answer_stands =
            is_steady(plan, job->shape, option) && answer->at > plan->clock->now + 1;
    }
    copy_placement(plan->arena, &plan->candidate, answer);
#ifdef CHECK_CACHES
    ENSURE(find_answer(plan, job, option) && answer->at == plan->candidate.at);
    size_t shared = 0;
    for (size_t i = 0; i < answer->pieces.count; i++)
        for (size_t kept = 0; kept < plan->candidate.pieces.count; kept++)
            shared += answer->pieces.items[i].node == plan->candidate.pieces.items[kept].node;
    ENSURE(shared >= answer->pieces.count);
#endif
    return answer->at <= latest;
}
