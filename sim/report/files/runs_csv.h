/* runs.csv: a row for each stretch of a job on a node, or on a slice, in the order of their ends.
 */
#ifndef REPORT_FILES_RUNS_CSV_H
#define REPORT_FILES_RUNS_CSV_H

#include "base/csv_writer.h"
#include "engine/replay.h"

struct runs_csv {
    struct arena *arena;
    struct csv_writer *writer;
    const struct trace *trace;
    const struct csv_cell *nodes, *endings;
    text_buffer slice;
};

/* Each `enum ending`, as runs.csv and jobs.csv spell it. */
const struct csv_cell *ending_cells(struct arena *arena);

struct runs_csv runs_csv_begin(struct arena *arena, struct csv_writer *writer,
                               const struct trace *trace, const struct site *site);
void runs_csv_add(struct runs_csv *runs, const struct stretch *stretch);

#endif
