#include "engine/state.h"

/* The view stands at `time`, less what holds will take before `time + length`. */
struct sweep {
    struct replay *replay;
    struct view *view;
    const struct holds *holds;
    struct sweep_memory *memory;
    fsim_time time, length;
    struct treap_node *next_end;
    size_t begun, ended, in_reach; /* counts of holds */
    fsim_gpus withheld;            /* no less than what the view lacks of its GPUs at `time` */
    fsim_time horizon; /* holds that begin from here on are not heeded ahead of their time */
    fsim_time soonest;
};

static void mark_stale(struct sweep *sweep, int node)
{
    struct sweep_memory *memory = sweep->memory;
    struct withheld *withheld = &memory->on_node[node];
    if (!sweep->holds->on_node[node] || withheld->stale)
        return;
    withheld->stale = true;
    PUSH(sweep->replay->arena, memory->stale, node);
    if (!withheld->listed)
        PUSH(sweep->replay->arena, memory->listed, node);
    withheld->listed = true;
}

static void close_devices(struct view *view, int node, uint64_t devices, int step)
{
    for (; devices; devices &= devices - 1)
        view_close_device(view, node, lowest_bit(devices), step);
}

static void withhold_device(struct sweep *sweep, struct held *held, bool apply)
{
    if (held->applied == apply || !held->piece.part || held->piece.device < 0)
        return;
    struct piece device = held->piece;
    device.cpus = device.memory = 0;
    (apply ? view_take : view_give)(sweep->view, &device, 1);
    sweep->withheld += apply ? FSIM_GPU : -FSIM_GPU;
    held->applied = apply;
}

static void close_node(struct sweep *sweep, int node, int step)
{
    view_close_node(sweep->view, node, step);
    sweep->withheld += step * FSIM_GPU * sweep->view->site->nodes.items[node].gpus;
}

static void give_back_withheld(struct sweep *sweep, int node)
{
    struct withheld *withheld = &sweep->memory->on_node[node];
    withheld->amounts.node = node;
    view_give(sweep->view, &withheld->amounts, 1);
    close_devices(sweep->view, node, withheld->closed_devices, -1);
    sweep->withheld -= piece_gpus(&withheld->amounts);
    if (withheld->closed)
        close_node(sweep, node, -1);
    *withheld = (struct withheld){.listed = true};
}

static uint64_t idle_devices(const struct view *view, int node, const struct leftover *left)
{
    uint64_t idle = 0;
    for (int i = 0; i < view->site->nodes.items[node].gpus && i < COUNTED_DEVICES; i++)
        idle |= left->users[i] ? 0 : bit_at(i);
    return idle;
}

/* Lowers the node's room to the least that it will have at any time within reach. A hold at
 * "never" leaves none: its leftover takes every job with no limit for gone, however many start. */
static void withhold(struct sweep *sweep, int node)
{
    give_back_withheld(sweep, node);
    struct withheld *withheld = &sweep->memory->on_node[node];
    const struct room *room = &sweep->view->rooms[node];
    fsim_time reach = time_min(fsim_after(sweep->time, sweep->length), sweep->horizon);
    struct leftover least = {INT32_MAX, INT64_MAX, INT64_MAX};
    for (struct held *held = sweep->holds->on_node[node]; held; held = held->next_on_node) {
        bool ahead = held->hold->from > sweep->time && held->hold->from < reach;
        withhold_device(sweep, held, ahead);
        if (!ahead)
            continue;
        least.whole = held->left.whole < least.whole ? held->left.whole : least.whole;
        least.cpus = time_min(least.cpus, held->left.cpus);
        least.memory = time_min(least.memory, held->left.memory);
        if (held->left.whole < 1 && sweep->view->devices)
            withheld->closed_devices |= idle_devices(sweep->view, node, &held->left);
        withheld->closed |= held->hold->from >= SOMEDAY;
    }
    withheld->amounts = (struct piece){
        .node = node,
        .whole = room->whole > least.whole ? room->whole - least.whole : 0,
        .cpus = room->cpus > least.cpus ? room->cpus - least.cpus : 0,
        .memory = room->memory > least.memory ? room->memory - least.memory : 0,
    };
    view_take(sweep->view, &withheld->amounts, 1);
    close_devices(sweep->view, node, withheld->closed_devices, 1);
    sweep->withheld += piece_gpus(&withheld->amounts);
    if (withheld->closed)
        close_node(sweep, node, 1);
}

enum hold_change { HOLD_NEARS, HOLD_BEGINS, HOLD_ENDS };

static void apply_hold(struct sweep *sweep, const struct hold *hold, enum hold_change change)
{
    for (size_t i = 0; i < hold->parts.count; i++) {
        const struct piece *piece = &hold->parts.items[i].piece;
        if (change != HOLD_NEARS)
            (change == HOLD_BEGINS ? view_take : view_give)(sweep->view, piece, 1);
        mark_stale(sweep, piece->node);
    }
}

