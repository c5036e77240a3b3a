#include "base/number.h"

#include "base/arena.h"
#include "base/digits.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const struct {
    const char *name;
    fsim_time length;
} UNITS[] = {
    {"d", FSIM_DAY},   {"h", FSIM_HOUR},        {"m", FSIM_MINUTE},    {"s", FSIM_SECOND},
    {"ms", 1},         {"w", 7 * FSIM_DAY},     {"sec", FSIM_SECOND},  {"min", FSIM_MINUTE},
    {"hr", FSIM_HOUR}, {"second", FSIM_SECOND}, {"hour", FSIM_HOUR},   {"minute", FSIM_MINUTE},
    {"day", FSIM_DAY}, {"week", 7 * FSIM_DAY},  {"y", 365 * FSIM_DAY}, {"year", 365 * FSIM_DAY},
};

static bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

/* Reads digits with at most one point. */
static bool scan_decimal(const char **cursor, double *value)
{
    const char *start = *cursor;
    if (short_decimal_scan(cursor, true, value))
        return true;
    *value = strtod(start, NULL);
    return *cursor - start > 1;
}

bool number_parse(const char *text, double *value)
{
    const char *at = text + (*text == '-' || *text == '+');
    double parsed;
    if (!scan_decimal(&at, &parsed))
        return false;
    if (*at == 'e' || *at == 'E') {
        char *end;
        parsed = fabs(strtod(text, &end));
        at = end;
    }
    if (*at || !isfinite(parsed))
        return false;
    *value = *text == '-' && parsed > 0 ? -parsed : parsed;
    return true;
}

bool integer_parse(const char *text, int64_t *value)
{
    if (!is_digit(text[*text == '-' || *text == '+']))
        return false;
    char *end;
    errno = 0;
    long long parsed = strtoll(text, &end, 10);
    if (*end || errno)
        return false;
    *value = parsed;
    return true;
}

bool time_from_seconds(double seconds, fsim_time *time)
{
    double milliseconds = seconds * (double)FSIM_SECOND;
    if (!(fabs(milliseconds) <= (double)TIME_LIMIT))
        return false;
    *time = (fsim_time)(milliseconds + (milliseconds < 0 ? -0.5 : 0.5));
    return true;
}

static bool parse_clock(const char *at, double *seconds)
{
    double days = 0;
    bool has_days = strchr(at, '-');
    if (has_days && (!scan_decimal(&at, &days) || *at++ != '-'))
        return false;
    double fields[3] = {0};
    int count = 0;
    do {
        if (count == 3 || !scan_decimal(&at, &fields[count]) || (count && fields[count] >= 60))
            return false;
        count++;
    } while (*at++ == ':');
    if (at[-1] || (has_days && fields[0] >= 24))
        return false;
    if (count == 2 && !has_days)
        *seconds = fields[0] * 60 + fields[1];
    else
        *seconds = ((days * 24 + fields[0]) * 60 + fields[1]) * 60 + fields[2];
    return true;
}

/* 0 if the word is no unit. A unit of three letters or more may be in the plural. */
static fsim_time unit_length(const char *word, size_t length)
{
    if (length > 2 && (word[length - 1] == 's' || word[length - 1] == 'S'))
        length--;
    for (size_t i = 0; i < COUNT_OF(UNITS); i++)
        if (strlen(UNITS[i].name) == length && !strncasecmp(word, UNITS[i].name, length))
            return UNITS[i].length;
    return 0;
}

static bool parse_with_units(const char *at, double *seconds)
{
    *seconds = 0;
    do {
        double count;
        if (!scan_decimal(&at, &count))
            return false;
        at += strspn(at, " ");
        size_t letters = strcspn(at, " .0123456789");
        fsim_time unit = unit_length(at, letters);
        if (!unit)
            return false;
        *seconds += count * time_in_seconds(unit);
        at += letters + strspn(at + letters, " ");
    } while (*at);
    return true;
}

bool duration_parse(const char *text, fsim_time *length)
{
    double seconds;
    if (number_parse(text, &seconds))
        return seconds >= 0 && time_from_seconds(seconds, length);
    if (!strcasecmp(text, "never")) {
        *length = FSIM_NEVER;
        return true;
    }
    bool parsed =
        strpbrk(text, ":-") ? parse_clock(text, &seconds) : parse_with_units(text, &seconds);
    return parsed && time_from_seconds(seconds, length);
}

/* `scaled` / 10^decimals. */
static struct number_text format_scaled(int64_t scaled, int decimals)
{
    struct number_text result = {"-"};
    uint64_t size = scaled < 0 ? -(uint64_t)scaled : (uint64_t)scaled;
    *digits_write_scaled(result.text + (scaled < 0), size, decimals) = '\0';
    return result;
}

struct number_text number_format(double value)
{
    if (fabs(value) < 1e12 && round(value * 1000) / 1000 == value)
        return format_scaled(llround(value * 1000), 3);
    if (fabs(value) >= 1e-4 && fabs(value) < 1e9 && round(value * 1e6) / 1e6 == value)
        return format_scaled(llround(value * 1e6), 6);
    struct number_text result;
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(result.text, sizeof result.text, "%.*g", digits, value);
        if (strtod(result.text, NULL) == value)
            break;
    }
    return result;
}

struct number_text number_grouped(double value, int decimals)
{
    if (!(fabs(value) < 1e18))
        return number_format(value);
    char plain[28];
    snprintf(plain, sizeof plain, "%.*f", decimals, fabs(value));
    struct number_text result = {""};
    char *out = result.text;
    if (value < 0 && strpbrk(plain, "123456789"))
        *out++ = '-';
    size_t whole = strcspn(plain, ".");
    for (size_t i = 0; plain[i]; i++) {
        if (i && i < whole && (whole - i) % 3 == 0)
            *out++ = ',';
        *out++ = plain[i];
    }
    return result;
}

struct number_text time_format(fsim_time time)
{
    return format_scaled(time, 3);
}

struct number_text duration_format(fsim_time length)
{
    struct number_text result = {"never"};
    if (length == 0)
        return time_format(0);
    size_t unit = 0;
    while (length % UNITS[unit].length)
        unit++;
    if (length != FSIM_NEVER)
        snprintf(result.text, sizeof result.text, "%lld%s",
                 (long long)(length / UNITS[unit].length), UNITS[unit].name);
    return result;
}

struct number_text duration_rounded(double seconds)
{
    struct number_text result;
    double size = fabs(seconds);
    if (size < 99.5)
        snprintf(result.text, sizeof result.text, "%.*f s", size > 0 && size < 9.95, seconds);
    else if (size < 3597)
        snprintf(result.text, sizeof result.text, "%.1f min", seconds / 60);
    else if (size < 48 * 3600)
        snprintf(result.text, sizeof result.text, "%.1f h", seconds / 3600);
    else
        snprintf(result.text, sizeof result.text, "%.1f d", seconds / 86400);
    return result;
}
