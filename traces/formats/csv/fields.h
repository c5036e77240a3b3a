/* The fields of a job table, under their native names and the others that they go by. */
#ifndef TRACES_FORMATS_CSV_FIELDS_H
#define TRACES_FORMATS_CSV_FIELDS_H

#include "traces/table/cell.h"
#include "traces/trace.h"

/* A table with no trace_format is in the first. A trace is written in the lowest that holds it. */
enum { FIRST_FORMAT = 1, LATEST_FORMAT = 2 };

/* In the order in which they are written, but for those that write.c puts last. */
enum field {
    FIELD_ID,
    FIELD_SUBMIT,
    FIELD_ELIGIBLE,
    FIELD_START,
    FIELD_DURATION,
    FIELD_TIME_LIMIT,
    FIELD_GPUS,
    FIELD_NODES,
    FIELD_GPU_MODEL,
    FIELD_USER,
    FIELD_TEAM,
    FIELD_PARTITION,
    FIELD_CLASS,
    FIELD_PRIORITY,
    FIELD_PREEMPTIBLE,
    FIELD_STATE,
    FIELD_UNFINISHED,
    FIELD_FIRST_FIGURE,
    FIELD_QUEUED_UNTIL = FIELD_FIRST_FIGURE + FIGURE_QUEUED_UNTIL,
    FIELD_NICE = FIELD_FIRST_FIGURE + FIGURE_NICE,
    FIELD_IDLE = FIELD_FIRST_FIGURE + FIGURE_COUNT,
    FIELD_IDLE_KNOWN, /* tells a job that was never idle from one that nobody watched */
    FIELD_FIRST_TEXT,
    /* Of the whole trace, and written only where they are set. */
    FIELD_POOL_SIZE = FIELD_FIRST_TEXT + TEXT_KNOWN_COUNT,
    FIELD_SWF_CLOCK,
    FIELD_SYNTHETIC,
    FIELD_TRACE_FORMAT,
    /* Never written: they stand in for a duration or a start that is not given. */
    FIELD_END,
    FIELD_WAIT,
    FIELD_COUNT
};

enum field_kind { KIND_TEXT, KIND_INSTANT, KIND_QUANTITY, KIND_TRUTH };

struct field_spec {
    const char *name;
    enum field_kind kind;
    enum measure measure;
    const char *synonyms; /* between spaces, the likeliest first; may be NULL */
};

extern const struct field_spec FIELDS[FIELD_COUNT];

/* What a column's name says: "Run time (min)" is a duration, in units of 60. */
struct heading {
    int field;   /* -1 if it names none */
    int rank;    /* 0 for the native name, else the synonym's place from 1 */
    double unit; /* 0 if it states none */
};

struct heading heading_read(const char *name);

/* The unit that a name ends with, or 0. */
double heading_unit(const char *name, enum measure measure);

#endif
