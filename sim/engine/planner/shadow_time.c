
#include "engine/planner/plan.h"

#include <string.h>

static struct task *task_at(struct treap_node *end)
{
    return OWNER_OF(end, struct task, in_plan);
}

/* With the task released from the first prospect. Ends before the answer's time change nothing. */
static void review_answer(struct foresight *foresight, const struct task *task)
{
    if (!foresight->answer_stands || task->in_plan.length < foresight->answer.at)
        return;
    const struct option *option = foresight->answer.option;
    const struct need *least = option_least_need(option);
    for (size_t i = 0; i < task->pieces.count; i++)
        if (fit_node(foresight->prospects[0].view, task->pieces.items[i].node, least))
            foresight->answer_stands = false;
}

void foresight_add(struct foresight *foresight, struct task *task)
{
    struct treap_node *end = &task->in_plan;
    foresight->stage_count = 0;
    review_answer(foresight, task);
    for (uint64_t rest = foresight->in_use; rest; rest &= rest - 1) {
        struct prospect *prospect = &foresight->prospects[lowest_bit(rest)];
        if (end->length <= prospect->released)
            continue;
        plan_imagine(prospect->view, task, 1);
        if (!prospect->next || end->length < prospect->next->length)
            prospect->next = end;
    }
}

void foresight_remove(struct foresight *foresight, struct task *task)
{
    struct treap_node *end = &task->in_plan;
    foresight->stage_count = 0;
    for (uint64_t rest = foresight->in_use; rest; rest &= rest - 1) {
        struct prospect *prospect = &foresight->prospects[lowest_bit(rest)];
        if (end->length > prospect->released)
            plan_imagine(prospect->view, task, -1);
        if (prospect->next == end)
            prospect->next = treap_next(end);
    }
    review_answer(foresight, task);
}

void foresight_close_node(struct foresight *foresight, int node, int step)
{
    foresight->answer_stands = false;
    for (uint64_t rest = foresight->in_use; rest; rest &= rest - 1)
        view_close_node(foresight->prospects[lowest_bit(rest)].view, node, step);
}

/* A new one has released every job. */
static struct prospect *prospect_at(struct plan *plan, int index)
{
    struct prospect *prospect = &plan->foresight.prospects[index];
    if (prospect->view)
        return prospect;
    *prospect = (struct prospect){resources_add_view(plan->resources), NULL, SOMEDAY};
    for (int node = 0; node < plan->site->node_count; node++)
        if (plan->open->rooms[node].closed)
            view_close_node(prospect->view, node,
                            plan->open->rooms[node].closed - calendar_outages_on(plan, node));
    plan->foresight.in_use |= bit_at(index);
    return prospect;
}

static struct treap_node *last_released(const struct plan *plan, const struct prospect *prospect)
{
    return prospect->next ? treap_previous(prospect->next) : plan->ends.last;
}

