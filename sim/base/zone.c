#include "base/zone.h"

#include "base/error.h"
#include "base/guard.h"
#include "base/text.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { HOUR = 3600, DAY = 86400, FIRST_YEAR = 1970, LAST_YEAR = 2200 };
enum { TZIF_HEADER = 44, TZIF_TYPE = 6, LARGEST_TZIF = 1 << 16 };

struct change {
    int64_t at, offset; /* from Unix time `at` on, clocks are `offset` seconds ahead of UTC */
};

struct zone {
    int64_t first_offset;
    VECTOR(struct change) changes;
};

/* Mm.w.d/time: weekday d of week w of month m, where week 5 is the last. */
struct rule_date {
    int month, week, weekday;
    int64_t time;
};

int64_t days_from_date(int year, int month, int day)
{
    int64_t years = year - (month <= 2);
    int64_t months_since_march = (month + 9) % 12;
    return years * 365 + years / 4 - years / 100 + years / 400 +
           (153 * months_since_march + 2) / 5 + day - 719469;
}

static bool scan_number(const char **at, int most, int *value)
{
    if (!isdigit((unsigned char)**at))
        return false;
    for (*value = 0; isdigit((unsigned char)**at) && *value <= most; ++*at)
        *value = *value * 10 + **at - '0';
    return *value <= most;
}

static bool scan_letter(const char **at, char letter)
{
    bool found = **at == letter;
    *at += found;
    return found;
}

/* [+-]h[:m[:s]] */
static bool scan_offset(const char **at, int most_hours, int64_t *seconds)
{
    int sign = !scan_letter(at, '+') && scan_letter(at, '-') ? -1 : 1;
    int parts[3] = {0};
    if (!scan_number(at, most_hours, &parts[0]))
        return false;
    for (int i = 1; i < 3 && scan_letter(at, ':'); i++)
        if (!scan_number(at, 59, &parts[i]))
            return false;
    *seconds = (int64_t)sign * (parts[0] * HOUR + parts[1] * 60 + parts[2]);
    return true;
}

static bool scan_abbreviation(const char **at)
{
    const char *start = *at;
    if (scan_letter(at, '<')) {
        *at += strcspn(*at, ">");
        return scan_letter(at, '>');
    }
    while (isalpha((unsigned char)**at))
        ++*at;
    return *at - start >= 3;
}

static bool scan_rule_date(const char **at, struct rule_date *date)
{
    date->time = (int64_t)2 * HOUR;
    return scan_letter(at, ',') && scan_letter(at, 'M') && scan_number(at, 12, &date->month) &&
           scan_letter(at, '.') && scan_number(at, 5, &date->week) && scan_letter(at, '.') &&
           scan_number(at, 6, &date->weekday) && date->month && date->week &&
           (!scan_letter(at, '/') || scan_offset(at, 167, &date->time));
}

static int64_t rule_time(const struct rule_date *date, int year)
{
    enum { EPOCH_WEEKDAY = 4 };
    int64_t first = days_from_date(year, date->month, 1);
    int64_t day = first + (date->weekday + 7 - (first + EPOCH_WEEKDAY) % 7) % 7 +
                  (int64_t)7 * (date->week - 1);
    if (day >= days_from_date(year, date->month + 1, 1))
        day -= 7;
    return day * DAY + date->time;
}

static void add_change(struct arena *arena, struct zone *zone, struct change change)
{
    if (!zone->changes.count || change.at > zone->changes.items[zone->changes.count - 1].at)
        PUSH(arena, zone->changes, change);
}

/* Spells out a POSIX rule, whose offsets count westward, after the changes that are known. */
static bool add_rule(struct arena *arena, struct zone *zone, const char *at)
{
    int64_t winter;
    if (!scan_abbreviation(&at) || !scan_offset(&at, 24, &winter))
        return false;
    if (!zone->changes.count)
        zone->first_offset = -winter;
    if (!*at)
        return true;
    int64_t summer = winter - HOUR;
    struct rule_date begins;
    struct rule_date ends;
    if (!scan_abbreviation(&at) || (*at != ',' && !scan_offset(&at, 24, &summer)) ||
        !scan_rule_date(&at, &begins) || !scan_rule_date(&at, &ends) || *at)
        return false;
    for (int year = FIRST_YEAR; year <= LAST_YEAR; year++) {
        struct change spring = {rule_time(&begins, year) + winter, -summer};
        struct change autumn = {rule_time(&ends, year) + summer, -winter};
        add_change(arena, zone, spring.at < autumn.at ? spring : autumn);
        add_change(arena, zone, spring.at < autumn.at ? autumn : spring);
    }
    return true;
}

