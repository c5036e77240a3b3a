#include "traces/formats/sacct/cells.h"

#include "base/error.h"
#include "traces/formats/sacct/column_syntax.h"

#include <string.h>
#include <strings.h>

const char *cell_text(const struct cells *cells, enum sacct_field field)
{
    return cells->row->cells[field] ? cells->row->cells[field] : "";
}

bool cell_is(const struct cells *cells, enum sacct_field field, const char *word)
{
    return !strcasecmp(cell_text(cells, field), word);
}

void cell_blame(struct cells *cells, enum sacct_field field)
{
    error_prefix(cells->error, "%s: ", sacct_field_name(field));
    cells->failed = true;
}

bool cell_refuse(struct cells *cells, enum sacct_field field, const char *complaint)
{
    if (cells->failed)
        return false;
    error_input(cells->error, "'%.100s' %s", cell_text(cells, field), complaint);
    cell_blame(cells, field);
    return true;
}

/* NULL if there is nothing to read. */
static const char *known_text(const struct cells *cells, enum sacct_field field)
{
    const char *text = cell_text(cells, field);
    return cells->failed || sacct_is_unknown(text) ? NULL : text;
}

/* 3.600 is a spreadsheet's 3600, where 3600.0 is only a float's spelling. */
static bool is_whole(const char *text, double number)
{
    const char *point = strchr(text, '.');
    return number == floor(number) && !(point && strlen(point) == strlen(".000"));
}

fsim_time cell_instant(struct cells *cells, enum sacct_field field)
{
    const char *text = known_text(cells, field);
    fsim_time time;
    double number;
    if (!text)
        return TIME_UNKNOWN;
    /* A spreadsheet's count of days would pass for seconds. */
    if (number_parse(text, &number) && (number < 0 || (number < 1e6 && number != floor(number))))
        cell_refuse(cells, field, "is not a time that sacct writes");
    else if (calendar_read(&cells->dump->reading->calendar, text, &time, cells->error))
        return time;
    else
        cell_blame(cells, field);
    if (!strstr(cells->error->remedy, "--"))
        sacct_advise_export(cells->error);
    return TIME_UNKNOWN;
}

fsim_time cell_length(struct cells *cells, enum sacct_field field)
{
    const char *text = known_text(cells, field);
    bool is_limit = field == SACCT_LIMIT || field == SACCT_LIMIT_RAW;
    if (!text ||
        (is_limit && (!strcasecmp(text, "UNLIMITED") || !strcasecmp(text, "Partition_Limit"))))
        return TIME_UNKNOWN;
    fsim_time length;
    double number;
    if (!number_parse(text, &number)) {
        if (duration_parse(text, &length) && length != FSIM_NEVER)
            return length;
    } else if (is_limit && number >= SLURM_NO_VALUE) {
        return TIME_UNKNOWN;
    } else if (field == SACCT_LIMIT && number > 0) {
        cell_refuse(cells, field, "could be minutes or seconds");
        error_remedy(cells->error, "if it is minutes, call the column TimelimitRaw");
    } else if (number >= 0 && is_whole(text, number) &&
               time_from_seconds(number * (is_limit ? 60 : 1), &length)) {
        return length;
    }
    cell_refuse(cells, field, "is not a length of time");
    return TIME_UNKNOWN;
}

double cell_amount(struct cells *cells, enum sacct_field field, double most)
{
    const char *text = known_text(cells, field);
    double amount = NAN, plain;
    if (text && (!tres_amount(text, strlen(text), 1, &amount) || amount > most ||
                 (number_parse(text, &plain) && !is_whole(text, plain)))) {
        cell_refuse(cells, field, "is not a possible count");
        return NAN;
    }
    return amount;
}

struct tres cell_tres(struct cells *cells, enum sacct_field field)
{
    const char *text = known_text(cells, field);
    enum tres_kind kind = field >= SACCT_USAGE_AVE ? TRES_USAGE : TRES_ALLOCATION;
    const struct catalogue *catalogue = &cells->dump->reading->trace->catalogue;
    struct tres tres;
    if (!(field == SACCT_ALLOC_GRES
              ? tres_parse_gres(catalogue, text ? text : "", &tres, cells->error)
              : tres_parse(catalogue, text ? text : "", kind, &tres, cells->error)))
        cell_blame(cells, field);
    return tres;
}
