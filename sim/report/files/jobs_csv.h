/* jobs.csv: a row for each job, in the trace's order. */
#ifndef REPORT_FILES_JOBS_CSV_H
#define REPORT_FILES_JOBS_CSV_H

#include "base/csv_writer.h"
#include "engine/replay.h"

struct jobs_csv;

struct jobs_csv *jobs_csv_begin(struct arena *arena, struct csv_writer *writer,
                                const struct workload *workload);

/* A job that ends has mostly left the processor's cache. This fetches it while other work is done.
 */
void jobs_csv_expect(struct jobs_csv *jobs, const struct stretch *stretch);

void jobs_csv_add_stretch(struct jobs_csv *jobs, const struct stretch *stretch);
void jobs_csv_add_result(struct jobs_csv *jobs, const struct job_result *result);
bool jobs_csv_finish(struct jobs_csv *jobs, fsim_error *error);

#endif
