/* One line of an SWF log, as its fields. */
#ifndef TRACES_SWF_RECORD_H
#define TRACES_SWF_RECORD_H

#include "base/number.h"

enum field {
    JOB,
    SUBMIT,
    WAIT,
    RUN_TIME,
    ALLOCATED,
    CPU_TIME,
    MEMORY_USED,
    REQUESTED,
    LIMIT,
    MEMORY_REQUESTED,
    STATUS,
    USER,
    GROUP,
    FIELDS_USED,
    FIELD_COUNT = 18
};

/* Numbers are held in thousandths, which for times is the trace's own unit. */
#define ONE FSIM_SECOND
#define UNREAD INT64_MIN

struct record {
    const char *texts[FIELDS_USED], *ends[FIELDS_USED];
    int64_t numbers[FIELDS_USED];
    bool has_unread;
};

/* `end` holds a NUL. `width` is the log's number of fields: 0 until a line sets it. */
bool swf_parse_line(int *width, const char *line, const char *end, struct record *record,
                    fsim_error *error);

/* Whether a line, which may end in a line break, is of SWF's numbers alone. */
bool swf_resembles_line(const char *line);

static inline bool in_field(char letter)
{
    return (unsigned char)letter > ' ';
}

static inline size_t record_length(const struct record *record, enum field field)
{
    return (size_t)(record->ends[field] - record->texts[field]);
}

static inline int64_t record_size(const struct record *record)
{
    return record->numbers[record->numbers[REQUESTED] > 0 ? REQUESTED : ALLOCATED];
}

#endif
