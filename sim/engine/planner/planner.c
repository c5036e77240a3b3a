#include "engine/job/slowdown.h"
#include "engine/preempt/preempt.h"
#include "engine/state.h"

void plan_init(struct replay *replay)
{
    struct plan *plan = &replay->plan;
    plan->kept_up = replay->modules.blocker;
    plan->memory.on_node = NEW_ARRAY(replay->arena, struct withheld, replay->site.node_count);
    plan->wake_at = TIME_UNKNOWN;
    holds_init(&plan->holds, replay->arena, replay->site.node_count);
}

fsim_time plan_length(const struct task *task, fsim_time limit, double slowdown)
{
    slowdown *= task->checkpointing;
    if (slowdown > 1 && limit != FSIM_NEVER) {
        double slowed = ceil((double)limit * slowdown - 1e-6);
        limit = slowed > (double)TIME_LIMIT ? FSIM_NEVER : (fsim_time)slowed;
    }
    return time_max(fsim_after(time_min(limit, task->deadline), task->restart), 1);
}

static bool ends_before(void *context, struct treap_node *a, struct treap_node *b)
{
    (void)context;
    return a->length < b->length;
}

static void cover_holds(struct replay *replay, const struct task *task, int step)
{
    struct holds *holds = &replay->plan.holds;
    fsim_span span = {replay->now, task->in_plan.length};
    for (size_t i = 0; holds->by_start.count && i < task->pieces.count; i++)
        holds_cover(holds, &task->pieces.items[i], span, step);
}

void plan_add_end(struct replay *replay, struct task *task, fsim_time end)
{
    task->in_plan.length = time_min(end, SOMEDAY);
    if (replay->plan.kept_up) {
        PUSH(replay->arena, replay->plan.unfiled, task);
        task->unfiled_slot = replay->plan.unfiled.count;
    }
    if (replay->residents)
        residents_add(replay, task);
    cover_holds(replay, task, 1);
}

void plan_file_ends(struct plan *plan)
{
    for (size_t i = 0; i < plan->unfiled.count; i++) {
        struct task *task = plan->unfiled.items[i];
        task->unfiled_slot = 0;
        treap_insert(&plan->ends, &task->in_plan, ends_before, NULL);
        foresight_add(&plan->foresight, task);
    }
    plan->unfiled.count = 0;
}

void plan_remove_end(struct replay *replay, struct task *task)
{
    struct plan *plan = &replay->plan;
    if (task->unfiled_slot) {
        struct task *moved = plan->unfiled.items[--plan->unfiled.count];
        moved->unfiled_slot = task->unfiled_slot;
        plan->unfiled.items[moved->unfiled_slot - 1] = moved;
        task->unfiled_slot = 0;
    } else if (plan->kept_up) {
        foresight_remove(&plan->foresight, task);
        treap_remove(&plan->ends, &task->in_plan);
    }
    if (replay->residents)
        residents_remove(replay, task);
    cover_holds(replay, task, -1);
}

void plan_move_end(struct replay *replay, struct task *task, fsim_time end, bool closes_devices)
{
    holds_clear(&replay->plan.holds);
    plan_remove_end(replay, task);
    task->closes_devices = closes_devices;
    plan_add_end(replay, task, end);
}

void plan_imagine(struct view *view, const struct task *task, int step)
{
    view_use(view, task->pieces.items, task->pieces.count, step);
    if (task->closes_devices)
        claims_close_devices(view, task, step);
}

static bool fits_in(const struct leftover *left, const struct need *need)
{
    return (!need->whole || left->whole >= need->whole) &&
           (!need->cpus || left->cpus >= need->cpus) &&
           (!need->memory || left->memory >= need->memory);
}

/* Bars the node if the hold leaves too little of it. Gives whether the placer then sees all that it
 * would see if the hold's amounts were withheld. */
static bool bar_if_held(struct replay *replay, const struct option *option, const struct held *held)
{
    const struct room *room = &replay->open->rooms[held->piece.node];
    const struct leftover *left = &held->left;
    bool closes = held->hold->from >= SOMEDAY;
    if (held->piece.part)
        return false;
    if (!closes && room->whole <= left->whole && room->cpus <= left->cpus &&
        room->memory <= left->memory)
        return true;
    if (!closes && fits_in(left, option_least_need(option)))
        return option->only_node >= 0;
    select_bar_node(&replay->placing, held->piece.node);
    return !replay->site.level_count || replay->modules.placer->hooks->flags & FSIM_IGNORES_DOMAINS;
}

