#include "traces/table/cell.h"

#include "base/error.h"
#include "base/number.h"
#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_QUANTITY = 100, GROUP = 3 };

static const char DIGITS[] = "0123456789";

/* Each list is of words between spaces. */
static const struct {
    enum measure measure;
    double size;
    const char *names;
} UNITS[] = {
    {MEASURE_SECONDS, 1e-9, " ns nanoseconds "},
    {MEASURE_SECONDS, 1e-6, " us microseconds "},
    {MEASURE_SECONDS, 1e-3, " ms msec millis milliseconds "},
    {MEASURE_SECONDS, 1, " s sec secs second seconds "},
    {MEASURE_SECONDS, 60, " m min mins minute minutes "},
    {MEASURE_SECONDS, 3600, " h hr hrs hour hours "},
    {MEASURE_SECONDS, 86400, " d day days "},
    {MEASURE_GB, 0x1p-30, " b byte bytes "},
    {MEASURE_GB, 0x1p-20, " k kb ki kib "},
    {MEASURE_GB, 0x1p-10, " m mb mi mib "},
    {MEASURE_GB, 1, " g gb gi gib "},
    {MEASURE_GB, 0x1p10, " t tb ti tib "},
    {MEASURE_PERCENT, 1, " % pct percent "},
};

static bool is_among(const char *word, const char *words)
{
    size_t length = strlen(word);
    for (const char *at = words + 1; *at; at = strchr(at, ' ') + 1)
        if ((*at | 0x20) == (*word | 0x20) && !strncasecmp(at, word, length) && at[length] == ' ')
            return !strchr(word, ' ');
    return false;
}

double unit_size(enum measure measure, const char *unit)
{
    for (size_t i = 0; i < COUNT_OF(UNITS); i++)
        if (UNITS[i].measure == measure && is_among(unit, UNITS[i].names))
            return UNITS[i].size;
    return 0;
}

bool cell_is_missing(const char *cell)
{
    if (isdigit((unsigned char)*cell))
        return false;
    return !cell[strspn(cell, " ")] || !strcmp(cell, "[Not Supported]") ||
           is_among(cell, " - -- \u2013 \u2014 ? n/a #n/a [n/a] na n.a. <na> nan nat null (null) "
                          "\\N nil none unknown ");
}

size_t cell_id_length(const char *cell)
{
    const char *end = cell;
    digits_scan(&end, 0);
    bool is_float = end > cell && end[0] == '.' && end[1] == '0' && !end[2];
    return (size_t)(end - cell) + (is_float || !*end ? 0 : strlen(end));
}

char *cell_id(char *cell)
{
    if (*cell >= '0' && *cell <= '9')
        cell[cell_id_length(cell)] = '\0';
    return cell;
}

bool cell_labels_totals(const char *cell)
{
    static const char *const LABELS[] = {"totals", "total", "subtotal", "grand total", "sum"};
    for (size_t i = 0; i < COUNT_OF(LABELS); i++)
        if (!strncasecmp(cell, LABELS[i], strlen(LABELS[i])))
            return strchr(" :(", cell[strlen(LABELS[i])]);
    return false;
}

bool cell_truth(const char *cell, bool *truth, fsim_error *error)
{
    *truth = !strcmp(cell, "true");
    if (*truth || !strcmp(cell, "false"))
        return true;
    *truth = is_among(cell, " true t yes y on 1 1.0 ");
    return *truth || is_among(cell, " false f no n off 0 0.0 ") ||
           error_input(error, "'%.100s' is neither true nor false", cell);
}

/* The length of what can only part thousands: an apostrophe, or a space of any width. */
static size_t spacer_length(const char *at)
{
    if (*at == ' ' || *at == '\'')
        return 1;
    if (text_starts_with(at, "\u00a0"))
        return 2;
    return text_starts_with(at, "\u202f") || text_starts_with(at, "\u2019") ? 3 : 0;
}

/* The digits and marks at the start of a cell. */
struct numeral {
    const char *end;
    const char *last_mark; /* the last point or comma, or NULL */
    bool valid;
    enum decimal_mark shown;
};

static enum decimal_mark mark_of(char letter, bool is_decimal)
{
    return (letter == '.') == is_decimal ? DECIMAL_POINT : DECIMAL_COMMA;
}

static struct numeral scan_numeral(const char *start)
{
    size_t leading = strspn(start, DIGITS);
    bool may_group = leading >= 1 && leading <= GROUP && *start != '0';
    struct numeral numeral = {start + leading, NULL, true, DECIMAL_UNKNOWN};
    for (const char *first_mark = NULL;;) {
        const char *at = numeral.end;
        bool is_mark = *at == '.' || *at == ',';
        size_t gap = is_mark ? 1 : spacer_length(at);
        size_t digits = gap ? strspn(at + gap, DIGITS) : 0;
        if (!digits)
            return numeral;
        bool groups = may_group && digits == GROUP && (!first_mark || *first_mark == *at);
        numeral.valid &= may_group || (!first_mark && is_mark);
        numeral.valid &= groups || (is_mark && (!first_mark || *first_mark != *at));
        if (is_mark && (first_mark || !groups))
            numeral.shown = mark_of(*at, !groups);
        may_group = groups;
        first_mark = first_mark ? first_mark : at;
        numeral.last_mark = is_mark ? at : numeral.last_mark;
        numeral.end = at + gap + digits;
    }
}

