#include "policies/limits/week.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

static const char *const DAYS[] = {"mon", "tue", "wed", "thu", "fri", "sat", "sun"};

enum { NAME_LENGTH = 3, EPOCH_HOUR = 3 * 24 /* a Thursday */ };

/* The hour of the week at `*at`, or -1. A day alone means its hour `unstated`. */
static int scan_hour(const char **at, int unstated)
{
    for (int day = 0; day < 7; day++) {
        if (strncasecmp(*at, DAYS[day], NAME_LENGTH) != 0)
            continue;
        *at += NAME_LENGTH;
        long hour = unstated;
        if (isdigit((unsigned char)**at)) {
            char *end;
            hour = strtol(*at, &end, 10);
            *at = end;
        }
        return hour <= 24 ? (day * 24 + (int)hour) % WEEK_HOURS : -1;
    }
    return -1;
}

static bool scan_span(const char **at, struct week *week)
{
    int from = scan_hour(at, 0);
    if (from < 0)
        return false;
    int to = (from / 24 + 1) * 24 % WEEK_HOURS;
    if (**at == '-') {
        ++*at;
        to = scan_hour(at, 24);
    }
    if (to < 0)
        return false;
    do {
        week->count += !week->has[from];
        week->has[from] = true;
        from = (from + 1) % WEEK_HOURS;
    } while (from != to);
    return true;
}

bool week_parse(const char *text, struct week *week)
{
    for (; scan_span(&text, week); text++)
        if (*text != '/')
            return !*text;
    return false;
}

static int64_t hour_of(fsim_time time)
{
    return time / FSIM_HOUR - (time % FSIM_HOUR < 0);
}

bool week_has(const fsim_host *host, const struct week *week, fsim_time time)
{
    int64_t hour = hour_of(host->calendar_time(host, time));
    return week->has[((hour + EPOCH_HOUR) % WEEK_HOURS + WEEK_HOURS) % WEEK_HOURS];
}

fsim_time week_next_change(const fsim_host *host, const struct week *week, fsim_time time)
{
    fsim_time next = time;
    for (bool has = week_has(host, week, time); week_has(host, week, next) == has;) {
        fsim_time reading = host->calendar_time(host, next);
        next += (hour_of(reading) + 1) * FSIM_HOUR - reading;
    }
    return next;
}
