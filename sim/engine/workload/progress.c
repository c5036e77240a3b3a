#include "engine/workload/progress.h"

size_t course_span_after(const struct course *course, double position)
{
    size_t low = 0;
    for (size_t high = course->idle.count; low < high;) {
        size_t middle = (low + high) / 2;
        if ((double)course->idle.spans[middle].to > position)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

double course_idle_between(const struct course *course, double from, double to)
{
    double idle = 0;
    for (size_t i = course_span_after(course, from); i < course->idle.count; i++) {
        const fsim_span *span = &course->idle.spans[i];
        if ((double)span->from >= to)
            break;
        idle += fmin((double)span->to, to) - fmax((double)span->from, from);
    }
    return idle;
}

double course_wall_time(const struct course *course, struct pace pace, double from, double to)
{
    double idle = course_idle_between(course, from, to);
    return idle * pace.idle + (to - from - idle) * pace.active;
}

double course_advance(const struct course *course, struct pace pace, double from, double wall_time)
{
    double length = (double)course->length;
    for (size_t i = course_span_after(course, from); i < course->idle.count; i++) {
        const fsim_span *span = &course->idle.spans[i];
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

double course_active_share(const struct course *course)
{
    double length = (double)course->length;
    return course->idle.count && length > 0 ? 1 - course_idle_between(course, 0, length) / length
                                            : 1;
}
