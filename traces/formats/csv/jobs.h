/* Reading any table with a row for each job. */
#ifndef TRACES_FORMATS_CSV_JOBS_H
#define TRACES_FORMATS_CSV_JOBS_H

#include "traces/reader.h"

/* `layout` is a --map for a published table, or ""; the user's own is laid over it. */
bool job_table_read(struct reading *reading, struct input *input, const char *layout,
                    fsim_error *error);

#endif
