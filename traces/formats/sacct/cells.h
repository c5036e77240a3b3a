/* Reading a row's cells. The first error is kept, with its column's name, and makes the later
 * calls give "unknown", so that a caller checks once. */
#ifndef TRACES_FORMATS_SACCT_CELLS_H
#define TRACES_FORMATS_SACCT_CELLS_H

#include "traces/formats/sacct/sacct.h"
#include "traces/formats/sacct/tres.h"

struct cells {
    struct sacct_dump *dump;
    const struct sacct_row *row;
    fsim_error *error;
    bool failed;
    bool needs_option; /* the row is sound, so --skip-bad-rows does not apply */
};

/* "" if the export has no such column. */
const char *cell_text(const struct cells *cells, enum sacct_field field);

bool cell_is(const struct cells *cells, enum sacct_field field, const char *word);

/* These give TIME_UNKNOWN, or NAN, for an empty cell and for Unknown, None and the like. */
fsim_time cell_instant(struct cells *cells, enum sacct_field field);
fsim_time cell_length(struct cells *cells, enum sacct_field field);
double cell_amount(struct cells *cells, enum sacct_field field, double most);
struct tres cell_tres(struct cells *cells, enum sacct_field field);

/* "COLUMN: 'value' COMPLAINT". Whether this is the first error, so that a remedy may follow. */
bool cell_refuse(struct cells *cells, enum sacct_field field, const char *complaint);

/* Takes the error that another function has begun. */
void cell_blame(struct cells *cells, enum sacct_field field);

/* The parts of a row, each in a file of its own. */
void cells_read_resources(struct cells *cells, struct run *run);
void cells_read_options(struct cells *cells, struct run *run);
void cells_read_usage(struct cells *cells, struct step_usage *usage, const char *step);

#endif
