#include "traces/formats/csv/row.h"

#include "base/csv_writer.h"
#include "base/error.h"
#include "base/hostlist.h"
#include "traces/links/dependencies.h"

#include <string.h>
#include <strings.h>

static const char UNKNOWN[] = "leaves unknown what every job needs";

static bool read_truth(struct row *row, enum field field, const char *cell, fsim_error *error)
{
    bool truth;
    if (cell_is_missing(cell))
        return true;
    if (!cell_truth(cell, &truth, error))
        return false;
    if (field == FIELD_PREEMPTIBLE)
        row->job->preemptible = truth;
    else if (field == FIELD_UNFINISHED)
        row->job->unfinished = truth;
    else if (field == FIELD_SYNTHETIC)
        row->trace->synthetic |= truth;
    else if (truth && !trace_idle(row->trace, row->index).spans)
        trace_set_idle(row->trace, row->index, NULL, 0);
    return true;
}

static bool read_class(struct row *row, const char *cell, fsim_error *error)
{
    for (size_t i = 0; i < CLASS_COUNT; i++) {
        if ((*cell | 0x20) == *CLASS_NAMES[i] && !strcasecmp(cell, CLASS_NAMES[i])) {
            row->job->job_class = (uint8_t)i;
            row->job->class_stated = true;
            return true;
        }
    }
    return cell_is_missing(cell) || error_input(error, "'%.100s' is not a class", cell) ||
           error_remedy(error,
                        "write batch, interactive or serving, or ignore it with --map class=");
}

static bool read_idle(struct row *row, char *cell, fsim_error *error)
{
    struct row_reader *reader = row->reader;
    if (cell_is_missing(cell))
        return true;
    reader->spans.count = 0;
    if (!idle_parse(reader->reading->file_scratch, cell, &reader->spans, error))
        return false;
    trace_set_idle(row->trace, row->index, reader->spans.items, reader->spans.count);
    return true;
}

static bool read_format(struct row *row, const char *cell, fsim_error *error)
{
    double format;
    if (number_parse(cell, &format) && format == floor(format) && format >= FIRST_FORMAT &&
        format <= LATEST_FORMAT)
        return true;
    row->reader->refuses_file = true;
    error_input(error, "the trace is in format '%.100s', and this version reads formats up to %d",
                cell, LATEST_FORMAT);
    return error_remedy(error, "use a later fleetsim; or, if the column means something else, "
                               "ignore it with --map trace_format=");
}

static bool read_swf_clock(struct row *row, const char *cell, fsim_error *error)
{
    struct row_reader *reader = row->reader;
    if (reader->swf_clock && !strcmp(reader->swf_clock, cell))
        return true;
    struct trace *trace = row->trace;
    struct swf_clock *clock = swf_clock_parse(trace->arena, cell, error);
    reader->refuses_file = !clock || (trace->swf_clock && trace->swf_clock->start != clock->start);
    if (reader->refuses_file)
        return clock && (error_input(error, "'%.100s' differs from the earlier clock", cell) ||
                         error_remedy(error, "convert the SWF logs together, in one command"));
    if (!trace->swf_clock)
        trace->swf_clock = clock;
    reader->swf_clock = arena_text(reader->reading->file_scratch, cell);
    return true;
}

static char *unguarded(const struct row *row, char *cell)
{
    /* A copy, since two fields may share the column. */
    return *cell == '\'' ? csv_unguard(arena_text(row->reader->reading->file_scratch, cell)) : cell;
}

/* A cell that was pasted from a page may have no-break spaces around it. */
static int add_trimmed(struct names *names, const char *text)
{
    while (text[0] == '\xc2' && text[1] == '\xa0')
        text += 2;
    size_t length = strlen(text);
    while (length > 1 && text[length - 1] == '\xa0' && text[length - 2] == '\xc2')
        length -= 2;
    return names_add_n(names, text, length);
}

/* Few words can stand for no name: a team may be called NA, and a user nan. */
static int name_in(const struct row *row, struct names *names, char *cell)
{
    bool blank = (*cell == '-' && !cell[1]) || (cell[1] == '/' && !strcasecmp(cell, "N/A")) ||
                 (*cell == '#' && !strcmp(cell, "#N/A"));
    return blank ? 0 : add_trimmed(names, unguarded(row, cell_id(cell)));
}