enum decimal_mark cell_decimal_mark(const char *cell)
{
    struct numeral numeral = scan_numeral(cell + (*cell == '-'));
    const char *unit = numeral.end + spacer_length(numeral.end);
    bool is_number = !*unit || *unit == '%' || unit_size(MEASURE_GB, unit) > 0;
    return numeral.valid && is_number ? numeral.shown : DECIMAL_UNKNOWN;
}

static bool refuse_ambiguous(const char *cell, char mark, fsim_error *error)
{
    error_input(error, "'%.100s' is ambiguous: its '%c' could mark decimals or thousands", cell,
                mark);
    return error_remedy(error, "give --decimal point or --decimal comma");
}

/* Copies the cell with its leading number in the plain form, and plain spaces after it. */
static bool make_plain(const char *cell, enum decimal_mark mark, char *out, fsim_error *error)
{
    const char *at = cell + strspn(cell, " ");
    if (*at == '-' || *at == '+')
        *out++ = *at++;
    struct numeral numeral = scan_numeral(at);
    if (numeral.shown)
        mark = numeral.shown;
    else if (numeral.last_mark && *numeral.last_mark == '.' && mark == DECIMAL_LIKELY_POINT)
        mark = DECIMAL_POINT;
    if (numeral.valid && numeral.last_mark && mark < DECIMAL_POINT)
        return refuse_ambiguous(cell, *numeral.last_mark, error);
    for (; numeral.valid && at < numeral.end; at++)
        if (isdigit((unsigned char)*at) || *at == (mark == DECIMAL_COMMA ? ',' : '.'))
            *out++ = (char)(*at == ',' ? '.' : *at);
    for (size_t gap; *at; at += gap > 1 ? gap : 1) {
        gap = spacer_length(at);
        *out++ = (char)(gap > 1 ? ' ' : *at);
    }
    *out = '\0';
    return true;
}

static bool parse_with_unit(char *text, enum measure measure, double *value)
{
    char *unit = text + strlen(text);
    while (unit > text && (isalpha((unsigned char)unit[-1]) || unit[-1] == '%'))
        unit--;
    double size = unit_size(measure, unit);
    char first = *unit;
    *unit = '\0';
    char number[LONGEST_QUANTITY];
    snprintf(number, sizeof number, "%s", text);
    *unit = first;
    if (size <= 0 || !number_parse(text_trim(number), value))
        return false;
    *value *= size;
    return isfinite(*value);
}

/* ISO 8601's P1DT2H becomes 1D2H. Before its T, an M would be months. */
static void drop_period_marks(char *text)
{
    char *time = strchr(text, 'T');
    if (*text != 'P' || text + strcspn(text, "MT") != (time ? time : text + strlen(text)))
        return;
    if (time)
        memmove(time, time + 1, strlen(time));
    memmove(text, text + 1, strlen(text));
}

/* Python and pandas write whole days before a clock: "2 days, 3:00:00". */
static bool parse_length(char *text, double *seconds)
{
    fsim_time days = 0;
    fsim_time rest;
    drop_period_marks(text);
    char *clock = strrchr(text, ' ');
    if (clock && clock > text && strchr(clock, ':')) {
        clock[clock[-1] == ',' ? -1 : 0] = '\0';
        if (!strpbrk(text, "dD") || !duration_parse(text, &days) || days == FSIM_NEVER)
            return false;
        text = clock + 1;
    }
    if (!duration_parse(text, &rest) || rest == FSIM_NEVER)
        return false;
    *seconds = time_in_seconds(days + rest);
    return true;
}

static bool refuse(const char *cell, enum measure measure, fsim_error *error)
{
    static const char *const WANTED[][2] = {
        [MEASURE_COUNT] = {"a number", ""},
        [MEASURE_SECONDS] = {"a length of time", "write seconds, or as in 10m, 2h or 1-12:00:00"},
        [MEASURE_GB] = {"an amount of memory", "write GB, or as in 512 MiB"},
        [MEASURE_PERCENT] = {"a percentage", "write a number from 0 to 100"},
    };
    error_input(error, "'%.100s' is not %s", cell, WANTED[measure][0]);
    return error_remedy(error, "%s", WANTED[measure][1]);
}

bool cell_quantity(const char *cell, enum decimal_mark mark, enum measure measure,
                   struct quantity *quantity, fsim_error *error)
{
    quantity->has_unit = false;
    bool point_is_decimal = mark == DECIMAL_POINT || mark == DECIMAL_LIKELY_POINT;
    if ((point_is_decimal || !strchr(cell, '.')) && number_parse(cell, &quantity->value))
        return true;
    char copy[LONGEST_QUANTITY];
    if (strlen(cell) >= sizeof copy)
        return refuse(cell, measure, error);
    if (!make_plain(cell, mark, copy, error))
        return false;
    char *text = text_trim(copy);
    if (number_parse(text, &quantity->value))
        return true;
    quantity->has_unit = true;
    return parse_with_unit(text, measure, &quantity->value) ||
           (measure == MEASURE_SECONDS && parse_length(text, &quantity->value)) ||
           refuse(cell, measure, error);
}
