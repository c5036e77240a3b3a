#include "traces/formats/csv/write.h"

#include "base/csv_writer.h"
#include "traces/formats/csv/fields.h"
#include "traces/formats/csv/idle.h"

struct trace_writer {
    struct arena *arena;
    const struct trace *trace;
    struct csv_writer *csv;
    text_buffer spans;
    const char *swf_clock;            /* or NULL */
    VECTOR(enum field) later_columns; /* those that some job has */
    bool later_format;
};

/* Columns that the first release lacked come last, so that the others keep their places. */
static bool is_later_figure(enum figure figure)
{
    return figure >= FIGURE_QUEUED_UNTIL && figure < FIGURE_GPU_UTIL;
}

static bool is_later_text(size_t column)
{
    return column >= TEXT_PREVIOUS_ATTEMPT && column < TEXT_KNOWN_COUNT;
}

/* The first format would pass over all that holds a job back, and would give each partition of an
 * SWF log its own queue. To know a job's array is not needed. */
static void choose_columns(struct trace_writer *writer)
{
    const struct trace *trace = writer->trace;
    writer->later_format = trace->swf_clock && names_count(trace->partitions) > 1;
    for (int column = 0; column < TEXT_KNOWN_COUNT; column++) {
        bool told = column == TEXT_RESERVATION && trace->tells_reservations;
        if (is_later_text((size_t)column) && (told || trace_has_text(trace, column))) {
            PUSH(writer->arena, writer->later_columns, FIELD_FIRST_TEXT + column);
            writer->later_format |= column != TEXT_ARRAY_JOB;
        }
    }
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++) {
        if (is_later_figure(figure) && trace->figures[figure].count) {
            PUSH(writer->arena, writer->later_columns, FIELD_FIRST_FIGURE + figure);
            writer->later_format |= figure != FIGURE_ARRAY_TASK;
        }
    }
}

static void put_header(const struct trace_writer *writer)
{
    const struct trace *trace = writer->trace;
    struct csv_writer *csv = writer->csv;
    for (enum field field = 0; field < FIELD_FIRST_TEXT; field++)
        if (field < FIELD_FIRST_FIGURE || !is_later_figure(field - FIELD_FIRST_FIGURE))
            csv_put_text(csv, FIELDS[field].name);
    for (size_t i = 0; i < trace->text_columns.count; i++)
        if (!is_later_text(i))
            csv_put_text(csv, trace->text_columns.items[i].name);
    if (trace->pool_size)
        csv_put_text(csv, FIELDS[FIELD_POOL_SIZE].name);
    if (trace->swf_clock)
        csv_put_text(csv, FIELDS[FIELD_SWF_CLOCK].name);
    if (trace->synthetic)
        csv_put_text(csv, FIELDS[FIELD_SYNTHETIC].name);
    for (size_t i = 0; i < writer->later_columns.count; i++)
        csv_put_text(csv, FIELDS[writer->later_columns.items[i]].name);
    if (writer->later_format)
        csv_put_text(csv, FIELDS[FIELD_TRACE_FORMAT].name);
    csv_end_row(csv);
}

/* In the order of `enum field`. */
static void put_request(const struct trace *trace, const struct job *job, struct csv_writer *csv)
{
    csv_put_text(csv, job->id);
    csv_put_time(csv, job->submit);
    csv_put_time(csv, job->eligible);
    csv_put_time(csv, job->start);
    csv_put_time(csv, job->never_started ? TIME_UNKNOWN : job->duration);
    csv_put_time(csv, job->time_limit);
    csv_put_number(csv, job->gpus);
    csv_put_number(csv, job->nodes ? job->nodes : (double)NAN);
    csv_put_text(csv, names_text(trace->gpu_models, job->gpu_model));
    csv_put_text(csv, names_text(trace->users, job->user));
    csv_put_text(csv, names_text(trace->teams, job->team));
    csv_put_text(csv, names_text(trace->partitions, job->partition));
    csv_put_text(csv, CLASS_NAMES[job->job_class]);
    csv_put_integer(csv, job->priority);
    csv_put_text(csv, job->preemptible ? "true" : "false");
    csv_put_text(csv, names_text(trace->states, job->state));
    csv_put_text(csv, job->unfinished ? "true" : "");
}

static void put_later_cell(struct trace_writer *writer, size_t index, enum field field)
{
    const struct trace *trace = writer->trace;
    if (field < FIELD_FIRST_FIGURE + FIGURE_COUNT)
        csv_put_number(writer->csv, trace_figure(trace, index, field - FIELD_FIRST_FIGURE));
    else
        csv_put_text(writer->csv, trace_text(trace, index, (int)field - FIELD_FIRST_TEXT));
}

static void put_job(struct trace_writer *writer, size_t index)
{
    const struct trace *trace = writer->trace;
    struct csv_writer *csv = writer->csv;
    put_request(trace, &trace->jobs.items[index], csv);
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++)
        if (!is_later_figure(figure))
            csv_put_number(csv, trace_figure(trace, index, figure));
    struct idle_spans idle = trace_idle(trace, index);
    csv_put_text(csv, idle_format(writer->arena, idle, &writer->spans));
    csv_put_text(csv, idle.spans ? "true" : "");
    for (int column = 0; column < (int)trace->text_columns.count; column++)
        if (!is_later_text((size_t)column))
            csv_put_text(csv, trace_text(trace, index, column));
    if (trace->pool_size)
        csv_put_integer(csv, trace->pool_size);
    if (writer->swf_clock)
        csv_put_text(csv, writer->swf_clock);
    if (trace->synthetic)
        csv_put_text(csv, "true");
    for (size_t i = 0; i < writer->later_columns.count; i++)
        put_later_cell(writer, index, writer->later_columns.items[i]);
    if (writer->later_format)
        csv_put_integer(csv, LATEST_FORMAT);
    csv_end_row(csv);
}

bool trace_write(struct arena *arena, const struct trace *trace, struct output *output,
                 fsim_error *error)
{
    struct trace_writer writer = {arena, trace, csv_writer_create(arena, output)};
    writer.swf_clock = trace->swf_clock ? swf_clock_format(arena, trace->swf_clock) : NULL;
    choose_columns(&writer);
    put_header(&writer);
    for (size_t i = 0; i < trace->jobs.count && !output_failed(output); i++)
        put_job(&writer, i);
    return csv_writer_close(writer.csv, error);
}
