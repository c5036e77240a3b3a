#include "study/run/parallel.h"

#include "base/error.h"
#include "base/guard.h"

#include <pthread.h>
#include <sched.h>
#include <time.h>

enum { TICK_NANOSECONDS = 200000000, NANOSECONDS = 1000000000 };

struct crew {
    const struct parallel_work *work;
    struct arena **arenas;
    pthread_mutex_t lock;
    size_t next, first_failed;
    fsim_error *error;
};

struct piece_of_work {
    const struct crew *crew;
    size_t index;
};

static bool run_piece(void *context, fsim_error *error)
{
    const struct piece_of_work *piece = context;
    const struct parallel_work *work = piece->crew->work;
    return work->run(work->context, piece->index, piece->crew->arenas[piece->index], error);
}

/* Pieces begin in order, so every one before a failure has begun and can still overrule it. */
static void *work_through(void *context)
{
    struct crew *crew = context;
    pthread_mutex_lock(&crew->lock);
    while (crew->next < crew->first_failed) {
        struct piece_of_work piece = {crew, crew->next++};
        fsim_error error = {.status = FSIM_FAILED};
        pthread_mutex_unlock(&crew->lock);
        bool done = guard_run(run_piece, &piece, &error);
        pthread_mutex_lock(&crew->lock);
        if (!done && piece.index < crew->first_failed) {
            crew->first_failed = piece.index;
            *crew->error = error;
        }
    }
    pthread_mutex_unlock(&crew->lock);
    return NULL;
}

static bool joins_within_a_tick(pthread_t thread)
{
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_nsec += TICK_NANOSECONDS;
    until.tv_sec += until.tv_nsec / NANOSECONDS;
    until.tv_nsec %= NANOSECONDS;
    return !pthread_timedjoin_np(thread, NULL, &until);
}

static void destroy_arena(void *arena)
{
    arena_destroy(arena);
}

bool parallel_run(struct arena *arena, const struct parallel_work *work, fsim_error *error)
{
    struct crew crew = {work, NEW_ARRAY(arena, struct arena *, work->count),
                        PTHREAD_MUTEX_INITIALIZER, .first_failed = work->count, .error = error};
    for (size_t i = 0; i < work->count; i++)
        arena_defer(arena, destroy_arena, crew.arenas[i] = guard_allocated(arena_create()));
    size_t wanted = (size_t)work->threads < work->count ? (size_t)work->threads : work->count;
    pthread_t *threads = NEW_ARRAY(arena, pthread_t, wanted);
    size_t started = 0;
    while (started + !work->tick < wanted &&
           !pthread_create(&threads[started], NULL, work_through, &crew))
        started++;
    if (!work->tick || !started)
        work_through(&crew);
    for (size_t i = 0; i < started; i++) {
        while (work->tick && !joins_within_a_tick(threads[i]))
            work->tick(work->context);
        if (!work->tick)
            pthread_join(threads[i], NULL);
    }
    return crew.first_failed == work->count;
}

int parallel_processors(void)
{
    cpu_set_t usable;
    return sched_getaffinity(0, sizeof usable, &usable) ? 1 : CPU_COUNT(&usable);
}
