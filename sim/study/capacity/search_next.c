/* Where a search looks next. */
#include "study/capacity/search.h"

enum { LADDER_RUNGS = 16 };

struct planning {
    struct arena *arena;
    const struct scan_axis *axis;
    const curve *tried;
    node_set places;
};

const struct trial *curve_first_pass(const curve *tried)
{
    for (size_t i = 0; i < tried->count; i++)
        if (tried->items[i].met)
            return &tried->items[i];
    return NULL;
}

const struct trial *curve_steady_pass(const curve *tried)
{
    size_t first = tried->count;
    while (first && tried->items[first - 1].met)
        first--;
    return first < tried->count ? &tried->items[first] : NULL;
}

static void want(struct planning *planning, int64_t place)
{
    bool known = place < planning->axis->least || place > planning->axis->most;
    for (size_t i = 0; i < planning->tried->count; i++)
        known |= planning->tried->items[i].at == place;
    for (size_t i = 0; i < planning->places.count; i++)
        known |= planning->places.items[i] == place;
    if (!known)
        PUSH(planning->arena, planning->places, (int)place);
}

/* Twice as far from the start as `edge` is. */
static void leap(struct planning *planning, int edge, int sign)
{
    const struct scan_axis *axis = planning->axis;
    int64_t place = edge + sign * time_max(axis->stride, sign * (int64_t)(edge - axis->start));
    want(planning, time_max(axis->least, time_min(axis->most, place)));
}

/* A target such as a high allocation is met only further down, if at all. */
static void look_for_a_pass(struct planning *planning)
{
    const struct scan_axis *axis = planning->axis;
    leap(planning, planning->tried->items[planning->tried->count - 1].at, 1);
    if (planning->places.count || axis->only_eases)
        return;
    for (int64_t rung = 0; rung < LADDER_RUNGS; rung++)
        want(planning, axis->least + (axis->start - axis->least) * rung / LADDER_RUNGS);
}

static void bisect(struct planning *planning, const struct trial *first)
{
    if (first == planning->tried->items)
        leap(planning, first->at, -1);
    else
        want(planning, first[-1].at + (first->at - first[-1].at) / 2);
}

/* In whole steps from 0, so that the places stay the same as the first pass moves. */
static void widen(struct planning *planning, const struct trial *first)
{
    int64_t step = planning->axis->step;
    int64_t margin = planning->axis->margin ? planning->axis->margin : SCAN_MARGIN;
    int64_t last_pass = first->at;
    int64_t last_miss = first->at - 1;
    for (const struct trial *trial = first; trial < planning->tried->items + planning->tried->count;
         trial++)
        *(trial->met ? &last_pass : &last_miss) = trial->at;
    int64_t end = time_min(last_miss + margin * step, last_pass + 2 * margin * step);
    for (int64_t place = (first->at / step - margin) * step; place <= end; place += step)
        want(planning, place);
}

node_set scan_next(struct arena *arena, const struct scan_axis *axis, const curve *tried)
{
    struct planning planning = {arena, axis, tried};
    const struct trial *first = curve_first_pass(tried);
    if (axis->exhaustive)
        for (int64_t place = axis->least; !tried->count && place <= axis->most; place += axis->step)
            PUSH(arena, planning.places, (int)place);
    else if (!tried->count)
        want(&planning, axis->start);
    else if (!first)
        look_for_a_pass(&planning);
    else
        bisect(&planning, first);
    if (first && !axis->exhaustive && !planning.places.count)
        widen(&planning, first);
    return planning.places;
}
