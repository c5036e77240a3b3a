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

void holds_cover(struct holds *holds, const struct piece *piece, fsim_span span, int step)
{
    if (step > 0)
        PUSH(holds->arena, holds->tentative, (struct tentative){*piece, span.to});
    else
        holds->tentative.count--;
}

static void span_hold(const struct holds *holds, const struct hold *hold, bool adds)
{
    fsim_span span = {hold->from, hold_end(hold)};
    for (size_t i = 0; !holds->whole_nodes && i < hold->parts.count; i++) {
        const struct piece *piece = &hold->parts.items[i].piece;
        (adds ? planner_add : planner_remove)(holds->planner, piece->node, span,
                                              piece_amounts(piece));
    }
}

void holds_attach(struct holds *holds, struct planner *planner)
{
    holds->planner = planner;
    for (size_t i = 0; i < holds->by_start.count; i++)
        span_hold(holds, holds->by_start.items[i], true);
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
        struct held *held = &hold->parts.items[i];
        *held = (struct held){placement->pieces.items[i], hold};
        if (holds->whole_nodes)
            continue;
        held->next_on_node = holds->on_node[held->piece.node];
        holds->on_node[held->piece.node] = held;
    }
    if (holds->planner)
        span_hold(holds, hold, true);
    insert(holds->arena, &holds->by_start, hold_start, hold);
    insert(holds->arena, &holds->by_end, hold_end, hold);
    return task->hold = hold;
}

static void retire(struct holds *holds, struct hold *hold)
{
    if (holds->planner)
        span_hold(holds, hold, false);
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
    }
    erase(&holds->by_start, hold_start, hold);
    erase(&holds->by_end, hold_end, hold);
    retire(holds, hold);
}

void holds_clear(struct holds *holds)
{
    /* From the last, so that the planner has the least to move. */
    for (size_t i = holds->by_start.count; i--;) {
        struct hold *hold = holds->by_start.items[i];
        for (size_t part = 0; part < hold->parts.count; part++)
            holds->on_node[hold->parts.items[part].piece.node] = NULL;
        retire(holds, hold);
    }
    holds->by_start.count = holds->by_end.count = 0;
}

fsim_time holds_first_end_after(const struct holds *holds, fsim_time time)
{
    size_t count = count_before(&holds->by_end, hold_end, time + 1);
    return count < holds->by_end.count ? hold_end(holds->by_end.items[count]) : FSIM_NEVER;
}

fsim_time holds_last_start_before(const struct holds *holds, fsim_time time)
{
    size_t count = count_before(&holds->by_start, hold_start, time);
    return count ? holds->by_start.items[count - 1]->from : TIME_UNKNOWN;
}
