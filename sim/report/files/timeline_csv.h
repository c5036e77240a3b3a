/* timeline.csv: the mean number of GPUs in each state, step by step. */
#ifndef REPORT_FILES_TIMELINE_CSV_H
#define REPORT_FILES_TIMELINE_CSV_H

#include "base/csv_writer.h"
#include "metrics/timeline.h"

/* Closes the writer. */
bool timeline_csv_write(struct csv_writer *writer, const struct timeline *timeline,
                        fsim_error *error);

#endif
