/* What is due, in order: by time, then ends and deadlines before all else, then as they were set.
 */
#ifndef ENGINE_EVENT_QUEUE_H
#define ENGINE_EVENT_QUEUE_H

#include "base/arena.h"

enum event_kind {
    /* These three lapse when the job begins another segment, too. */
    EVENT_END,
    EVENT_IDLE,     /* an idle span has lasted as long as a module watches for */
    EVENT_DEADLINE, /* it must be released */
    EVENT_BEGIN,    /* its GPUs are reconfigured */
    EVENT_OUTLIVED, /* it has run longer than its estimate */
    EVENT_RETURN,   /* its user is back */
    EVENT_RECLAIM,  /* a victim's time is up */
    EVENT_TIMER,    /* a module's */
    EVENT_REQUEUE,  /* a victim that was kept out may queue again */
    EVENT_PASS,     /* as when a kept reservation begins */

    /* These concern no task, and `phase` holds the index of their subject. */
    EVENT_ARRIVE, /* see dependency.h */
    EVENT_OUTAGE,
    EVENT_RESTORE,
    EVENT_FAILURE,
    EVENT_REPAIR,
    EVENT_REVIEW /* a booking of the calendar may be over */
};

struct event {
    fsim_time time;
    uint64_t order;
    struct task *task; /* or NULL */
    uint32_t phase;    /* the task's when this was set: in any other the event has lapsed */
    uint16_t kind;
    uint16_t module;
};

struct events {
    struct arena *arena;
    VECTOR(struct event) heap;
    uint64_t set;
};

void events_push(struct events *events, struct event event);
struct event events_pop(struct events *events);

static inline const struct event *events_first(const struct events *events)
{
    return events->heap.count ? events->heap.items : NULL;
}

#endif
