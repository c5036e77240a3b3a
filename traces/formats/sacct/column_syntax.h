/* Which pieces of a row, cut at every delimiter, could make up a column's value. */
#ifndef TRACES_FORMATS_SACCT_COLUMN_SYNTAX_H
#define TRACES_FORMATS_SACCT_COLUMN_SYNTAX_H

#include "traces/formats/sacct/columns.h"

struct piece {
    const char *text; /* trimmed, and without its quotes */
    size_t from, to;  /* in the row */
};

enum leeway {
    LEEWAY_LISTS = 1,   /* the delimiter is the comma, which Slurm's lists hold */
    LEEWAY_UNKNOWN = 2, /* columns of unknown shape, and Partition, may hold it too */
};

/* A value may take from `least` to `most` pieces. None fits if `most` is less. */
struct reach {
    size_t least, most;
};

struct reach shape_reach(enum sacct_shape shape, const struct piece *pieces, size_t count,
                         unsigned leeway);

bool shape_fits(enum sacct_shape shape, const char *text);

/* Whether it is one of the ways to write that there is no value: Unknown, None, N/A, nothing. */
bool sacct_is_unknown(const char *text);

#endif
