
#include "engine/planner/plan.h"

#include <string.h>

/* The last slot that begins by `time`. The first begins before all time. */
static size_t slot_at(const struct chart *chart, fsim_time time)
{
    size_t low = 0;
    for (size_t high = chart->slots.count; high - low > 1;) {
        size_t middle = (low + high) / 2;
        *(chart->slots.items[middle].from <= time ? &low : &high) = middle;
    }
    return low;
}

static size_t word_count(const struct plan *plan)
{
    return bitmap_words(plan->site->nodes.count);
}

static size_t split_at(struct plan *plan, fsim_time time)
{
    struct chart *chart = &plan->chart;
    size_t at = slot_at(chart, time);
    if (chart->slots.items[at].from == time)
        return at;
    RESERVE(plan->arena, chart->words, chart->words.count + word_count(plan));
    memcpy(chart->words.items + chart->words.count,
           chart->words.items + chart->slots.items[at].words,
           word_count(plan) * sizeof(uint64_t));
    RESERVE(plan->arena, chart->slots, chart->slots.count + 1);
    struct slot *slot = &chart->slots.items[++at];
    memmove(slot + 1, slot, (chart->slots.count++ - at) * sizeof *slot);
    *slot = (struct slot){time, chart->words.count};
    chart->words.count += word_count(plan);
    return at;
}

static void draw(struct plan *plan, const struct hold *hold)
{
    struct chart *chart = &plan->chart;
    size_t first = split_at(plan, hold->from);
    size_t end = split_at(plan, hold_end(hold));
    for (size_t i = 0; i < hold->parts.count; i++) {
        int node = hold->parts.items[i].piece.node;
        for (size_t at = first; at < end; at++)
            chart->words.items[chart->slots.items[at].words + (size_t)(node >> 6)] |= bit_at(node);
    }
}

/* Draws the chart anew if a hold has gone since. */
static void catch_up(struct plan *plan)
{
    struct chart *chart = &plan->chart;
    const struct holds *holds = &plan->holds;
    if (chart->slots.count && chart->drawn_after == holds->removals)
        return;
    chart->drawn_after = holds->removals;
    chart->slots.count = 0;
    PUSH(plan->arena, chart->slots, (struct slot){TIME_UNKNOWN});
    chart->words.count = word_count(plan);
    RESERVE(plan->arena, chart->words, chart->words.count);
    memset(chart->words.items, 0, chart->words.count * sizeof(uint64_t));
    for (size_t i = 0; i < holds->by_start.count; i++)
        draw(plan, holds->by_start.items[i]);
}

void chart_add(struct plan *plan, const struct hold *hold)
{
    catch_up(plan);
    draw(plan, hold);
}

void chart_bar(struct plan *plan, fsim_span span)
{
    const struct chart *chart = &plan->chart;
    catch_up(plan);
    for (size_t at = slot_at(chart, span.from);
         at < chart->slots.count && chart->slots.items[at].from < span.to; at++)
        if (at)
            select_bar(&plan->selector->placing, chart->words.items + chart->slots.items[at].words);
}