static void apply_holds(struct sweep *sweep)
{
    const hold_list *by_start = &sweep->holds->by_start;
    const hold_list *by_end = &sweep->holds->by_end;
    fsim_time reach = fsim_after(sweep->time, sweep->length);
    while (sweep->begun < by_start->count && by_start->items[sweep->begun]->from <= sweep->time)
        apply_hold(sweep, by_start->items[sweep->begun++], HOLD_BEGINS);
    while (sweep->ended < by_end->count && hold_end(by_end->items[sweep->ended]) <= sweep->time)
        apply_hold(sweep, by_end->items[sweep->ended++], HOLD_ENDS);
    while (sweep->in_reach < by_start->count && by_start->items[sweep->in_reach]->from < reach)
        apply_hold(sweep, by_start->items[sweep->in_reach++], HOLD_NEARS);
}

/* Moves to the next time at which room comes free. False if there is none by `latest`. */
static bool advance(struct sweep *sweep, fsim_time latest)
{
    const hold_list *by_end = &sweep->holds->by_end;
    fsim_time next = sweep->next_end ? sweep->next_end->length : FSIM_NEVER;
    if (sweep->ended < by_end->count)
        next = time_min(next, hold_end(by_end->items[sweep->ended]));
    if (sweep->replay->calendar.bookings.count) {
        next = time_min(next, calendar_next_opening(sweep->replay, sweep->time));
        if (sweep->time == sweep->replay->now && latest > sweep->time)
            calendar_imagine_open(sweep->replay, sweep->view);
    }
    sweep->time = time_max(next, sweep->time + 1);
    if (next == FSIM_NEVER || sweep->time > latest)
        return false;
    for (; sweep->next_end && sweep->next_end->length <= sweep->time;
         sweep->next_end = treap_next(sweep->next_end)) {
        const struct task *task = OWNER_OF(sweep->next_end, struct task, in_plan);
        plan_imagine(sweep->view, task, -1);
        for (size_t i = 0; i < task->pieces.count; i++)
            mark_stale(sweep, task->pieces.items[i].node);
    }
    return true;
}

static struct leftover unheld_on(const struct sweep *sweep, int node)
{
    const struct view *view = sweep->view;
    const struct piece *withheld = &sweep->memory->on_node[node].amounts;
    struct leftover left;
    leftover_of(view, node, &left);
    left.whole += withheld->whole;
    left.cpus += withheld->cpus;
    left.memory += withheld->memory;
    for (const struct held *held = sweep->holds->on_node[node]; view->devices && held;
         held = held->next_on_node)
        if (held->applied)
            leftover_use_device(&left, held->piece.device, -1);
    return left;
}

static bool try_here(struct sweep *sweep, const struct task *task, struct option *option)
{
    struct replay *replay = sweep->replay;
    struct placement *placement = &replay->candidate;
    apply_holds(sweep);
    if (sweep->time < sweep->soonest ||
        sweep->view->sets.items[option->set->number].free + sweep->withheld < option->gpus)
        return false;
    while (sweep->memory->stale.count)
        withhold(sweep, sweep->memory->stale.items[--sweep->memory->stale.count]);
    if (!calendar_place(replay, sweep->view, task, option,
                        (fsim_span){sweep->time, fsim_after(sweep->time, sweep->length)}))
        return false;
    placement->at = sweep->time;
    placement->leftovers.count = 0;
    for (size_t i = 0; sweep->time > replay->now && i < placement->pieces.count; i++)
        PUSH(replay->arena, placement->leftovers,
             unheld_on(sweep, placement->pieces.items[i].node));
    return true;
}

static void clean_up(struct sweep *sweep)
{
    struct sweep_memory *memory = sweep->memory;
    view_undo_trial(sweep->view);
    memory->stale.count = 0;
    while (memory->listed.count) {
        int node = memory->listed.items[--memory->listed.count];
        memory->on_node[node] = (struct withheld){0};
        for (struct held *held = sweep->holds->on_node[node]; held && sweep->view->devices;
             held = held->next_on_node)
            held->applied = false;
    }
}

/* A kept hold may name a GPU that has been emptied since, and that a job may now have whole. */
static void close_emptied_devices(const struct sweep *sweep)
{
    const hold_list *holds = &sweep->holds->by_start;
    for (size_t i = 0; i < holds->count; i++) {
        for (size_t part = 0; part < holds->items[i]->parts.count; part++) {
            const struct piece *piece = &holds->items[i]->parts.items[part].piece;
            if (piece->part && piece->device >= 0 &&
                !sweep->view->site->nodes.items[piece->node].mig &&
                !view_device(sweep->view, piece->node, piece->device)->users)
                view_close_device(sweep->view, piece->node, piece->device, 1);
        }
    }
}

bool sweep_earliest(struct replay *replay, const struct task *task, struct option *option,
                    fsim_time length, fsim_time latest)
{
    struct plan *plan = &replay->plan;
    struct sweep sweep = {replay,      replay->open, &plan->holds,    &plan->memory,
                          replay->now, length,       plan->ends.first};
    /* A hold at "never" may be waiting for this very job, which must not lose its slot to it. */
    sweep.horizon = task->lifted_in == replay->passes ? SOMEDAY : FSIM_NEVER;
    sweep.soonest = replay->now + plan_placer_declines(replay, task, option);
    view_begin_trial(sweep.view);
    if (sweep.view->devices && plan->terms.keep_reservations)
        close_emptied_devices(&sweep);
    bool found;
    do
        found = try_here(&sweep, task, option);
    while (!found && advance(&sweep, latest));
    clean_up(&sweep);
    return found;
}
