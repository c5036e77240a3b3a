/* The time, and the events that are due: by time, then ends and deadlines before all else, then as
 * they were set. */
#ifndef ENGINE_CLOCK_H
#define ENGINE_CLOCK_H

#include "base/guard.h"
#include "engine/job_record.h"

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
    EVENT_GIVE_IN,  /* it has held out for its switches long enough */
    EVENT_RELEASE,  /* held jobs may arrive */
    EVENT_CYCLE,    /* as when a kept reservation begins */

    /* These concern no job, and `phase` holds the index of their subject. */
    EVENT_LINK,   /* its delay is over: see dependency.h */
    EVENT_CANCEL, /* see cancel.h */
    EVENT_OUTAGE,
    EVENT_RESTORE,
    EVENT_FAILURE,
    EVENT_REPAIR,
    EVENT_REVIEW /* an advance reservation may be over */
};

struct event {
    fsim_time time;
    uint64_t order;
    struct job_record *job; /* or NULL */
    uint32_t phase;         /* the job's when this was set: in any other the event has lapsed */
    uint16_t kind;
    uint16_t module;
};

struct clock {
    struct arena *arena;
    fsim_time now;
    bool cycle_wanted;   /* something has happened at this instant that may let a job start */
    bool room_came_free; /* since the last cycle that planned */
    VECTOR(struct event) heap;
    uint64_t set;
};

void clock_push(struct clock *clock, struct event event);
struct event clock_pop(struct clock *clock);

static inline const struct event *clock_first(const struct clock *clock)
{
    return clock->heap.count ? clock->heap.items : NULL;
}

static inline void clock_schedule(struct clock *clock, fsim_time time, enum event_kind kind,
                                  struct job_record *job)
{
    clock_push(clock, (struct event){.time = time,
                                     .job = job,
                                     .phase = job ? job->phase : 0,
                                     .kind = (uint16_t)kind});
}

static inline void clock_schedule_for_site(struct clock *clock, fsim_time time,
                                           enum event_kind kind, size_t subject)
{
    clock_push(clock,
               (struct event){.time = time, .phase = (uint32_t)subject, .kind = (uint16_t)kind});
}

#endif
