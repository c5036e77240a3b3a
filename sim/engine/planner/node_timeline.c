#include "engine/state.h"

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

static size_t word_count(const struct replay *replay)
{
    return bitmap_words(replay->site.nodes.count);
}

static size_t split_at(struct replay *replay, fsim_time time)
{
    struct chart *chart = &replay->plan.chart;
    size_t at = slot_at(chart, time);
    if (chart->slots.items[at].from == time)
        return at;
    RESERVE(replay->arena, chart->words, chart->words.count + word_count(replay));
    memcpy(chart->words.items + chart->words.count,
           chart->words.items + chart->slots.items[at].words,
           word_count(replay) * sizeof(uint64_t));
    RESERVE(replay->arena, chart->slots, chart->slots.count + 1);
    struct slot *slot = &chart->slots.items[++at];
    memmove(slot + 1, slot, (chart->slots.count++ - at) * sizeof *slot);
    *slot = (struct slot){time, chart->words.count};
    chart->words.count += word_count(replay);
    return at;
}

static void draw(struct replay *replay, const struct hold *hold)
{
    struct chart *chart = &replay->plan.chart;
    size_t first = split_at(replay, hold->from);
    size_t end = split_at(replay, hold_end(hold));
    chart->slots.items[end].frees = true;
    for (size_t i = 0; i < hold->parts.count; i++) {
        int node = hold->parts.items[i].piece.node;
        for (size_t at = first; at < end; at++)
            chart->words.items[chart->slots.items[at].words + (size_t)(node >> 6)] |= bit_at(node);
    }
}

/* Draws the chart anew if a hold has gone since. */
static void catch_up(struct replay *replay)
{
    struct chart *chart = &replay->plan.chart;
    const struct holds *holds = &replay->plan.holds;
    if (chart->slots.count && chart->drawn_after == holds->removals)
        return;
    chart->drawn_after = holds->removals;
    chart->slots.count = 0;
    PUSH(replay->arena, chart->slots, (struct slot){TIME_UNKNOWN});
    chart->words.count = word_count(replay);
    RESERVE(replay->arena, chart->words, chart->words.count);
    memset(chart->words.items, 0, chart->words.count * sizeof(uint64_t));
    for (size_t i = 0; i < holds->by_start.count; i++)
        draw(replay, holds->by_start.items[i]);
}

void chart_add(struct replay *replay, const struct hold *hold)
{
    catch_up(replay);
    draw(replay, hold);
}

static void bar_reserved(struct replay *replay, size_t first, fsim_time end)
{
    const struct chart *chart = &replay->plan.chart;
    for (size_t at = first; at < chart->slots.count && chart->slots.items[at].from < end; at++)
        if (at)
            select_bar(&replay->placing, chart->words.items + chart->slots.items[at].words);
}

static fsim_time next_freeing(const struct chart *chart, size_t after)
{
    while (++after < chart->slots.count)
        if (chart->slots.items[after].frees)
            return chart->slots.items[after].from;
    return FSIM_NEVER;
}

static bool try_at(struct replay *replay, const struct view *view, const struct task *task,
                   struct option *option, fsim_span span)
{
    if (view->sets.items[option->set->number].free < option->gpus)
        return false;
    bar_reserved(replay, slot_at(&replay->plan.chart, span.from), span.to);
    replay->candidate.at = span.from;
    return calendar_place(replay, view, task, option, span);
}

/* Reservations only add up within a pass, so a job starts no sooner than a shorter one like it. */
static fsim_time known_floor(struct replay *replay, struct option *option, fsim_time length)
{
    uint64_t stamp = replay->passes + replay->plan.holds.removals + replay->open->changes;
    if (option->floors_stamp != stamp)
        option->floors.count = 0;
    option->floors_stamp = stamp;
    fsim_time floor = replay->now;
    for (size_t i = 0; i < option->floors.count; i++)
        if (option->floors.items[i].length <= length)
            floor = time_max(floor, option->floors.items[i].time);
    return floor;
}

static void note_floor(struct replay *replay, struct option *option, struct floor floor)
{
    size_t at = 0;
    while (at < option->floors.count && option->floors.items[at].length != floor.length)
        at++;
    if (at == option->floors.count)
        PUSH(replay->arena, option->floors, floor);
    option->floors.items[at] = floor;
}

bool chart_earliest(struct replay *replay, const struct task *task, struct option *option,
                    fsim_time length, fsim_time latest)
{
    const struct chart *chart = &replay->plan.chart;
    catch_up(replay);
    if (latest == replay->now)
        return try_at(replay, replay->open, task, option,
                      (fsim_span){latest, fsim_after(latest, length)});
    fsim_time time = known_floor(replay, option, length);
    bool found = false;
    while (!found && time <= latest && time != FSIM_NEVER) {
        fsim_time next;
        const struct view *view = foresight_at(replay, time, &next);
        found = (time > replay->now || !plan_placer_declines(replay, task, option)) &&
                try_at(replay, time == replay->now ? replay->open : view, task, option,
                       (fsim_span){time, fsim_after(time, length)});
        if (!found)
            time = time_min(time_min(next, next_freeing(chart, slot_at(chart, time))),
                            calendar_next_opening(replay, time));
    }
    note_floor(replay, option, (struct floor){length, time});
    return found;
}
