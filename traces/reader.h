/* What a reader of one format is, and what it is given. readers.def lists them. */
#ifndef TRACES_READER_H
#define TRACES_READER_H

#include "base/datetime.h"
#include "cluster/cluster.h"
#include "traces/trace.h"

/* Of Unix time. An earlier time is on another clock, counts days, or stands for none. */
#define FIRST_YEAR_ENDS (365 * FSIM_DAY)

/* One load, of one or more files in one format. */
struct reading {
    struct trace *trace;
    struct arena *scratch;      /* ends with the load */
    struct arena *file_scratch; /* ends with the file */
    const settings *given;
    const struct cluster *cluster; /* or NULL */
    struct calendar calendar;      /* set up for each file; the loader reports what it met */
    text_list columns;             /* --columns: the names for a file with no header */
    bool is_named;                 /* the file was, and not only its folder */
    bool skip_bad_rows;
    size_t bad_rows;
    text_list telemetry; /* files of the trace that hold GPU samples too */
    void *state;         /* the reader's own, from file to file; NULL at first */
};

/* A reader adds jobs and tallies; the loader then sets `rows` to jobs + merged + dropped. */
struct reader {
    const char *name; /* for --format, and the trace's `format` */

    /* `head` is the start of the text: 64 KiB or more, perhaps cut within a line. */
    bool (*detect)(const struct reading *reading, const char *path, const char *head);

    /* Once for each file. The loader checks input_finish, and fills in a missing FILE:LINE. */
    bool (*read)(struct reading *reading, struct input *input, fsim_error *error);

    /* After the last file. May be NULL. */
    bool (*finish)(struct reading *reading, fsim_error *error);
};

#define READER(name) extern const struct reader name##_reader;
#include "traces/readers.def"
#undef READER

/* For a row that cannot be read, with its error begun; locates it at the input's line unless it
 * has a place. Under --skip-bad-rows this counts the row as dropped and returns true. */
bool reading_bad_row(struct reading *reading, const struct input *input, fsim_error *error);

/* The same for a row that is no part of the trace's own count. */
bool reading_skip_row(struct reading *reading, const struct input *input, fsim_error *error);

/* Lists a file that was `read` among the trace's inputs, or locates the error. */
bool reading_end_file(struct reading *reading, struct input *input, bool read, fsim_error *error);

#endif
