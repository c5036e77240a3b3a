#include "traces/formats/swf/record.h"

#include "base/error.h"

#include <string.h>

enum { PLAIN_DIGITS = 11 };

/* A field with no name is not used, so nothing in it can stop the run. */
static const char *const FIELD_NAMES[FIELD_COUNT] = {
    [SUBMIT] = "submit time",
    [WAIT] = "wait time",
    [RUN_TIME] = "run time",
    [ALLOCATED] = "allocated processors",
    [REQUESTED] = "requested processors",
    [LIMIT] = "requested time",
};

static const char *skip_field(const char *at)
{
    while (in_field(*at))
        at++;
    return at;
}

static bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

/* Nearly every field is -1 or a few digits, and is read on the way; any other is left UNREAD. */
static const char *scan_field(const char *start, int64_t *number, bool *has_unread)
{
    const char *at = start + 1;
    if (is_digit(*start)) {
        *number = (int64_t)(digits_scan(&at, (uint64_t)*start - '0') * ONE);
        if (!in_field(*at) && at - start <= PLAIN_DIGITS)
            return at;
    } else if (*start == '-' && *at == '1' && !in_field(at[1])) {
        *number = -ONE;
        return at + 1;
    }
    *number = UNREAD;
    *has_unread = true;
    return skip_field(at);
}

/* Returns the number of fields on the line. */
static int split(const char *at, const char *end, struct record *record)
{
    int count = 0;
    record->has_unread = false;
    for (; at < end; at++) {
        if (!in_field(*at))
            continue;
        record->texts[count] = at;
        record->ends[count] = at = scan_field(at, &record->numbers[count], &record->has_unread);
        if (++count == FIELD_COUNT)
            break;
    }
    record->extras = at;
    for (; at < end; at++) {
        if (in_field(*at)) {
            at = skip_field(at + 1);
            count++;
        }
    }
    return count;
}

static bool parse_unusual(struct record *record, enum field field, fsim_error *error)
{
    char text[100] = "";
    size_t length = record_length(record, field);
    memcpy(text, record->texts[field], length < sizeof text ? length : sizeof text - 1);
    double number;
    bool parsed = length < sizeof text && number_parse(text, &number);
    return (parsed && time_from_seconds(number, &record->numbers[field])) ||
           error_input(error, "field %d (%s): '%s' is %s", field + 1, FIELD_NAMES[field], text,
                       parsed ? "too large" : "not a number");
}

/* Takes 3.0 for 3, as pandas saves a column that had blanks. */
static void parse_float(struct record *record, enum field field)
{
    const char *start = record->texts[field], *point = record->ends[field] - 1;
    if (point == start || *point-- != '0' || *point != '.' || point - start > PLAIN_DIGITS)
        return;
    const char *digits = start + (*start == '-'), *at = digits;
    int64_t number = (int64_t)digits_scan(&at, 0) * ONE;
    if (at != point || at == digits)
        return;
    record->numbers[field] = digits == start ? number : -number;
    record->ends[field] = point;
}

/* Some logs add fields of their own; but one longer line is two that ran together. */
static bool check_width(int *width, int count, fsim_error *error)
{
    if (!*width && count >= FIELD_COUNT && count < 2 * FIELD_COUNT - 1)
        *width = count;
    return (*width && count == *width) ||
           error_input(error, "the line has %d fields, where %s has %d", count,
                       *width ? "the log" : "SWF", *width ? *width : FIELD_COUNT);
}

bool swf_parse_line(int *width, const char *line, const char *end, struct record *record,
                    fsim_error *error)
{
    const int64_t *numbers = record->numbers;
    if (!check_width(width, split(line, end, record), error))
        return false;
    for (enum field field = JOB; record->has_unread && field < FIELD_COUNT; field++) {
        if (numbers[field] == UNREAD)
            parse_float(record, field);
        if (numbers[field] == UNREAD && FIELD_NAMES[field] && !parse_unusual(record, field, error))
            return false;
    }
    if (numbers[SUBMIT] + numbers[WAIT] > TIME_LIMIT)
        return error_input(error, "the submit and wait times add up to too large a start");
    int64_t size = record_size(record);
    return size <= 0 || (size <= GPU_LIMIT * ONE && size % ONE == 0) ||
           error_input(error, "%s is not a count of processors up to the limit of %d",
                       time_format(size).text, GPU_LIMIT);
}

bool swf_resembles_line(const char *line)
{
    struct record record;
    int count = split(line, strchrnul(line, '\n'), &record);
    return count >= FIELD_COUNT && count < 2 * FIELD_COUNT - 1 &&
           line + strspn(line, "0123456789.- \t") >= record.extras;
}
