/* A table with a row for each job, and the native trace's columns of measured use. */
#ifndef TRACES_TELEMETRY_JOB_TABLE_H
#define TRACES_TELEMETRY_JOB_TABLE_H

#include "traces/telemetry/columns.h"
#include "traces/telemetry/telemetry.h"

/* Keeps the row's figures in the telemetry's `stated`; nothing of a row that is bad. */
enum table_step figure_table_add_row(struct telemetry *telemetry, struct usage_table *table,
                                     fsim_error *error);

/* They replace the figures from any other source. `coverage` is as for job_uses_apply. */
void figure_table_apply(struct telemetry *telemetry, double *coverage);

#endif
