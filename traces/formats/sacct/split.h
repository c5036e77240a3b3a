/* From a row's text to its cells. sacct escapes nothing, so a row with more delimiters than its
 * header is mended by the shapes of the columns around the ones that users type. */
#ifndef TRACES_FORMATS_SACCT_SPLIT_H
#define TRACES_FORMATS_SACCT_SPLIT_H

#include "traces/formats/sacct/layout.h"

enum split_result {
    SPLIT_FITS,
    SPLIT_MISSHAPEN, /* the right number of cells, but not all in their columns' shapes */
    SPLIT_AMBIGUOUS, /* it can be mended in ways that give it different owners */
    SPLIT_FAILED,
};

struct splitter;

/* The layout may change between calls. */
struct splitter *splitter_create(struct arena *arena, const struct sacct_layout *layout);

/* With the first two results it fills `row`, whose cells last until the splitter's next call. */
enum split_result splitter_split(struct splitter *splitter, const char *text,
                                 struct sacct_row *row);

/* Whether a line is a row or the start of one, sound or not, rather than the rest of a name. */
bool splitter_begins_row(struct splitter *splitter, const char *line);

/* Whether it has many cells and a date among them, as the last line of a name would not. */
bool splitter_resembles_row(struct splitter *splitter, const char *line);

/* Whether it is a spreadsheet's sums: labelled so, or with no first cell and no Submit. Only the
 * file's last line may have fewer cells than the table. */
bool splitter_is_totals(struct splitter *splitter, const char *line, bool is_last);

#endif
