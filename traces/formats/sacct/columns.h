/* sacct's columns: which are used, and what their values look like. */
#ifndef TRACES_FORMATS_SACCT_COLUMNS_H
#define TRACES_FORMATS_SACCT_COLUMNS_H

#include "base/text.h"

enum sacct_field {
    SACCT_ID,
    SACCT_RAW_ID,
    SACCT_CLUSTER,
    SACCT_NAME,
    SACCT_USER,
    SACCT_ACCOUNT,
    SACCT_PARTITION,
    SACCT_QOS,
    SACCT_SUBMIT,
    SACCT_ELIGIBLE,
    SACCT_START,
    SACCT_END,
    SACCT_ELAPSED,
    SACCT_ELAPSED_RAW,
    SACCT_SUSPENDED,
    SACCT_LIMIT,
    SACCT_LIMIT_RAW,
    SACCT_STATE,
    SACCT_PRIORITY,
    SACCT_NODES,
    SACCT_CPUS,
    SACCT_REQ_CPUS,
    SACCT_REQ_MEM,
    SACCT_REQ_TRES,
    SACCT_ALLOC_TRES,
    SACCT_ALLOC_GRES,
    SACCT_NODE_LIST,
    SACCT_TASKS,
    SACCT_USAGE_AVE,
    SACCT_USAGE_MAX,
    SACCT_USAGE_TOT,
    SACCT_AVE_RSS,
    SACCT_MAX_RSS,
    SACCT_ADMIN_COMMENT,
    SACCT_CONSTRAINTS,
    SACCT_RESERVATION,
    SACCT_SUBMIT_LINE,
    SACCT_THROTTLE, /* only JSON has it */
    SACCT_FIELD_COUNT,
    SACCT_UNUSED = SACCT_FIELD_COUNT
};

enum sacct_shape {
    SHAPE_UNKNOWN, /* anything; it may hold the delimiter if nothing else explains a row */
    SHAPE_FREE,    /* typed by a user: it may hold the delimiter and line breaks */
    SHAPE_BLANK,   /* what follows the last delimiter of -p */
    SHAPE_ID,
    SHAPE_WORD,
    SHAPE_STATE,
    SHAPE_TIME,
    SHAPE_AMOUNT, /* a count, a size or a length of time */
    SHAPE_TRES,   /* this and the next four are lists with commas */
    SHAPE_GRES,
    SHAPE_HOSTS,
    SHAPE_FLAGS,
    SHAPE_PARTITIONS,
};

struct sacct_column {
    const char *name;
    enum sacct_shape shape;
    enum sacct_field field;
};

/* A job or a step as text. NULL where the export has no such column. */
struct sacct_row {
    const char *cells[SACCT_FIELD_COUNT];
    bool mended; /* it held the delimiter or a line break */
};

/* In any letter case or spacing, and with or without %width. NULL if sacct has none by that name
 * that is of interest. */
const struct sacct_column *sacct_column_named(const char *name);

const char *sacct_field_name(enum sacct_field field);

/* What it becomes in the trace, in the native trace's words. */
const char *sacct_field_meaning(enum sacct_field field);

/* Gives an error that was begun the right export command as its remedy. Returns false. */
bool sacct_advise_export(fsim_error *error);

#endif
