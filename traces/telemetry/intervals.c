#include "traces/telemetry/intervals.h"

#include "base/number.h"

enum { NEIGHBOURS = 4, FEWEST_TELLING = 3 };

#define LONGEST_STEP FSIM_HOUR
#define LONGEST_SCRAPE FSIM_MINUTE
#define USUAL_STEP (30 * FSIM_SECOND) /* of dcgm-exporter and jobstats */

static fsim_time distance_after(const tick_list *ticks, size_t at)
{
    return ticks->items[at + 1].span.from - ticks->items[at].span.from;
}

/* The lower median of the distances around a tick. Two sources that sample one GPU out of phase
 * leave short and long distances in turn, and then the long one is no gap. */
static fsim_time step_near(const tick_list *ticks, size_t at, fsim_time finest_step)
{
    fsim_time sorted[2 * NEIGHBOURS + 1];
    size_t count = 0;
    for (size_t i = at > NEIGHBOURS ? at - NEIGHBOURS : 0;
         i <= at + NEIGHBOURS && i + 1 < ticks->count; i++) {
        size_t place = count++;
        for (; place && sorted[place - 1] > distance_after(ticks, i); place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = distance_after(ticks, i);
    }
    fsim_time step = count ? sorted[(count - 1) / 2] : FSIM_NEVER;
    if (count < FEWEST_TELLING)
        step = time_min(step, finest_step);
    else if (count > FEWEST_TELLING && sorted[count - 1 - count / 4] <= LONGEST_SCRAPE)
        step = sorted[count - 1 - count / 4];
    return step <= LONGEST_STEP ? step : USUAL_STEP;
}

void ticks_of(struct arena *arena, const track *samples, fsim_time finest_step, tick_list *ticks)
{
    ticks->count = 0;
    for (size_t i = 0; i < samples->count; i++) {
        const struct sample *sample = &samples->items[i];
        if (i && sample->time == sample[-1].time)
            ticks->items[ticks->count - 1].count++;
        else
            PUSH(arena, *ticks, (struct tick){{sample->time, 0}, sample, 1});
    }
    fsim_time length = 0;
    for (size_t i = 0; i < ticks->count; i++) {
        fsim_time distance = i + 1 < ticks->count ? distance_after(ticks, i) : FSIM_NEVER;
        if (distance != length) {
            fsim_time step = step_near(ticks, i, finest_step);
            length = distance <= step + step / 2 ? distance : step;
        }
        ticks->items[i].span.to = ticks->items[i].span.from + length;
    }
}
