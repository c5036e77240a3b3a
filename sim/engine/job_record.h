/* A job from its arrival to its end. */
#ifndef ENGINE_JOB_RECORD_H
#define ENGINE_JOB_RECORD_H

#include "base/treap.h"
#include "engine/observer.h"
#include "engine/resource/gpu_index.h"

/* The engine may put a key of its own before the modules', and one after. */
enum { MAX_ORDERS = 6, MAX_KEYS = MAX_ORDERS + 2 };

enum job_state {
    JOB_AWAY, /* in no queue: new, released or ended */
    JOB_WAITING,
    JOB_CLAIMING, /* its room is held, and its victims have not all left */
    JOB_STARTING, /* its GPUs are being reconfigured */
    JOB_RUNNING,
    JOB_RENTED /* it runs off the cluster */
};

/* A place in line. */
struct sort_key {
    uint64_t sequence;
    double keys[MAX_KEYS];
};

/* Part of a stretch: see segment.h. */
struct segment {
    fsim_time start;
    double from; /* a position */
    struct pace pace;
    fsim_gpus gpus;
};

struct idle_watch {
    fsim_time length;
    int module;
};

/* See running_list.h. */
enum start_list { AMONG_ALL, AMONG_TEAM, START_LISTS };

struct neighbours {
    struct job_record *earlier, *later;
};

struct job_record {
    fsim_job info; /* what modules see */
    /* In its class while it waits, with its planned length; among the planned ends while it holds
     * room, with its planned end. A claimant does both. */
    struct treap_node in_class, in_plan;
    size_t unfiled_slot; /* in the plan, plus one; or 0 */
    struct shape *shape; /* as of the last time that it joined the queue */
    struct equiv_class *equiv;
    struct strict_queue *strict; /* that of its last class but the claimants', or NULL */
    struct sort_key sort_key;
    uint64_t keys_epoch;
    enum job_state state;
    uint32_t phase; /* changes at each start and stop, which lapses its events */
    uint32_t changes_of_segment;
    struct hetjob *hetjob;                   /* until it first starts */
    struct job_record *original, *next_copy; /* see job/copies.h */

    struct recorded_run recording;
    fsim_time limit, estimate, deadline, restart;
    fsim_time checkpoint; /* 0 for the recorded interval */
    double checkpointing; /* the slowdown that it costs */
    double stall_saved;
    fsim_time promised;     /* or FSIM_NEVER */
    uint64_t blocked_in;    /* the last cycle in which it did not fit */
    uint64_t compressed_in; /* and in which its kept reservation was sought anew */
    uint64_t due_in;        /* and in which that had begun */
    struct job_reservation *reservation;

    const struct option *option;
    double spread;
    struct pace pace;
    struct segment segment;
    double saved; /* the position from which its next stretch begins */
    fsim_time work_start;
    fsim_time limit_end; /* the planned end once it has outlived its estimate */

    int fruitless; /* interruptions since it last got further */
    bool was_released;
    struct neighbours by_start[START_LISTS];
    bool firm; /* see preempt/bound.h */

    bool closes_devices;         /* see view_close_shared */
    struct job_record *claimant; /* of a victim */
    size_t first_freed;          /* during a dry run */
    fsim_time leaves_at, unclaimed_end, out_for;

    struct job_result result;

    piece_list pieces; /* a view of `only_piece`, as most jobs have, or of `many_pieces` */
    struct piece only_piece;

    /* These keep their memory when the job is used for another job. */
    piece_list many_pieces;
    struct gpu_grant grant;
    VECTOR(double) stretches; /* by offer */
    VECTOR(struct job_record *) victims;
    VECTOR(struct segment) past_segments;
    VECTOR(struct idle_watch) watches;
};

/* A job that a module was given is the first member of its job. */
static inline struct job_record *record_of(const fsim_job *job)
{
    return (struct job_record *)job;
}

/* Stands for the phase in the events that depend on its pace. */
static inline uint32_t job_segment_number(const struct job_record *job)
{
    return job->phase + job->changes_of_segment;
}

#endif