/* Withholding amounts takes a trial. Most holds take all of their nodes, and a bar does as well. */
static bool place_beside_holds(struct replay *replay, const struct task *task,
                               struct option *option, fsim_time length)
{
    const hold_list *holds = &replay->plan.holds.by_start;
    fsim_span span = {replay->now, fsim_after(replay->now, length)};
    if (option->large.part || holds->items[0]->from <= span.from ||
        task->lifted_in == replay->passes)
        return sweep_earliest(replay, task, option, length, span.from);
    bool bars_suffice = true;
    for (size_t i = 0; i < holds->count && holds->items[i]->from < span.to; i++)
        for (size_t part = 0; part < holds->items[i]->parts.count; part++)
            bars_suffice &= bar_if_held(replay, option, &holds->items[i]->parts.items[part]);
    replay->candidate.at = span.from;
    if (bars_suffice)
        return calendar_place(replay, replay->open, task, option, span);
    bool may_fit = select_has_room(&replay->placing, replay->open, option);
    select_lift_bars(&replay->placing);
    return may_fit && sweep_earliest(replay, task, option, length, span.from);
}

static bool place_earliest(struct replay *replay, const struct task *task, struct option *option,
                           fsim_time length, fsim_time latest)
{
    const hold_list *holds = &replay->plan.holds.by_start;
    fsim_time end = fsim_after(replay->now, length);
    replay->plan.furthest = time_max(replay->plan.furthest, end);
    bool meets_holds = holds->count && holds->items[0]->from < end;
    if (latest > replay->now || meets_holds)
        plan_file_ends(&replay->plan);
    if (replay->plan.holds.whole_nodes && (latest > replay->now || meets_holds))
        return chart_earliest(replay, task, option, length, latest);
    if (latest > replay->now)
        return foresight_suffices(replay, task, option)
                   ? foresight_earliest(replay, task, option, latest)
                   : sweep_earliest(replay, task, option, length, latest);
    if (meets_holds)
        return place_beside_holds(replay, task, option, length);
    replay->candidate.at = replay->now;
    if (replay->calendar.bookings.count)
        return calendar_place(replay, replay->open, task, option, (fsim_span){replay->now, end});
    return select_place(replay, replay->open, task, option, &replay->candidate);
}

bool plan_placer_declines(struct replay *replay, const struct task *task,
                          const struct option *option)
{
    return !option->counting_decides && !select_fits_now(replay, task, option);
}

/* A job's length depends on where it goes, and where it may go on its length. A placement that
 * would last into a further hold is sought again, for that length. */
static bool find_for_option(struct replay *replay, const struct task *task, struct option *option,
                            fsim_time latest)
{
    struct placement *placement = &replay->candidate;
    double slowdown = pace_planned(replay, task, option);
    fsim_time plain =
        slowdown == 1 ? task->in_lane.length : plan_length(task, task->estimate, slowdown);
    fsim_time length = plain;
    while (place_earliest(replay, task, option, length, latest)) {
        fsim_time delay =
            placement->at == replay->now ? devices_delay(replay, &placement->pieces) : 0;
        fsim_time placed = placement->spread == 1
                               ? plain
                               : plan_length(task, task->estimate, slowdown * placement->spread);
        placement->length = fsim_after(placed, delay);
        if (placement->at == replay->now)
            replay->plan.furthest =
                time_max(replay->plan.furthest, fsim_after(replay->now, placement->length));
        if (placement->length <= length ||
            plan_last_obstacle(replay, fsim_after(placement->at, placement->length)) <
                placement->at + length)
            return true;
        if (replay->plan.overreach.spread == 0)
            replay->plan.overreach = (struct overreach){placement->spread, delay};
        length = placement->length;
    }
    return false;
}

bool plan_find(struct replay *replay, const struct task *task, option_mask options,
               fsim_time latest)
{
    struct shape *shape = task->lane->shape;
    const struct placement *chosen = &replay->chosen;
    bool found = false;
    replay->plan.furthest = replay->now;
    replay->plan.overreach.spread = 0;
    for (; options; options &= options - 1) {
        struct option *option = &shape->options.items[lowest_bit(options)];
        if (found)
            latest = chosen->at - (option->rank > chosen->option->rank);
        if (latest < replay->now)
            break;
        if (latest == replay->now && shape->options.count > 1 &&
            !select_fits_now(replay, task, option))
            continue;
        if (find_for_option(replay, task, option, latest) &&
            (!found || replay->candidate.at < chosen->at ||
             select_prefers(&replay->candidate, chosen))) {
            select_choose(replay);
            found = true;
        }
    }
    return found;
}

struct hold *plan_hold(struct replay *replay, struct task *task, const struct placement *placement)
{
    struct plan *plan = &replay->plan;
    fsim_time step = plan->holds.whole_nodes ? plan->terms.resolution : 0;
    fsim_span span = {placement->at, fsim_after(placement->at, placement->length)};
    if (step && span.from < SOMEDAY)
        span.from = round_down(span.from, step);
    if (step && span.to < SOMEDAY)
        span.to = time_max(round_down(span.to, step), span.from + step);
    struct hold *hold = holds_add(&plan->holds, task, placement, span);
    if (plan->holds.whole_nodes)
        chart_add(replay, hold);
    return hold;
}

fsim_time plan_last_obstacle(const struct replay *replay, fsim_time time)
{
    fsim_time hold = holds_last_start_before(&replay->plan.holds, time);
    return replay->calendar.bookings.count ? time_max(hold, calendar_last_closing(replay, time))
                                           : hold;
}
