/* What a replay tells of itself: the fleet between instants, and each stretch and job as it ends.
 */
#ifndef ENGINE_OBSERVER_H
#define ENGINE_OBSERVER_H

#include "engine/resource/allocation.h"
#include "engine/workload/recording.h"

enum reason {
    REASON_QUOTA,
    REASON_CAPACITY,
    REASON_RESTRICTED,
    REASON_FRAGMENTATION,
    REASON_ORDER,
    REASON_COUNT
};

enum ending {
    ENDED_FINISHED,
    ENDED_EVICTED,
    ENDED_EXPIRED,
    ENDED_FAILED,
    ENDED_KILLED,
    ENDED_NEVER_STARTED
};

/* The fleet between two instants. */
struct fleet {
    fsim_gpus allocated, down;
    fsim_gpus wanted[REASON_COUNT]; /* by the jobs that wait for each reason */
    size_t waiting;
    double stranded; /* in GPUs */
};

/* One stay of a job on its nodes, or a part of one in which its pace was steady. */
struct stretch {
    const fsim_job *job;
    fsim_time start, work_start, end; /* it restarts until work_start */
    bool continues; /* another part follows; the stay began at the job's `started_at` */
    enum ending ending;
    fsim_gpus gpus;             /* that the ledger books */
    const struct piece *pieces; /* none for a job on rented GPUs */
    size_t piece_count;
    const int *devices; /* of the pieces' whole GPUs, in order; NULL where GPUs have no indexes */

    struct recorded_run recording;
    double from, to; /* positions in the recording */
    double kept;     /* the work beyond this position was thrown away */
    struct pace pace;
    double spread;        /* the part of the pace that is overhead, as a factor */
    double checkpointing; /* the part of that which is not due to placement */
    double kernel_scale;  /* the recorded model's speed over this one's */
    double stall_saved;   /* see fsim_shape */
};

struct job_result {
    const fsim_job *job;
    enum ending ending;
    const char *cause; /* of never starting, or of being killed */
    fsim_time arrived, first_start, end;
    fsim_time run; /* all its stretches */
    fsim_time waited[REASON_COUNT];
    fsim_time waited_again; /* the part that followed a release */
    int evictions, failures, releases, returns;
    bool slowed;     /* some stretch ran slower than recorded */
    bool slipped;    /* it started later than it was promised at the head of the queue */
    bool was_held;   /* past its own time, by a link or a throttle */
    double unserved; /* the milliseconds of its recording that never ran */
};

/* Any call may be NULL. */
struct observer {
    void *context;
    void (*interval)(void *context, fsim_span span, const struct fleet *fleet);
    void (*stretch)(void *context, const struct stretch *stretch);
    void (*job)(void *context, const struct job_result *result);
    /* In place of `job`, for one that never started at the site. */
    void (*left_waiting)(void *context, const struct job_result *result);
    /* A job begins to wait for so many GPUs; or, with fewer than 0, stops waiting for them. */
    void (*queued)(void *context, fsim_time now, const fsim_job *job, fsim_gpus gpus);
    /* A job takes these pieces; or, with a `sign` of -1, gives them back. Only with `queued`. */
    void (*held)(void *context, fsim_time now, const piece_list *pieces, int sign);
};

#endif
