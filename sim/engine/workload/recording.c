#include "engine/workload/recording.h"

size_t recording_span_after(const struct recorded_run *recording, double position)
{
    size_t low = 0;
    for (size_t high = recording->idle.count; low < high;) {
        size_t middle = (low + high) / 2;
        if ((double)recording->idle.spans[middle].to > position)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

double recording_idle_between(const struct recorded_run *recording, double from, double to)
{
    double idle = 0;
    for (size_t i = recording_span_after(recording, from); i < recording->idle.count; i++) {
        const fsim_span *span = &recording->idle.spans[i];
        if ((double)span->from >= to)
            break;
        idle += fmin((double)span->to, to) - fmax((double)span->from, from);
    }
    return idle;
}

double recording_wall_time(const struct recorded_run *recording, struct pace pace, double from,
                           double to)
{
    double idle = recording_idle_between(recording, from, to);
    return idle * pace.idle + (to - from - idle) * pace.active;
}

double recording_advance(const struct recorded_run *recording, struct pace pace, double from,
                         double wall_time)
{
    double length = (double)recording->length;
    for (size_t i = recording_span_after(recording, from); i < recording->idle.count; i++) {
        const fsim_span *span = &recording->idle.spans[i];
        double idle_from = fmax((double)span->from, from);
        if (wall_time <= (idle_from - from) * pace.active)
            break;
        wall_time -= (idle_from - from) * pace.active;
        from = (double)span->to;
        if (wall_time <= (from - idle_from) * pace.idle)
            return fmin(idle_from + wall_time / pace.idle, length);
        wall_time -= (from - idle_from) * pace.idle;
    }
    return fmin(from + wall_time / pace.active, length);
}

double recording_active_share(const struct recorded_run *recording)
{
    double length = (double)recording->length;
    return recording->idle.count && length > 0
               ? 1 - recording_idle_between(recording, 0, length) / length
               : 1;
}
