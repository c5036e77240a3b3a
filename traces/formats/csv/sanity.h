/* What shows only in a whole column: fractions where percent is meant, days where seconds are. */
#ifndef TRACES_FORMATS_CSV_SANITY_H
#define TRACES_FORMATS_CSV_SANITY_H

#include "traces/formats/csv/row.h"

/* For the jobs from `first_job` on, once their file is read. Adds warnings, or refuses the file. */
bool review_columns(const struct row_reader *rows, size_t first_job, fsim_error *error);

#endif
