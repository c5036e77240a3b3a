/* Numbers and lengths of time, to and from text. A parser takes the whole text or nothing. */
#ifndef BASE_NUMBER_H
#define BASE_NUMBER_H

#include "fleetsim/types.h"

/* About 3,000 years. Sums of a few such times cannot overflow, and a double holds them exactly. */
#define TIME_LIMIT INT64_C(100000000000000)

#define TIME_UNKNOWN INT64_MIN

/* A finite decimal number: no NaN, infinity or hexadecimal. */
bool number_parse(const char *text, double *value);
bool integer_parse(const char *text, int64_t *value);

/* Takes the digits at `*at` as further digits of `value`. More than 19 in all wrap around. */
static inline uint64_t digits_scan(const char **at, uint64_t value)
{
    const char *next = *at;
    for (uint64_t digit; (digit = (unsigned char)*next - (uint64_t)'0') < 10; next++)
        value = value * 10 + digit;
    *at = next;
    return value;
}

/* Takes digits with at most one point, as the nearest double. False for none, or more than 15. */
static inline bool short_decimal_scan(const char **cursor, bool takes_point, double *value)
{
    static const double POWERS[] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    const char *at = *cursor;
    uint64_t mantissa = digits_scan(&at, 0);
    size_t digits = (size_t)(at - *cursor);
    size_t decimals = 0;
    if (*at == '.' && takes_point) {
        const char *fraction = ++at;
        mantissa = digits_scan(&at, mantissa);
        decimals = (size_t)(at - fraction);
    }
    *cursor = at;
    if (!(digits + decimals) || digits + decimals >= sizeof POWERS / sizeof *POWERS)
        return false;
    *value = decimals ? (double)(int64_t)mantissa / POWERS[decimals] : (double)(int64_t)mantissa;
    return true;
}

/* Rounds to the millisecond. False beyond TIME_LIMIT. */
bool time_from_seconds(double seconds, fsim_time *time);

/* 90, 90s, 10m, 1h, 1.5d, 2w, 5y, 1h30m, 250ms; Slurm's [D-]HH:MM:SS, MM:SS, D-HH and D-HH:MM; or
 * "never", which is FSIM_NEVER. Never negative. */
bool duration_parse(const char *text, fsim_time *length);

/* Returned by value, so that `number_format(x).text` can stand in a call. */
struct number_text {
    char text[40];
};

/* The shortest text that reads back as the same double. */
struct number_text number_format(double value);

/* Rounded, with commas between thousands: for people. */
struct number_text number_grouped(double value, int decimals);

/* Seconds, with as many decimals as the milliseconds need. */
struct number_text time_format(fsim_time time);

/* Exact, in the largest unit that divides it, as duration_parse reads it: 90s, 10m, 7d, never. */
struct number_text duration_format(fsim_time length);

/* Rounded, for people: 45 s, 12.5 min, 3.2 h, 4.1 d. */
struct number_text duration_rounded(double seconds);

static inline double time_in_seconds(fsim_time time)
{
    return (double)time / (double)FSIM_SECOND;
}

static inline double time_in_hours(fsim_time time)
{
    return (double)time / (double)FSIM_HOUR;
}

static inline fsim_time time_min(fsim_time a, fsim_time b)
{
    return a < b ? a : b;
}

static inline fsim_time time_max(fsim_time a, fsim_time b)
{
    return a > b ? a : b;
}

static inline double gpus_as_number(fsim_gpus gpus)
{
    return (double)gpus / (double)FSIM_GPU;
}

/* `count` is not negative, and at most GPU_LIMIT. */
static inline fsim_gpus gpus_from_number(double count)
{
    return (fsim_gpus)(count * (double)FSIM_GPU + 0.5);
}

#define GPU_LIMIT 100000000

#endif
