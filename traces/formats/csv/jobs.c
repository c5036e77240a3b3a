#include "traces/formats/csv/jobs.h"

#include "base/csv_writer.h"
#include "base/error.h"
#include "base/limits.h"
#include "cluster/models.h"
#include "traces/formats/csv/ids.h"
#include "traces/formats/csv/sanity.h"
#include "traces/telemetry/match.h"

#include <string.h>

/* From file to file. */
struct progress {
    struct job_ids ids;
    size_t rows;
};

/* A column that gives no field is kept as text, for plug-ins. */
struct extra {
    size_t column;
    int text_column;
    bool is_gpu_index;
};

struct job_table {
    struct row_reader rows;
    VECTOR(struct extra) extras;
    double duration_sum, gpu_sum;
};

static bool open_table(struct reading *reading, struct input *input, const char *layout,
                       struct row_reader *rows, fsim_error *error)
{
    struct arena *arena = reading->file_scratch;
    map_entries map = {0};
    text_list given = settings_all(arena, reading->given, "map");
    const char *entries = arena_format(arena, "%s,%s", layout, text_join(arena, &given, ","));
    if (!mapping_parse(arena, entries, &map, error))
        return false;
    struct dialect_hint hint = {reading->columns, mapping_knows, &map, reading->given};
    *rows = (struct row_reader){reading, table_open(arena, input, &hint, error)};
    if (!rows->table)
        return false;
    if (rows->table->dialect.names.count > MAX_COLUMNS)
        return error_input(error, "the table passes the limit of %d columns", MAX_COLUMNS);
    if (!mapping_bind(arena, &map, &rows->table->dialect, &rows->mapping, error))
        return false;
    row_reader_bind(rows);
    return true;
}

static void keep_extra(struct job_table *jobs, size_t column, const char *name)
{
    struct reading *reading = jobs->rows.reading;
    struct heading heading = heading_read(name);
    bool is_gpu_index = name == matcher_index_column(&jobs->rows.table->dialect.names);
    /* It was passed over, and must not pass for the field once it is converted. */
    if (heading.field >= 0 && heading.field < FIELD_END && !heading.rank)
        name = arena_format(reading->file_scratch, "source_%s", name);
    name = csv_unguard(arena_text(reading->file_scratch, name));
    int known = trace_find_text_column(reading->trace, name);
    for (size_t i = 0; known >= 0 && i < jobs->extras.count; i++)
        if (jobs->extras.items[i].text_column == known)
            name = arena_format(reading->file_scratch, "%s_%zu", name, column + 1);
    struct extra extra = {column, trace_add_text_column(reading->trace, name), is_gpu_index};
    PUSH(reading->file_scratch, jobs->extras, extra);
}

static void survey_columns(struct job_table *jobs)
{
    struct trace *trace = jobs->rows.reading->trace;
    struct arena *scratch = jobs->rows.reading->file_scratch;
    const text_list *names = &jobs->rows.table->dialect.names;
    bool joins = settings_text(jobs->rows.reading->given, "usage");
    const char *indexes = joins ? matcher_index_column(names) : NULL;
    text_list renamed = {0};
    text_list unused = {0};
    for (size_t i = 0; i < names->count; i++) {
        const char *name = names->items[i];
        const char *read_as = mapping_describe(trace->arena, &jobs->rows.mapping, (int)i);
        if (!*name)
            continue;
        if (!read_as)
            keep_extra(jobs, i, name);
        if (!read_as && name == indexes)
            read_as = "gpu_index";
        trace_note_column(trace, name, read_as);
        if (!read_as)
            PUSH(scratch, unused, name);
        else if (strcmp(name, read_as) != 0)
            PUSH(scratch, renamed, arena_format(scratch, "'%s' as %s", name, read_as));
    }
    if (renamed.count)
        text_note(trace->arena, &trace->assumptions, "Columns: %s.",
                  text_join(scratch, &renamed, ", "));
    if (unused.count)
        text_note(trace->arena, &trace->assumptions, "Columns that were not used: %.600s.",
                  text_join(scratch, &unused, ", "));
}

static void note_titles(const struct reading *reading, const struct dialect *dialect)
{
    size_t titles = dialect->lines_before - !reading->columns.count;
    if (titles)
        text_note(reading->trace->arena, &reading->trace->assumptions,
                  "The table begins on line %zu; what stands above it was not read.", titles + 1);
}

