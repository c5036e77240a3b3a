/* One row of a job table becomes one job. */
#ifndef TRACES_FORMATS_CSV_ROW_H
#define TRACES_FORMATS_CSV_ROW_H

#include "traces/formats/csv/idle.h"
#include "traces/formats/csv/mapping.h"
#include "traces/reader.h"
#include "traces/table/table.h"

/* What the rows so far suggest about a field, for warnings once the file is read. */
struct field_signs {
    double largest;
    bool had_unit, had_fine_fraction, had_exponent, had_short_clock;
};

/* A field that is present, with what its every cell would otherwise have to look up. */
struct binding {
    enum field field;
    enum field_kind kind;
    int column;
    bool as_written;  /* a bare number needs no unit, scale or factor */
    bool takes_point; /* and 1.5 needs no second look */
};

struct row_reader {
    struct reading *reading;
    struct table *table;
    struct mapping mapping;
    VECTOR(struct binding) bindings;
    struct field_signs signs[FIELD_COUNT];
    span_list spans;
    const char *swf_clock; /* the last such cell that was read, or NULL */
    bool refuses_file; /* the last error is of the whole file, so skipping rows cannot mend it */
};

/* Call it once the table and the mapping are set. */
void row_reader_bind(struct row_reader *rows);

/* Fills in the trace's last job; its id stays empty if the row has none. For a row that is
 * readable but is no job, `dropped` becomes the cause. Of a row that is not, the job has what could
 * be read, with a negative size or duration for what could not. */
bool row_read(struct row_reader *rows, const char **dropped, fsim_error *error);

/* The row that is being read: between row.c and row_numbers.c. */
struct row {
    struct row_reader *reader;
    struct trace *trace;
    struct job *job;
    size_t index;
    fsim_time end, wait, queued_until;
};

bool row_read_number(struct row *row, const struct binding *binding, const char *cell,
                     fsim_error *error);
bool row_set_constant(struct row *row, enum field field, fsim_error *error);

#endif
