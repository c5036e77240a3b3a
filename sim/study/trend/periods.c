#include "study/trend/periods.h"

#include <time.h>

enum { DAY_SECONDS = 86400, WEEK_DAYS = 7, FIRST_MONDAY = 4 /* 1970-01-05 */ };

static int64_t floor_divide(int64_t value, int64_t divisor)
{
    return value / divisor - (value % divisor < 0);
}

static int64_t day_of(const struct period_rule *rule, fsim_time time)
{
    int64_t seconds = floor_divide(rule->epoch + time, FSIM_SECOND);
    return floor_divide(seconds + (rule->zone ? zone_offset(rule->zone, seconds) : 0), DAY_SECONDS);
}

static fsim_time midnight_of(const struct period_rule *rule, int64_t day)
{
    bool ambiguous;
    int64_t seconds = day * DAY_SECONDS;
    return (rule->zone ? zone_to_utc(rule->zone, seconds, &ambiguous) : seconds) * FSIM_SECOND -
           rule->epoch;
}

static struct tm date_of(int64_t day)
{
    struct tm date = {0};
    gmtime_r(&(time_t){day * DAY_SECONDS}, &date);
    return date;
}

fsim_span period_around(const struct period_rule *rule, fsim_time time)
{
    int64_t day = day_of(rule, time);
    if (rule->kind == BY_MONTH && rule->has_dates) {
        struct tm date = date_of(day);
        int64_t next = days_from_date(date.tm_year + 1900, date.tm_mon + 2, 1);
        return (fsim_span){midnight_of(rule, day + 1 - date.tm_mday), midnight_of(rule, next)};
    }
    int64_t days = rule->kind == BY_DAYS ? rule->days : WEEK_DAYS * (rule->kind == BY_WEEK ? 1 : 4);
    int64_t origin = rule->kind == BY_DAYS ? day_of(rule, rule->origin)
                     : rule->has_dates     ? FIRST_MONDAY
                                           : 0;
    int64_t first = origin + floor_divide(day - origin, days) * days;
    return (fsim_span){midnight_of(rule, first), midnight_of(rule, first + days)};
}

const char *period_noun(const struct period_rule *rule)
{
    return rule->kind == BY_MONTH ? "month" : rule->kind == BY_WEEK ? "week" : "period";
}

const char *period_label(struct arena *arena, const struct period_rule *rule, fsim_time from,
                         size_t number)
{
    if (!rule->has_dates)
        return arena_format(arena, "%s-%zu", period_noun(rule), number);
    struct tm date = date_of(day_of(rule, from));
    const char *month = arena_format(arena, "%d-%02d", date.tm_year + 1900, date.tm_mon + 1);
    return rule->kind == BY_MONTH ? month : arena_format(arena, "%s-%02d", month, date.tm_mday);
}
