/* One line of an SWF log, as its fields. */
#ifndef TRACES_FORMATS_SWF_RECORD_H
#define TRACES_FORMATS_SWF_RECORD_H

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
    EXECUTABLE,
    QUEUE,
    PARTITION,
    PRECEDING_JOB,
    THINK_TIME,
    FIELD_COUNT
};

/* Numbers are held in thousandths, which for times is the trace's own unit. */
#define ONE FSIM_SECOND
#define UNREAD INT64_MIN

struct record {
    const char *texts[FIELD_COUNT], *ends[FIELD_COUNT];
    int64_t numbers[FIELD_COUNT];
    const char *extras; /* what follows those, which is some logs' own */
    bool has_unread;
};

/* `end` holds a NUL. `width` is the log's number of fields: 0 until a line sets it. */
bool swf_parse_line(int *width, const char *line, const char *end, struct record *record,
                    fsim_error *error);

/* Whether a line, which may end in a line break, begins with SWF's numbers. */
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
