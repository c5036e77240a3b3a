/* Finding one job's rows in a CSV file of csv_writer's, where job_id is the first column. */
#ifndef REPORT_EXPLAIN_JOB_ROWS_H
#define REPORT_EXPLAIN_JOB_ROWS_H

#include "base/json.h"

/* A cell goes to a member of the row's struct: a double, or a text. An empty one is NAN or NULL. */
struct job_column {
    const char *name;
    size_t offset;
    bool is_number;
    bool may_lack; /* the first release did not write it */
};

struct job_rows {
    const struct job_column *columns; /* ends with one that has no name */
    size_t row_size;
    void *items;
    size_t count;
};

/* Fills `items` and `count`. */
bool job_rows_read(struct arena *arena, const char *path, const char *job, struct job_rows *rows,
                   fsim_error *error);

/* Adds a row's members, for up to `most` of the columns. */
void job_row_describe(const struct job_column *columns, size_t most, const void *row,
                      cJSON *object);

#endif
