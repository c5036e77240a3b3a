/* Rows of a table as people save it: any of , ; | tab or spaces between cells, quoted cells, title
 * rows above the header, empty rows, comments, and the header again where files were joined.
 * cell.h reads the values. */
#ifndef TRACES_TABLE_TABLE_H
#define TRACES_TABLE_TABLE_H

#include "base/input.h"
#include "traces/table/dialect.h"

struct table {
    struct dialect dialect; /* its `names` are the columns */
    char **cells;           /* of the last row, one for each name; they hold until the next */
    long line;              /* on which that row began */
    const char *text;       /* of that line, if the row is bad; it holds until the next */
    struct table_source *source;
};

enum table_step {
    TABLE_ROW,
    TABLE_END,     /* or the input failed: see input_finish */
    TABLE_BAD_ROW, /* with an error; the rows after it can still be read */
    TABLE_FAILED,
};

/* Reads up to the first row. */
struct table *table_open(struct arena *arena, struct input *input, const struct dialect_hint *hint,
                         fsim_error *error);

enum table_step table_next(struct table *table, fsim_error *error);

/* Puts FILE:LINE and the column's name on an error about one of the row's cells. Returns false. */
bool table_blame(const struct table *table, size_t column, fsim_error *error);

#endif