/* A spreadsheet's sums: a row that says so, and is either no job or as large as all the others. */
static bool is_total(const struct job_table *jobs, const struct job *job)
{
    char *const *cells = jobs->rows.table->cells;
    size_t first = 0;
    while (!*cells[first] && first + 1 < jobs->rows.table->dialect.names.count)
        first++;
    if (*cells[first] <= '9')
        return false;
    return cell_labels_totals(cells[first]) &&
           (!job || (jobs->rows.reading->trace->jobs.count > 2 &&
                     (fabs(time_in_seconds(job->duration) - jobs->duration_sum) < 1 ||
                      (job->gpus > 0 && job->gpus == jobs->gpu_sum))));
}

static void repair(struct trace *trace, struct job *job)
{
    if (job->gpus > 0 && job->gpus < 1 &&
        profile_fraction(names_text(trace->gpu_models, job->gpu_model))) {
        job->gpus = 1;
        trace_tally(trace, ROW_REPAIRED, "share of a slice, read as the whole slice",
                    trace_job_gpu_hours(trace, job));
    }
    if (!job->time_limit) {
        job->time_limit = FSIM_NEVER;
        trace_tally(trace, ROW_REPAIRED, "time limit of 0, read as none",
                    trace_job_gpu_hours(trace, job));
    }
}

static void keep_job(struct job_table *jobs, struct job *job)
{
    struct reading *reading = jobs->rows.reading;
    struct trace *trace = reading->trace;
    struct progress *progress = reading->state;
    jobs->duration_sum += time_in_seconds(job->duration);
    jobs->gpu_sum += job->gpus;
    repair(trace, job);
    for (size_t i = 0; i < jobs->extras.count; i++) {
        struct extra extra = jobs->extras.items[i];
        char *cell = jobs->rows.table->cells[extra.column];
        trace_set_text(trace, trace->jobs.count - 1, extra.text_column,
                       csv_unguard(extra.is_gpu_index ? cell_id(cell) : cell));
    }
    job_ids_admit(reading->scratch, &progress->ids, trace, progress->rows);
}

static bool read_row(struct job_table *jobs, struct input *input, fsim_error *error)
{
    struct reading *reading = jobs->rows.reading;
    struct job *job = trace_add_job(reading->trace, error);
    if (!job)
        return false;
    const char *dropped = NULL;
    bool readable = row_read(&jobs->rows, &dropped, error);
    if (jobs->rows.refuses_file && !is_total(jobs, NULL))
        return false;
    jobs->rows.refuses_file = false;
    if (!readable)
        dropped = NULL;
    if (is_total(jobs, readable ? job : NULL))
        dropped = "row of totals";
    if (readable && !dropped) {
        keep_job(jobs, job);
        return true;
    }
    bool sized = !dropped && job->gpus > 0 && job->duration > 0;
    double gpu_hours = sized ? trace_job_gpu_hours(reading->trace, job) : 0;
    trace_remove_last_job(reading->trace);
    if (!dropped && !reading_skip_row(reading, input, error))
        return false;
    trace_tally(reading->trace, ROW_DROPPED, dropped ? dropped : "unreadable", gpu_hours);
    return true;
}

static bool read_rows(struct job_table *jobs, struct input *input, fsim_error *error)
{
    struct reading *reading = jobs->rows.reading;
    struct progress *progress = reading->state;
    for (enum table_step step; (step = table_next(jobs->rows.table, error)) != TABLE_END;) {
        progress->rows++;
        if (step == TABLE_FAILED || !(step == TABLE_ROW ? read_row(jobs, input, error)
                                                        : reading_bad_row(reading, input, error)))
            return false;
    }
    return true;
}

bool job_table_read(struct reading *reading, struct input *input, const char *layout,
                    fsim_error *error)
{
    struct job_table jobs = {0};
    size_t first_job = reading->trace->jobs.count;
    if (!reading->state)
        reading->state = NEW(reading->scratch, struct progress);
    if (!open_table(reading, input, layout, &jobs.rows, error))
        return false;
    note_titles(reading, &jobs.rows.table->dialect);
    survey_columns(&jobs);
    return read_rows(&jobs, input, error) && review_columns(&jobs.rows, first_job, error);
}
