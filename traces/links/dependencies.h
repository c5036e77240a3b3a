/* The text of a `dependency`, which is that of sbatch --dependency with a trace's ids. */
#ifndef TRACES_LINKS_DEPENDENCIES_H
#define TRACES_LINKS_DEPENDENCIES_H

#include "base/text.h"

enum dependency_type {
    DEPEND_AFTER, /* its start, or its cancellation */
    DEPEND_AFTER_ANY,
    DEPEND_AFTER_OK,
    DEPEND_AFTER_NOT_OK,
    DEPEND_AFTER_CORR, /* afterok, on the task of the same number */
    DEPEND_AFTER_BURST_BUFFER,
    DEPEND_EXPAND, /* its start */
    DEPEND_SINGLETON,
    DEPEND_TYPE_COUNT
};

struct dependency {
    enum dependency_type type;
    const char *id;  /* of a job or an array; "" for a singleton */
    int64_t minutes; /* after the start. Slurm heeds them for `after` alone */
};

struct dependencies {
    VECTOR(struct dependency) terms; /* one for each id */
    bool any;                        /* they were joined by ?, so one is enough */
};

bool dependencies_parse(struct arena *arena, const char *text, struct dependencies *parsed,
                        fsim_error *error);

/* Of a text that a reader has checked. Any other has no terms. */
struct dependencies dependencies_of(struct arena *arena, const char *text);

/* In the plainest spelling; "" if there are no terms. */
const char *dependencies_format(struct arena *arena, const struct dependencies *dependencies);

/* The text with each id replaced. A term for whose id `rename` gives NULL is left out. */
const char *dependencies_rename(struct arena *arena, const char *text,
                                const char *(*rename)(void *context, const char *id),
                                void *context);

typedef VECTOR(int64_t) task_list;

/* Appends the tasks of an array's range: 1,4-20:4 or 0x3F8, up to any % or ]. Of one that was cut
 * short, those that it still shows. False if they would be more than `most`. */
bool array_range_expand(struct arena *arena, const char *range, size_t most, task_list *tasks);

#endif