static int64_t big_endian(const unsigned char *bytes, size_t size)
{
    uint64_t value = bytes[0] & 0x80 ? UINT64_MAX : 0;
    for (size_t i = 0; i < size; i++)
        value = value << 8 | bytes[i];
    return (int64_t)value;
}

enum tzif_count { UT_FLAGS, STANDARD_FLAGS, LEAPS, TIMES, TYPES, LETTERS };

static size_t count_of(const unsigned char *header, enum tzif_count which)
{
    return (uint32_t)big_endian(header + 20 + (size_t)4 * which, 4);
}

static size_t block_size(const unsigned char *header, size_t time_size)
{
    return TZIF_HEADER + count_of(header, TIMES) * (time_size + 1) +
           count_of(header, TYPES) * TZIF_TYPE + count_of(header, LETTERS) +
           count_of(header, LEAPS) * (time_size + 4) + count_of(header, STANDARD_FLAGS) +
           count_of(header, UT_FLAGS);
}

/* RFC 8536: a block of 32-bit times, one of 64-bit times, and a rule for later years. */
static bool parse_tzif(struct arena *arena, struct zone *zone, unsigned char *bytes, size_t size)
{
    if (size < TZIF_HEADER || memcmp(bytes, "TZif", 4) != 0 ||
        block_size(bytes, 4) + TZIF_HEADER > size)
        return false;
    unsigned char *header = bytes + block_size(bytes, 4);
    if (block_size(bytes, 4) + block_size(header, 8) >= size || !count_of(header, TYPES))
        return false;
    size_t count = count_of(header, TIMES);
    const unsigned char *times = header + TZIF_HEADER;
    const unsigned char *indexes = times + 8 * count;
    const unsigned char *types = indexes + count;
    zone->first_offset = big_endian(types, 4);
    for (size_t i = 0; i < count; i++) {
        if (indexes[i] >= count_of(header, TYPES))
            return false;
        int64_t offset = big_endian(types + (size_t)TZIF_TYPE * indexes[i], 4);
        add_change(arena, zone, (struct change){big_endian(times + 8 * i, 8), offset});
    }
    const char *rule = text_trim((char *)header + block_size(header, 8));
    return !*rule || add_rule(arena, zone, rule);
}

static bool read_tzif(struct arena *arena, struct zone *zone, const char *name)
{
    const char *folder = getenv("TZDIR");
    const char *path = arena_format(arena, "%s/%s", folder ? folder : "/usr/share/zoneinfo", name);
    unsigned char *bytes = NEW_ARRAY(arena, unsigned char, LARGEST_TZIF + 1);
    FILE *file = guard_unless_short(fopen(strcmp(name, "local") ? path : "/etc/localtime", "rbe"));
    if (!file)
        return false;
    size_t size = fread(bytes, 1, LARGEST_TZIF, file);
    fclose(file);
    return parse_tzif(arena, zone, bytes, size);
}

/* UTC+2 is east here, as people mean it; POSIX would have it west. */
static bool parse_fixed(struct zone *zone, const char *at)
{
    if (!strncasecmp(at, "UTC", 3) || !strncasecmp(at, "GMT", 3))
        at += 3;
    else if (!*at)
        return false;
    if (!*at || !strcasecmp(at, "Z"))
        return true;
    return (*at == '+' || *at == '-') && scan_offset(&at, 14, &zone->first_offset) && !*at;
}

const struct zone *zone_load(struct arena *arena, const char *name, fsim_error *error)
{
    struct zone *zone = NEW(arena, struct zone);
    if (parse_fixed(zone, name) || read_tzif(arena, zone, name) || add_rule(arena, zone, name))
        return zone;
    error_input(error, "unknown time zone '%.200s'", name);
    error_remedy(error, "give a name such as Europe/Oslo (from the package tzdata), an offset "
                        "such as +05:30, or a rule such as CET-1CEST,M3.5.0,M10.5.0/3");
    return NULL;
}

int64_t zone_offset(const struct zone *zone, int64_t utc)
{
    size_t low = 0;
    for (size_t high = zone->changes.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (zone->changes.items[middle].at <= utc)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? zone->changes.items[low - 1].offset : zone->first_offset;
}

int64_t zone_to_utc(const struct zone *zone, int64_t local, bool *ambiguous)
{
    int64_t before = zone_offset(zone, local - DAY);
    int64_t after = zone_offset(zone, local + DAY);
    *ambiguous = false;
    if (before == after)
        return local - before;
    bool fits_before = zone_offset(zone, local - before) == before;
    bool fits_after = zone_offset(zone, local - after) == after;
    *ambiguous = fits_before == fits_after;
    return local - (fits_after && !fits_before ? after : before);
}
