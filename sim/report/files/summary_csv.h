/* summary.csv: a row for each policy of results.json. */
#ifndef REPORT_FILES_SUMMARY_CSV_H
#define REPORT_FILES_SUMMARY_CSV_H

#include "base/csv_writer.h"
#include "study/results/typed.h"

/* Closes the output. */
bool summary_csv_write(struct arena *arena, struct output *output, const struct results *results,
                       fsim_error *error);

#endif