static void move_to(const struct plan *plan, struct prospect *prospect, fsim_time time)
{
    for (; prospect->next && prospect->next->length <= time;
         prospect->next = treap_next(prospect->next))
        plan_imagine(prospect->view, task_at(prospect->next), -1);
    for (struct treap_node *end;
         time < prospect->released && (end = last_released(plan, prospect)) && end->length > time;
         prospect->next = end)
        plan_imagine(prospect->view, task_at(end), 1);
    prospect->released = time;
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

fsim_time foresight_next_end(const struct plan *plan, fsim_time time)
{
    return time == plan->clock->now && some_end_is_due(plan) ? time + 1
                                                          : first_end_after(plan, time);
}

struct view *foresight_view(struct plan *plan, fsim_time time)
{
    struct prospect *prospect = prospect_at(plan, 0);
    if (prospect->released != time) {
        plan->foresight.answer_stands = false;
        move_to(plan, prospect, time);
    }
    return prospect->view;
}

/* A group's estimate is the last end in it. Stage 0 has released nothing. */
static void work_out_stages(struct plan *plan)
{
    struct foresight *foresight = &plan->foresight;
    fsim_time step = plan->terms.release;
    fsim_time next = foresight_next_end(plan, plan->clock->now);
    fsim_time base = next < SOMEDAY ? round_down(next, step) + step : SOMEDAY;
    foresight->staged_in = plan->passes;
    foresight->stages[0] = (struct stage){plan->clock->now, 0};
    foresight->stage_count = 1;
    for (int prospect = 1; next != FSIM_NEVER; prospect++, step = time_min(2 * step, SOMEDAY)) {
        if (next == SOMEDAY)
            prospect = MAX_STAGES - 1;
        else if (next > base + step)
            continue;
        fsim_time time =
            next == SOMEDAY ? next : last_end_by(plan, time_min(base + step, SOMEDAY - 1));
        time = time_max(time, next);
        foresight->stages[foresight->stage_count++] = (struct stage){time, prospect};
        next = first_end_after(plan, time);
    }
}

const struct view *foresight_at(struct plan *plan, fsim_time time, fsim_time *next)
{
    struct foresight *foresight = &plan->foresight;
    foresight->answer_stands = false;
    if (!plan->terms.release || !plan->holds.whole_nodes) {
        struct prospect *prospect = prospect_at(plan, 0);
        move_to(plan, prospect, time);
        *next = prospect->next ? prospect->next->length : FSIM_NEVER;
        if (time == plan->clock->now && some_end_is_due(plan))
            *next = time + 1;
        return prospect->view;
    }
    if (!foresight->stage_count || foresight->staged_in != plan->passes)
        work_out_stages(plan);
    int at = 1;
    while (at < foresight->stage_count && foresight->stages[at].time <= time)
        at++;
    *next = at < foresight->stage_count ? foresight->stages[at].time : FSIM_NEVER;
    struct prospect *prospect = prospect_at(plan, foresight->stages[at - 1].prospect);
    move_to(plan, prospect, foresight->stages[at - 1].time);
    return prospect->view;
}

bool foresight_suffices(struct plan *plan, const struct task *task, struct option *option)
{
    return !plan->calendar.bookings.count && !option->large.profile &&
           !select_fits_now(plan->selector, task, option);
}

/* Steps back through the planned ends while the option may fit. True if it may at the next tick,
 * for a job that is overdue. Otherwise it cannot fit before the prospect's next end. */
static bool step_back(struct plan *plan, struct prospect *prospect, struct option *option)
{
    fsim_time soonest = plan->clock->now + 1;
    move_to(plan, prospect, time_max(prospect->released, soonest));
    for (;;) {
        const struct treap_node *last = last_released(plan, prospect);
        if (!last || !select_may_fit(plan->selector, prospect->view, option))
            return false;
        move_to(plan, prospect, time_max(last->length - 1, soonest));
        if (last->length <= soonest)
            return true;
    }
}

fsim_time foresight_too_soon(struct plan *plan, struct option *option)
{
    struct prospect *prospect = prospect_at(plan, 0);
    plan->foresight.answer_stands = false;
    if (option->large.profile || step_back(plan, prospect, option))
        return plan->clock->now;
    return select_may_fit(plan->selector, prospect->view, option) ? plan->clock->now : prospect->released;
}

/* Moves to the first planned end at which the placer takes the option, and places it. False if
 * there is none. */
static bool settle(struct plan *plan, struct prospect *prospect, const struct task *task,
                   struct option *option)
{
    struct placement *answer = &plan->foresight.answer;
    if (step_back(plan, prospect, option) &&
        select_place(plan->selector, prospect->view, task, option, answer))
        return true;
    while (prospect->next) {
        move_to(plan, prospect, prospect->next->length);
        if (select_place(plan->selector, prospect->view, task, option, answer))
            return true;
    }
    return false;
}

static bool find_answer(struct plan *plan, const struct task *task, struct option *option)
{
    struct prospect *prospect = prospect_at(plan, 0);
    struct placement *answer = &plan->foresight.answer;
    if (!settle(plan, prospect, task, option))
        return false;
    answer->at = prospect->released;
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
    struct search search = {plan->foresight.prospects[0].view, option->set, &option->large,
                            NULL, FSIM_WHOLE_CLUSTER};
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

bool foresight_earliest(struct plan *plan, const struct task *task, struct option *option,
                        fsim_time latest)
{
    struct foresight *foresight = &plan->foresight;
    const struct placement *answer = &foresight->answer;
    if (!foresight->answer_stands || answer->option != option || answer->at <= plan->clock->now + 1) {
        foresight->answer_stands = false;
        if (!find_answer(plan, task, option))
            return false;
        foresight->answer_stands =
            is_steady(plan, task->shape, option) && answer->at > plan->clock->now + 1;
    }
    copy_placement(plan->arena, &plan->candidate, answer);
    return answer->at <= latest;
}
