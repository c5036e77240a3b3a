/* Independent pieces of work, on several threads. */
#ifndef STUDY_RUN_PARALLEL_H
#define STUDY_RUN_PARALLEL_H

#include "base/arena.h"

enum { MOST_THREADS = 4096 };

struct parallel_work {
    size_t count;
    int threads;
    void *context;
    /* Under a guard, and with an arena of its own that lasts as long as the caller's. */
    bool (*run)(void *context, size_t index, struct arena *arena, fsim_error *error);
    /* On the calling thread, a few times a second while the work lasts. May be NULL. */
    void (*tick)(void *context);
};

/* The error is that of the first piece that fails, whatever the number of threads. */
bool parallel_run(struct arena *arena, const struct parallel_work *work, fsim_error *error);

/* How many processors this process may use. */
int parallel_processors(void);

#endif
