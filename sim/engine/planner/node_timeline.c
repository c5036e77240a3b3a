
#include "engine/planner/plan.h"

#include <string.h>

/* The last slot that begins by `time`. The first begins before all time. */
static size_t slot_at(const struct node_timeline *timeline, fsim_time time)
{
    size_t low = 0;
    for (size_t high = timeline->slots.count; high - low > 1;) {
        size_t middle = (low + high) / 2;
        *(timeline->slots.items[middle].from <= time ? &low : &high) = middle;
    }
    return low;
}

static size_t word_count(const struct plan *plan)
{
    return bitmap_words(plan->site->nodes.count);
}

static size_t split_at(struct plan *plan, fsim_time time)
{
    struct node_timeline *timeline = &plan->timeline;
    size_t at = slot_at(timeline, time);
    if (timeline->slots.items[at].from == time)
        return at;
    RESERVE(plan->arena, timeline->words, timeline->words.count + word_count(plan));
    memcpy(timeline->words.items + timeline->words.count,
           timeline->words.items + timeline->slots.items[at].words,
           word_count(plan) * sizeof(uint64_t));
    RESERVE(plan->arena, timeline->slots, timeline->slots.count + 1);
    struct slot *slot = &timeline->slots.items[++at];
    memmove(slot + 1, slot, (timeline->slots.count++ - at) * sizeof *slot);
    *slot = (struct slot){time, timeline->words.count};
    timeline->words.count += word_count(plan);
    return at;
}

static void draw(struct plan *plan, const struct job_reservation *reservation)
{
    struct node_timeline *timeline = &plan->timeline;
    size_t first = split_at(plan, reservation->from);
    size_t end = split_at(plan, reservation_end(reservation));
    for (size_t i = 0; i < reservation->parts.count; i++) {
        int node = reservation->parts.items[i].piece.node;
        for (size_t at = first; at < end; at++)
            timeline->words.items[timeline->slots.items[at].words + (size_t)(node >> 6)] |=
                bit_at(node);
    }
}

/* Draws the node timeline anew if a reservation has gone since. */
static void catch_up(struct plan *plan)
{
    struct node_timeline *timeline = &plan->timeline;
    const struct reservations *reservations = &plan->reservations;
    if (timeline->slots.count && timeline->drawn_after == reservations->removals)
        return;
    timeline->drawn_after = reservations->removals;
    timeline->slots.count = 0;
    PUSH(plan->arena, timeline->slots, (struct slot){TIME_UNKNOWN});
    timeline->words.count = word_count(plan);
    RESERVE(plan->arena, timeline->words, timeline->words.count);
    memset(timeline->words.items, 0, timeline->words.count * sizeof(uint64_t));
    for (size_t i = 0; i < reservations->by_start.count; i++)
        draw(plan, reservations->by_start.items[i]);
}

void node_timeline_add(struct plan *plan, const struct job_reservation *reservation)
{
    catch_up(plan);
    draw(plan, reservation);
}

#ifdef CHECK_CACHES
static void check_slot(const struct plan *plan, const struct slot *slot)
{
    const reservation_list *all = &plan->reservations.by_start;
    for (int node = 0; node < plan->site->node_count; node++) {
        bool reserved = false;
        for (size_t i = 0; i < all->count; i++)
            for (size_t part = 0; part < all->items[i]->parts.count; part++)
                reserved |= all->items[i]->parts.items[part].piece.node == node &&
                            all->items[i]->from <= slot->from &&
                            slot->from < reservation_end(all->items[i]);
        ENSURE(reserved ==
               !!(plan->timeline.words.items[slot->words + (size_t)(node >> 6)] & bit_at(node)));
    }
}
#endif

void node_timeline_bar(struct plan *plan, fsim_span span)
{
    const struct node_timeline *timeline = &plan->timeline;
    catch_up(plan);
#ifdef CHECK_CACHES
    for (size_t at = 1; at < timeline->slots.count; at++)
        check_slot(plan, &timeline->slots.items[at]);
#endif
    for (size_t at = slot_at(timeline, span.from);
         at < timeline->slots.count && timeline->slots.items[at].from < span.to; at++)
        if (at)
            select_bar(&plan->selector->question,
                       timeline->words.items + timeline->slots.items[at].words);
}
