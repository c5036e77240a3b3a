/* How a table is written, judged from its first lines. */
#ifndef TRACES_TABLE_DIALECT_H
#define TRACES_TABLE_DIALECT_H

#include "base/settings.h"
#include "traces/table/cell.h"

struct dialect {
    char separator; /* a space stands for any run of blanks */
    enum decimal_mark decimal;
    text_list names;     /* as written; none if the text is empty */
    size_t lines_before; /* the first row: titles, and the header */
};

/* All zeroes takes the first of the widest lines for the header. */
struct dialect_hint {
    text_list columns; /* the names for a table with no header; else none */
    bool (*is_known)(const char *name, const void *context); /* the header has most such cells */
    const void *context;
    const settings *given; /* for --decimal; or NULL */
};

struct dialect dialect_detect(struct arena *arena, const char *head,
                              const struct dialect_hint *hint);

/* Whether two names have the same letters and digits, in any case: "Job ID" and job_id. */
bool column_names_match(const char *a, const char *b);

/* -1 if absent. A name that is spelt exactly so comes first. */
int dialect_column(const struct dialect *dialect, const char *name);

#endif
