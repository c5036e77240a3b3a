#include "traces/formats/csv/sanity.h"

#include "base/error.h"

/* 2001 to 2065. */
static const fsim_span UNIX_TIMES = {1000000000 * FSIM_SECOND, 3000000000 * FSIM_SECOND};

/* 2009 to 2064, in a spreadsheet's count of days. */
static const fsim_span SERIAL_DATES = {40000 * FSIM_SECOND, 60000 * FSIM_SECOND};

static const char *column_of(const struct row_reader *rows, enum field field)
{
    return rows->table->dialect.names.items[rows->mapping.sources[field].column];
}

/* A table with all of these columns is one that fleetsim wrote, and so is in percent. */
static bool may_hold_fractions(const struct row_reader *rows, enum field field)
{
    const struct field_signs *signs = &rows->signs[field];
    const struct source *sources = rows->mapping.sources;
    return FIELDS[field].measure == MEASURE_PERCENT && signs->largest > 0 && signs->largest <= 1 &&
           !signs->had_unit && !(sources[field].mapped && sources[field].unit_stated) &&
           !(sources[FIELD_IDLE_KNOWN].present && sources[FIELD_UNFINISHED].present);
}

/* A column of 0 and 1 may be in whole percent; and tensor cores, say, may well stay below 1% in a
 * table whose other columns are plainly in percent. */
static bool plainly_holds_fractions(const struct row_reader *rows, enum field field,
                                    size_t first_job)
{
    const struct trace *trace = rows->reading->trace;
    if (!may_hold_fractions(rows, field) || rows->mapping.sources[field].unit_stated)
        return false;
    enum figure figure = (enum figure)(field - FIELD_FIRST_FIGURE);
    bool often_low =
        figure == FIGURE_TENSOR_ACTIVE || figure == FIGURE_MEM_BW || figure == FIGURE_IO_WAIT;
    for (enum field other = 0; often_low && other < FIELD_COUNT; other++)
        if (FIELDS[other].measure == MEASURE_PERCENT && rows->signs[other].largest > 1)
            return false;
    for (size_t i = first_job; i < trace->jobs.count; i++)
        if (trace_figure(trace, i, figure) > 0 && trace_figure(trace, i, figure) < 1)
            return true;
    return false;
}

/* Of all such columns at once, so that one answer serves. */
static bool ask_for_scales(const struct row_reader *rows, size_t first_job, fsim_error *error)
{
    struct arena *arena = rows->reading->file_scratch;
    text_list names = {0}, entries = {0};
    for (size_t i = 0; i < rows->bindings.count; i++) {
        enum field field = rows->bindings.items[i].field;
        if (rows->bindings.items[i].column == NO_COLUMN ||
            !plainly_holds_fractions(rows, field, first_job))
            continue;
        PUSH(arena, names, column_of(rows, field));
        PUSH(arena, entries,
             arena_format(arena, "%s=%s*100", FIELDS[field].name, column_of(rows, field)));
    }
    if (!names.count)
        return true;
    error_input(error,
                "no value of '%.300s' passes 1: they may be fractions where percent is meant",
                text_join(arena, &names, "', '"));
    return error_remedy(error, "if so, give --map %s; if they are percent, write *1 for *100",
                        text_quoted(arena, text_join(arena, &entries, ",")));
}

static void warn_of_field(const struct row_reader *rows, enum field field)
{
    struct trace *trace = rows->reading->trace;
    const struct field_signs *signs = &rows->signs[field];
    const char *name = column_of(rows, field);
    if (may_hold_fractions(rows, field))
        text_note(trace->arena, &trace->warnings,
                  "column '%s' never passes 1, so it may hold fractions where percent is meant; "
                  "if so, give --map '%s=%s*100'",
                  name, FIELDS[field].name, name);
    if (signs->had_short_clock)
        text_note(trace->arena, &trace->warnings,
                  "column '%s' has times such as 10:30, which were read as minutes and seconds; "
                  "write 10:30:00 for hours",
                  name);
    if (signs->had_exponent)
        text_note(trace->arena, &trace->warnings,
                  "column '%s' has times such as 1.77E+09: a spreadsheet may have rounded them",
                  name);
}

static bool lies_within(fsim_span inner, fsim_span outer)
{
    return inner.from <= inner.to && inner.from >= outer.from && inner.to < outer.to;
}

/* Such as 20260301. */
static bool spells_date(fsim_time time)
{
    int64_t digits = time / FSIM_SECOND;
    return digits > 20000000 && digits < 21000000 && digits % 10000 > 100 &&
           digits % 10000 < 1300 && digits % 100 >= 1 && digits % 100 <= 31;
}

static void warn_of_clock(struct trace *trace, size_t first_job, fsim_span submits)
{
    size_t at = first_job;
    while (at < trace->jobs.count && spells_date(trace->jobs.items[at].submit))
        at++;
    if (at > first_job && at == trace->jobs.count)
        text_note(trace->arena, &trace->warnings,
                  "submit times such as %s were read as seconds; write dates as 2026-03-01",
                  time_format(submits.from).text);
    if (submits.from < UNIX_TIMES.from / 10 && submits.to >= UNIX_TIMES.from)
        text_note(trace->arena, &trace->warnings,
                  "submit times run from %s to %s, decades apart: they may be on two clocks, or "
                  "the first may stand for unknown",
                  time_format(submits.from).text, time_format(submits.to).text);
}

static bool review_clock(const struct row_reader *rows, size_t first_job, fsim_error *error)
{
    struct trace *trace = rows->reading->trace;
    fsim_span submits = {FSIM_NEVER, TIME_UNKNOWN};
    size_t early = 0;
    for (size_t i = first_job; i < trace->jobs.count; i++) {
        const struct job *job = &trace->jobs.items[i];
        submits.from = time_min(submits.from, job->submit);
        submits.to = time_max(submits.to, job->submit);
        early += job->start != TIME_UNKNOWN && job->start < job->submit;
    }
    bool is_swf = trace_is_swf(trace);
    trace->has_dates |= lies_within(submits, UNIX_TIMES) && !is_swf;
    if (!is_swf)
        warn_of_clock(trace, first_job, submits);
    if (early)
        text_note(trace->arena, &trace->warnings,
                  "%zu of the jobs have a recorded start before their submit time", early);
    if (!lies_within(submits, SERIAL_DATES) || !rows->signs[FIELD_SUBMIT].had_fine_fraction ||
        rows->mapping.sources[FIELD_SUBMIT].unit_stated)
        return true;
    error_input(error, "submit times such as %s could be seconds, or a spreadsheet's count of days",
                time_format(submits.from).text);
    return error_remedy(error, "format the cells as dates; or give --map 'submit=COLUMN*1' for "
                               "seconds, and *86400 for each column of days");
}

bool review_columns(const struct row_reader *rows, size_t first_job, fsim_error *error)
{
    for (size_t i = 0; i < rows->bindings.count; i++)
        if (rows->bindings.items[i].column != NO_COLUMN)
            warn_of_field(rows, rows->bindings.items[i].field);
    return ask_for_scales(rows, first_job, error) && review_clock(rows, first_job, error);
}
