/* Finding one job's rows in a CSV file of csv_writer's, where job_id is the first column. */
#ifndef REPORT_EXPLAIN_JOB_ROWS_H
#define REPORT_EXPLAIN_JOB_ROWS_H

#include "base/json.h"

struct job_column {
    const char *name;
    bool is_number;
};

/* An array with an object for each row, of just these columns; an empty cell is null. `columns`
 * ends with one that has no name. */
cJSON *job_rows_read(struct arena *arena, const char *path, const struct job_column *columns,
                     const char *job, fsim_error *error);

#endif
