/* A table with a row for each time and GPU. */
#ifndef TRACES_TELEMETRY_SAMPLE_TABLE_H
#define TRACES_TELEMETRY_SAMPLE_TABLE_H

#include "traces/telemetry/columns.h"
#include "traces/telemetry/telemetry.h"

struct sample_table;

/* Rows that name no host or job take them from the file's path: gpu07/smi.csv, job-1234.csv. If
 * the file is `alone`, and the trace has one host, that is theirs. */
struct sample_table *sample_table_begin(struct telemetry *telemetry, struct usage_table *table,
                                        bool alone);

/* Takes what table_next gave. Adds nothing of a row that is bad, and passes over a log's damage. */
enum table_step sample_table_add_row(struct sample_table *samples, enum table_step step,
                                     fsim_error *error);

/* Once all rows were read. */
bool sample_table_end(const struct sample_table *samples, fsim_error *error);

#endif
