#include "report/html/widgets/axis.h"

#include "report/html/widgets/point_labels.h"

#include <math.h>
#include <string.h>
#include <time.h>

enum { MOST_STEPS = 6, MOST_MARKS = 12, MINUTE = 60, HOUR = 3600, DAY = 86400 };

typedef VECTOR(double) tick_list;

static const double ROUND_TIMES[] = {1,       2,          5,          10,          30,
                                     MINUTE,  2 * MINUTE, 5 * MINUTE, 10 * MINUTE, 30 * MINUTE,
                                     HOUR,    2 * HOUR,   6 * HOUR,   12 * HOUR,   DAY,
                                     2 * DAY, 7 * DAY,    14 * DAY,   30 * DAY};

static const double LOGARITHMIC_TIMES[] = {1,        10,  MINUTE,  10 * MINUTE, HOUR,
                                           6 * HOUR, DAY, 7 * DAY, 30 * DAY,    365 * DAY};

static double round_number_above(double least)
{
    double power = pow(10, floor(log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

static double step_of(const struct axis *axis)
{
    double least = (axis->high - axis->low) / MOST_STEPS;
    if (axis->unit != UNIT_DURATION && axis->unit != UNIT_DATE)
        return round_number_above(axis->unit == UNIT_COUNT ? fmax(least, 1) : least);
    for (size_t i = 0; i < COUNT_OF(ROUND_TIMES); i++)
        if (ROUND_TIMES[i] >= least)
            return ROUND_TIMES[i];
    return DAY * round_number_above(least / DAY);
}

/* Out to the nearest ticks, so that every point lies between two. */
static void round_logarithmic(struct axis *axis)
{
    double low = axis->low > 0 ? axis->low : 1;
    double high = fmax(axis->high, 2 * low);
    axis->low = pow(10, floor(log10(low)));
    axis->high = pow(10, ceil(log10(high)));
    for (size_t i = 0; axis->unit == UNIT_DURATION && i < COUNT_OF(LOGARITHMIC_TIMES); i++) {
        double from_the_top = LOGARITHMIC_TIMES[COUNT_OF(LOGARITHMIC_TIMES) - 1 - i];
        axis->low = LOGARITHMIC_TIMES[i] <= low ? LOGARITHMIC_TIMES[i] : axis->low;
        axis->high = from_the_top >= high ? from_the_top : axis->high;
    }
}

void axis_round(struct axis *axis)
{
    if (axis->logarithmic) {
        round_logarithmic(axis);
        return;
    }
    if (!(axis->high > axis->low))
        axis->high = axis->low + fmax(1, fabs(axis->low) / 10);
    double step = step_of(axis);
    axis->low = step * floor(axis->low / step + 1e-9);
    axis->high = step * ceil(axis->high / step - 1e-9);
}

double axis_percent(const struct axis *axis, double value)
{
    if (axis->logarithmic)
        return 100 * log(fmax(value, axis->low) / axis->low) / log(axis->high / axis->low);
    return 100 * (value - axis->low) / (axis->high - axis->low);
}

static double tick_at(const struct axis *axis, size_t number)
{
    if (!axis->logarithmic)
        return step_of(axis) * (ceil(axis->low / step_of(axis) - 1e-9) + (double)number);
    if (axis->unit != UNIT_DURATION)
        return axis->low * pow(10, (double)number);
    return number < COUNT_OF(LOGARITHMIC_TIMES) ? LOGARITHMIC_TIMES[number] : (double)INFINITY;
}

static tick_list ticks_of(struct arena *arena, const struct axis *axis)
{
    tick_list ticks = {0};
    double slack = 1e-9 * (axis->logarithmic ? axis->low : axis->high - axis->low);
    for (size_t i = 0; i < 40 && tick_at(axis, i) <= axis->high + slack; i++)
        if (tick_at(axis, i) >= axis->low - slack)
            PUSH(arena, ticks, tick_at(axis, i));
    return ticks;
}

static const char *duration_label(struct arena *arena, double seconds)
{
    static const struct {
        double length;
        const char *name;
    } UNITS[] = {{DAY, "d"}, {HOUR, "h"}, {MINUTE, "min"}};
    for (size_t i = 0; seconds && i < COUNT_OF(UNITS); i++)
        if (fabs(seconds) >= UNITS[i].length && fmod(seconds, UNITS[i].length / 2) == 0)
            return arena_format(arena, "%g %s", seconds / UNITS[i].length, UNITS[i].name);
    return seconds ? arena_format(arena, "%g s", seconds) : "0";
}

static const char *date_label(struct arena *arena, const struct axis *axis, double seconds)
{
    double step = step_of(axis);
    char text[40] = "";
    struct tm parts;
    if (!gmtime_r(&(time_t){(time_t)seconds}, &parts))
        return "";
    if (step >= DAY)
        strftime(text, sizeof text, "%F", &parts);
    else if (step >= MINUTE)
        strftime(text, sizeof text, "%m-%d %R", &parts);
    else
        strftime(text, sizeof text, "%T", &parts);
    return arena_text(arena, text);
}

static const char *label_of(struct arena *arena, const struct axis *axis, double value)
{
    if (axis->unit == UNIT_DURATION)
        return duration_label(arena, value);
    if (axis->unit == UNIT_DATE)
        return date_label(arena, axis, value);
    if (axis->unit == UNIT_SHARE)
        return arena_format(arena, "%g%%", 100 * value + 0.0);
    if (fabs(value) >= 1e6)
        return arena_format(arena, "%g M", value / 1e6);
    if (fabs(value) >= 1000 && axis->high >= 1e5)
        return arena_format(arena, "%g k", value / 1e3);
    return fabs(value) >= 1000 ? arena_text(arena, number_grouped(value, 0).text)
                               : arena_format(arena, "%g", value + 0.0);
}

static void put_title(struct html *page, const struct axis *axis)
{
    html_put(page, "%s%s</text>\n", axis->title,
             axis->logarithmic  ? " (logarithmic scale)"
             : axis->is_stepped ? " (not to scale)"
                                : "");
}

/* Of many marks, only every so many is drawn. */
static size_t mark_stride(const struct axis *axis)
{
    return (axis->marks.count + MOST_MARKS - 1) / MOST_MARKS;
}

/* The fewest pixels between two marks in the same one of that many rows. */
static double mark_room(const struct axis *axis, size_t rows)
{
    size_t step = rows * mark_stride(axis);
    double room = NARROWEST_PLOT;
    for (size_t i = step; i < axis->marks.count; i++)
        room = fmin(room, (axis_percent(axis, axis->marks.items[i].value) -
                           axis_percent(axis, axis->marks.items[i - step].value)) /
                              100 * NARROWEST_PLOT);
    return room;
}

bool axis_is_staggered(const struct axis *axis)
{
    double room = mark_room(axis, 1);
    for (size_t i = 0; i < axis->marks.count; i++)
        if (label_width(axis->marks.items[i].name) > room)
            return true;
    return false;
}

/* Values often differ only at their ends, so the middle goes. */
static const char *shortened(struct arena *arena, const char *name, double room)
{
    const char *text = name;
    size_t length = strlen(name);
    for (size_t kept = length / 2; kept > 1 && label_width(text) > room; kept--)
        if ((name[kept - 1] & 0xc0) != 0x80 && (name[length - kept] & 0xc0) != 0x80)
            text = arena_format(arena, "%.*s…%s", (int)kept - 1, name, name + length - kept);
    return text;
}

static void put_marks(struct html *page, const struct axis *axis)
{
    bool staggered = axis_is_staggered(axis);
    html_put(page, "<g class=\"x axis marks\">");
    for (size_t i = 0; i < axis->marks.count; i += mark_stride(axis))
        html_put(
            page,
            "<svg x=\"%.2f%%\"><line y2=\"100%%\"/><text y=\"100%%\" dy=\"%d\">%s</text></svg>",
            axis_percent(axis, axis->marks.items[i].value),
            staggered && i / mark_stride(axis) % 2 ? 30 : 16,
            shortened(page->arena, axis->marks.items[i].name, mark_room(axis, staggered ? 2 : 1)));
}

static void put_ticks(struct html *page, const struct axis *axis)
{
    tick_list ticks = ticks_of(page->arena, axis);
    html_put(page, "<g class=\"x axis\">");
    for (size_t i = 0; i < ticks.count; i++) {
        double at = axis_percent(axis, ticks.items[i]);
        html_put(
            page,
            "<svg x=\"%.2f%%\"><line y2=\"100%%\"/><text y=\"100%%\" dy=\"16\">%s</text></svg>", at,
            label_of(page->arena, axis, ticks.items[i]));
    }
}

void axis_put_x(struct html *page, const struct axis *axis)
{
    (axis->marks.count ? put_marks : put_ticks)(page, axis);
    html_put(page, "</g><text class=\"x title\" x=\"50%%\" y=\"100%%\" dy=\"%d\">",
             axis_is_staggered(axis) ? 48 : 34);
    put_title(page, axis);
}

void axis_put_y(struct html *page, const struct axis *axis)
{
    tick_list ticks = ticks_of(page->arena, axis);
    html_put(page, "<g class=\"y axis\">");
    for (size_t i = 0; i < ticks.count; i++) {
        double at = 100 - axis_percent(axis, ticks.items[i]);
        html_put(page,
                 "<svg y=\"%.2f%%\"><line x2=\"100%%\"/><text x=\"-6\" dy=\"4\">%s</text></svg>",
                 at, label_of(page->arena, axis, ticks.items[i]));
    }
    html_put(page, "</g><text class=\"y title\" y=\"-10\">");
    put_title(page, axis);
}