/* A name is taken as it stands, even "None" or 1.0. */
static void read_text_column(const struct row *row, int column, char *cell)
{
    if (column == TEXT_NAME || column == TEXT_QOS || !cell_is_missing(cell))
        trace_set_text(row->trace, row->index, column,
                       unguarded(row, column == TEXT_NAME ? cell : cell_id(cell)));
}

/* So that a replay need not doubt them. */
static bool check_syntax(const struct row *row, int column, fsim_error *error)
{
    if (column != TEXT_DEPENDENCY && column != TEXT_REQUIRED_NODES && column != TEXT_EXCLUDED_NODES)
        return true;
    const char *text = trace_text(row->trace, row->index, column);
    struct arena *scratch = arena_child(row->reader->reading->file_scratch);
    struct dependencies dependencies;
    size_t hosts;
    bool sound = !*text || (column == TEXT_DEPENDENCY
                                ? dependencies_parse(scratch, text, &dependencies, error)
                                : hostlist_count(scratch, text, &hosts, error));
    arena_destroy(scratch);
    return sound;
}

static bool read_text(struct row *row, enum field field, char *cell, fsim_error *error)
{
    struct trace *trace = row->trace;
    struct job *job = row->job;
    switch (field) {
    case FIELD_ID:
        job->id = cell_id(arena_text(trace->arena, unguarded(row, cell)));
        return true;
    case FIELD_USER:
        job->user = name_in(row, trace->users, cell);
        return true;
    case FIELD_TEAM:
        job->team = name_in(row, trace->teams, cell);
        return true;
    case FIELD_PARTITION:
        job->partition = name_in(row, trace->partitions, cell);
        return true;
    case FIELD_STATE:
        job->state = name_in(row, trace->states, cell);
        return true;
    case FIELD_GPU_MODEL:
        for (char *bar = cell; (bar = strchr(bar, '|'));)
            *bar = '/';
        job->gpu_model = cell_is_missing(cell) ? 0 : name_in(row, trace->gpu_models, cell);
        return true;
    case FIELD_CLASS:
        return read_class(row, cell, error);
    case FIELD_IDLE:
        return read_idle(row, cell, error);
    case FIELD_SWF_CLOCK:
        return read_swf_clock(row, cell, error);
    case FIELD_TRACE_FORMAT:
        return read_format(row, cell, error);
    default:
        read_text_column(row, (int)field - FIELD_FIRST_TEXT, cell);
        return check_syntax(row, (int)field - FIELD_FIRST_TEXT, error);
    }
}

static bool read_field(struct row *row, const struct binding *binding, fsim_error *error)
{
    const struct table *table = row->reader->table;
    if (binding->column == NO_COLUMN)
        return row_set_constant(row, binding->field, error);
    char *cell = table->cells[binding->column];
    if (!*cell)
        return true;
    bool read = binding->kind == KIND_TEXT    ? read_text(row, binding->field, cell, error)
                : binding->kind == KIND_TRUTH ? read_truth(row, binding->field, cell, error)
                                              : row_read_number(row, binding, cell, error);
    return read || table_blame(table, (size_t)binding->column, error);
}

static bool refuse_cell(const struct row *row, enum field field, const char *fault,
                        fsim_error *error)
{
    int column = row->reader->mapping.sources[field].column;
    if (column == NO_COLUMN)
        return error_input(error, "--map %s: the value %s", FIELDS[field].name, fault);
    error_input(error, "'%.100s' %s", row->reader->table->cells[column], fault);
    return table_blame(row->reader->table, (size_t)column, error);
}

