/* The state of one replay, shared by the engine's files and by nobody else. */
#ifndef ENGINE_STATE_H
#define ENGINE_STATE_H

#include "base/guard.h"
#include "engine/event_queue.h"
#include "engine/job/hetjob.h"
#include "engine/planner/advance_reservation.h"
#include "engine/planner/plan.h"
#include "engine/plugin/hooks.h"
#include "engine/preempt/bound.h"
#include "engine/preempt/dry_run.h"
#include "engine/queue/queue.h"
#include "engine/resource/gpu_index.h"
#include "engine/resource/node_jobs.h"
#include "engine/sched/cycle.h"
#include "engine/select/select.h"

struct replay {
    struct arena *arena;
    struct replay_terms terms;
    const struct workload *workload;
    const struct observer *observers, *observers_end;
    fsim_error *error; /* during set-up */
    fsim_time now;

    struct site site;
    /* What is free; that less what claims hold, which may be the same view; the empty cluster. */
    struct view *real, *open, *empty;
    VECTOR(struct view *) views; /* those, and the plan's */
    struct devices devices;
    struct fleet fleet;
    struct mix arrived_mix;
    double *stranded_on_node, *stranded_by_whole, stranded, stranded_unit;

    struct modules modules;
    struct shapes shapes;
    struct queue queue;
    struct plan plan;
    struct calendar_of_site calendar;
    bool goes_down;
    resident_list *residents; /* by node, or NULL */
    struct events events;
    struct fsim_view placing;
    struct placement chosen, candidate;

    struct task *latest_started;
    VECTOR(struct task *) claims; /* oldest first */
    struct trial *trial;          /* the eviction that is being tried, or NULL */
    struct dry_run dry_run;
    struct preemptible preemptible;
    struct hetjob *hetjobs; /* by the workload's numbers, or NULL */
    struct tether *tethers; /* by job, or NULL */
    VECTOR(fsim_portion) portions;
    VECTOR(struct task *) spare_tasks;
    size_t next_arrival, active, holding;
    size_t coming; /* jobs that an EVENT_ARRIVE will bring */
    fsim_gpus starting_gpus;
    size_t starting;

    bool pass_wanted, job_stopped, walking;
    uint64_t passes, walks;
    struct partition_walk *partitions;
    struct user_walk *users;
    VECTOR(struct track *) candidates, startable; /* tracks with jobs to visit, and to start */
};

/* Makes one of the observers' calls. */
#define OBSERVE(replay, call, ...)                                                                 \
    for (const struct observer *at = (replay)->observers; at < (replay)->observers_end; at++)      \
    at->call ? at->call(at->context, __VA_ARGS__) : (void)0

static inline void replay_schedule(struct replay *replay, fsim_time time, enum event_kind kind,
                                   struct task *task)
{
    events_push(&replay->events, (struct event){.time = time,
                                                .task = task,
                                                .phase = task ? task->phase : 0,
                                                .kind = (uint16_t)kind});
}

static inline void replay_schedule_for_site(struct replay *replay, fsim_time time,
                                            enum event_kind kind, size_t subject)
{
    events_push(&replay->events,
                (struct event){.time = time, .phase = (uint32_t)subject, .kind = (uint16_t)kind});
}

/* select_fits_any, outside a trial. A pass asks it of each track again and again. */
static inline enum track_fit queue_track_fit(struct replay *replay, const struct view *view,
                                             struct track *track, option_mask options)
{
    if (track->last_asked.changes != view->changes || track->last_asked.view != view ||
        track->last_asked.options != options) {
        track->last_asked.view = view;
        track->last_asked.changes = view->changes;
        track->last_asked.options = options;
        track->last_asked.fit =
            track->shape->range ? queue_range_fit(replay, view, track, options)
            : select_fits_any(replay, view, track_sample(track), track->shape, options) ? FITS_ALL
                                                                                        : FITS_NONE;
    }
#ifdef CHECK_CACHES
    for (struct lane *lane = track_first_lane(track); lane; lane = track_next_lane(lane))
        ENSURE(track->last_asked.fit !=
               (queue_lane_fits(replay, view, lane, options) ? FITS_NONE : FITS_ALL));
#endif
    return track->last_asked.fit;
}

/* Whether any of its jobs does. */
static inline bool queue_track_fits(struct replay *replay, const struct view *view,
                                    struct track *track, option_mask options)
{
    return queue_track_fit(replay, view, track, options) != FITS_NONE;
}

#endif
