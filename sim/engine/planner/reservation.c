#include "engine/planner/reservation.h"

#include <string.h>

void holds_init(struct holds *holds, struct arena *arena, int nodes)
{
    *holds = (struct holds){.arena = arena, .on_node = NEW_ARRAY(arena, struct held *, nodes)};
}

typedef fsim_time hold_time(const struct hold *hold);

static fsim_time hold_start(const struct hold *hold)
{
    return hold->from;
}

static size_t count_before(const hold_list *list, hold_time *time_of, fsim_time time)
{
    size_t low = 0;
    for (size_t high = list->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (time_of(list->items[middle]) < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void insert(struct arena *arena, hold_list *list, hold_time *time_of, struct hold *hold)
{
    size_t at = count_before(list, time_of, time_of(hold) + 1);
    RESERVE(arena, *list, list->count + 1);
    memmove(list->items + at + 1, list->items + at, (list->count++ - at) * sizeof(struct hold *));
    list->items[at] = hold;
}

static void erase(hold_list *list, hold_time *time_of, const struct hold *hold)
{
    size_t at = count_before(list, time_of, time_of(hold));
    while (list->items[at] != hold)
        at++;
    memmove(list->items + at, list->items + at + 1, (--list->count - at) * sizeof(struct hold *));
}

void leftover_of(const struct view *view, int node, struct leftover *left)
{
    const struct room *room = &view->rooms[node];
    const fsim_node *hardware = &view->site->nodes.items[node];
    *left = (struct leftover){room->whole, room->cpus, room->memory};
    for (int i = 0; view->devices && i < hardware->gpus && i < COUNTED_DEVICES; i++)
        left->users[i] = hardware->mig
                             ? UINT8_MAX
                             : (uint8_t)time_min(view_device(view, node, i)->users, UINT8_MAX);
}

void leftover_use_device(struct leftover *left, int device, int step)
{
    if (device >= COUNTED_DEVICES) {
        left->whole -= step > 0;
    } else if (left->users[device] < UINT8_MAX) {
        left->whole -= !left->users[device];
        left->users[device] = (uint8_t)(left->users[device] + step);
        left->whole += !left->users[device];
    }
}

void holds_cover(struct holds *holds, const struct piece *piece, fsim_span span, int step)
{
    for (struct held *held = holds->on_node[piece->node]; held; held = held->next_on_node) {
        if (held->hold->from < span.from || held->hold->from >= span.to)
            continue;
        struct leftover *left = &held->left;
        left->whole -= step * piece_whole(piece);
        left->cpus -= step * piece->cpus;
        left->memory -= step * piece->memory;
        if (piece->part && piece->device >= 0)
            leftover_use_device(left, piece->device, step);
    }
}

static void link_parts(struct holds *holds, struct hold *hold, const struct placement *placement)
{
    for (size_t i = 0; i < hold->parts.count; i++) {
        struct held *held = &hold->parts.items[i];
        held->left = placement->leftovers.items[i];
        held->next_on_node = holds->on_node[held->piece.node];
        holds->on_node[held->piece.node] = held;
    }
    for (size_t i = 0; i < hold->parts.count; i++)
        holds_cover(holds, &hold->parts.items[i].piece, (fsim_span){hold->from, hold->to}, 1);
}

struct hold *holds_add(struct holds *holds, struct task *task, const struct placement *placement,
                       fsim_span span)
{
    struct hold *hold = holds->spare.count ? holds->spare.items[--holds->spare.count]
                                           : NEW(holds->arena, struct hold);
    hold->task = task;
    hold->from = span.from;
    hold->to = span.to;
    hold->parts.count = placement->pieces.count;
    RESERVE(holds->arena, hold->parts, hold->parts.count);
    for (size_t i = 0; i < hold->parts.count; i++) {
        hold->parts.items[i].piece = placement->pieces.items[i];
        hold->parts.items[i].hold = hold;
        hold->parts.items[i].applied = false;
    }
    if (!holds->whole_nodes)
        link_parts(holds, hold, placement);
    insert(holds->arena, &holds->by_start, hold_start, hold);
    insert(holds->arena, &holds->by_end, hold_end, hold);
    return task->hold = hold;
}

static void retire(struct holds *holds, struct hold *hold)
{
    hold->task->hold = NULL;
    holds->removals++;
    PUSH(holds->arena, holds->spare, hold);
}

void holds_remove(struct holds *holds, struct hold *hold)
{
    for (size_t i = 0; !holds->whole_nodes && i < hold->parts.count; i++) {
        struct held *held = &hold->parts.items[i];
        struct held **link = &holds->on_node[held->piece.node];
        while (*link != held)
            link = &(*link)->next_on_node;
        *link = held->next_on_node;
        holds_cover(holds, &held->piece, (fsim_span){hold->from, hold->to}, -1);
    }
    erase(&holds->by_start, hold_start, hold);
    erase(&holds->by_end, hold_end, hold);
    retire(holds, hold);
}

void holds_clear(struct holds *holds)
{
    for (size_t i = 0; i < holds->by_start.count; i++) {
        struct hold *hold = holds->by_start.items[i];
        for (size_t part = 0; part < hold->parts.count; part++)
            holds->on_node[hold->parts.items[part].piece.node] = NULL;
        retire(holds, hold);
    }
    holds->by_start.count = holds->by_end.count = 0;
}

fsim_time holds_last_start_before(const struct holds *holds, fsim_time time)
{
    size_t count = count_before(&holds->by_start, hold_start, time);
    return count ? holds->by_start.items[count - 1]->from : TIME_UNKNOWN;
}