static bool derive_times(struct row *row, fsim_error *error)
{
    struct job *job = row->job;
    if (row->wait != TIME_UNKNOWN && job->submit != TIME_UNKNOWN) {
        job->start = job->submit + row->wait;
        if (job->start > TIME_LIMIT)
            return refuse_cell(row, FIELD_WAIT, "is too long", error);
    }
    if (!job->start && job->submit > FIRST_YEAR_ENDS && job->duration >= job->submit) {
        refuse_cell(row, FIELD_DURATION, "is the time since 1970, from a start of 0", error);
        return error_remedy(error, "leave both cells empty if the job never started");
    }
    if (row->end == TIME_UNKNOWN || job->start == TIME_UNKNOWN)
        return true;
    if (row->end < job->start)
        return refuse_cell(row, FIELD_END, "is before the job's start", error);
    if (job->start <= 0 && job->start < job->submit) {
        refuse_cell(row, FIELD_START, "is before the submit time, and may stand for none", error);
        return error_remedy(error, "leave the cell empty if the job never started");
    }
    job->duration = row->end - job->start;
    return job->duration <= TIME_LIMIT ||
           refuse_cell(row, FIELD_END, "is too long after the job's start", error);
}

static bool check_gpus(const struct row *row, fsim_error *error)
{
    if (row->job->gpus < 0)
        return refuse_cell(row, FIELD_GPUS, UNKNOWN, error);
    return !(trace_figure(row->trace, row->index, FIGURE_GPUS_USED) - row->job->gpus >= 1) ||
           refuse_cell(row, FIELD_FIRST_FIGURE + FIGURE_GPUS_USED, "is more than the job's GPUs",
                       error);
}

static bool complete(struct row *row, const char **dropped, fsim_error *error)
{
    const struct source *sources = row->reader->mapping.sources;
    struct job *job = row->job;
    if (!derive_times(row, error))
        return false;
    if (job->submit == TIME_UNKNOWN)
        return refuse_cell(row, FIELD_SUBMIT, UNKNOWN, error);
    if (row->queued_until != TIME_UNKNOWN && job->start == TIME_UNKNOWN && job->duration <= 0) {
        if (row->queued_until < job->submit)
            return refuse_cell(row, FIELD_QUEUED_UNTIL, "is before the submit time", error);
        trace_set_never_started(row->trace, row->index, row->queued_until);
    }
    if (job->duration == TIME_UNKNOWN) {
        job->duration = 0;
        if (job->start == TIME_UNKNOWN &&
            (sources[FIELD_START].present || sources[FIELD_WAIT].present))
            *dropped = "never started";
        else if (sources[FIELD_END].present)
            *dropped = "no end time";
        else
            return refuse_cell(row, FIELD_DURATION, UNKNOWN, error);
    }
    return *dropped || check_gpus(row, error);
}

void row_reader_bind(struct row_reader *rows)
{
    enum decimal_mark mark = rows->table->dialect.decimal;
    for (enum field field = 0; field < FIELD_COUNT; field++) {
        const struct source *source = &rows->mapping.sources[field];
        const struct field_spec *spec = &FIELDS[field];
        struct binding binding = {field, spec->kind, source->column};
        binding.as_written = source->times == source->over && source->factor_column == NO_COLUMN &&
                             (spec->measure != MEASURE_GB || source->unit_stated);
        binding.takes_point =
            spec->kind != KIND_INSTANT && (mark == DECIMAL_POINT || mark == DECIMAL_LIKELY_POINT);
        if (source->present && field == FIELD_FIRST_TEXT + TEXT_RESERVATION)
            rows->reading->trace->tells_reservations = true;
        if (source->present)
            PUSH(rows->reading->file_scratch, rows->bindings, binding);
    }
}

bool row_read(struct row_reader *rows, const char **dropped, fsim_error *error)
{
    struct trace *trace = rows->reading->trace;
    size_t index = trace->jobs.count - 1;
    struct row row = {rows, trace, &trace->jobs.items[index], index};
    row.end = row.wait = row.queued_until = TIME_UNKNOWN;
    row.job->submit = row.job->duration = TIME_UNKNOWN;
    row.job->gpus = -1;
    fsim_error later_faults;
    fsim_error *fault = error;
    for (size_t i = 0; i < rows->bindings.count; i++) {
        if (read_field(&row, &rows->bindings.items[i], fault))
            continue;
        if (rows->refuses_file) {
            *error = *fault;
            return false;
        }
        fault = &later_faults;
    }
    return complete(&row, dropped, fault) && fault == error;
}
