/* How the rows of a text export are laid out, from its header or from --columns. */
#ifndef TRACES_FORMATS_SACCT_LAYOUT_H
#define TRACES_FORMATS_SACCT_LAYOUT_H

#include "traces/formats/sacct/columns.h"
#include "traces/trace.h"

enum { MOST_TITLE_LINES = 50, MOST_COLUMNS = 512, MOST_DELIMITER_BYTES = 7 };

struct sacct_layout {
    VECTOR(struct sacct_column) columns; /* under the file's names; one for each field at most */
    char delimiter[MOST_DELIMITER_BYTES + 1]; /* empty for fixed width */
    VECTOR(size_t)
    edges;       /* of fixed width: where each column begins, and then where one more would */
    bool padded; /* of fixed width: no line has lost the spaces at its end */
};

/* Whether `line` is a header of sacct's. A fixed-width one then needs sacct_layout_rule. */
bool sacct_layout_of_header(struct arena *arena, const char *line, struct sacct_layout *layout);

/* Takes the widths from the line of dashes under a header. False if it is no such line. */
bool sacct_layout_rule(struct arena *arena, const char *line, struct sacct_layout *layout);

/* For a file with no header, whose first `row` shows the delimiter. Whether `names` are sacct's. */
bool sacct_layout_of_names(struct arena *arena, const text_list *names, const char *row,
                           struct sacct_layout *layout);

/* What Open XDMoD asks sacct for. */
text_list sacct_xdmod_names(struct arena *arena);

/* Whether the line is a message of sacct's own, and no row. An error becomes a warning. */
bool sacct_take_message(struct trace *trace, const char *line);

/* The column's place, or -1. */
int sacct_layout_find(const struct sacct_layout *layout, enum sacct_field field);

/* False if a column that a replay needs is missing. */
bool sacct_layout_check(const struct sacct_layout *layout, fsim_error *error);

#endif
