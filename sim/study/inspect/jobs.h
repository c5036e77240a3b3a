/* Each job's request beside its measurements: what the parts of `inspect` add up. */
#ifndef STUDY_INSPECT_JOBS_H
#define STUDY_INSPECT_JOBS_H

#include "study/inspect/inspect.h"

/* NAN is unknown. */
struct job_use {
    double gpu_hours;
    double busy;        /* the signal, 0 to 1 */
    double gpus_used;   /* the share of its GPUs that did any work */
    double gpu_memory;  /* the peak, as a share of one GPU's or slice's */
    double host_memory; /* the peak, as a share of the request */
    double idle_gpu_hours;
};

struct use_reader;

struct use_reader *use_reader_create(struct arena *arena, const struct inspection *subject);
struct job_use use_of_job(struct use_reader *reader, size_t job);

/* Of an hour on one of its GPUs, by its model or else its node; NAN if that is unknown. */
double use_price_of_job(struct use_reader *reader, size_t job);

/* The GPUs that it ran on. If that is in doubt, a plain GPU of which nothing is known. */
fsim_model use_model_of_job(const struct use_reader *reader, size_t job);

struct waiter {
    double wait;
    const struct job *job;
};

/* In seconds, from eligibility. */
struct recorded_waits {
    const double *by_job;         /* NAN if it has none of its own */
    VECTOR(struct waiter) sorted; /* of the jobs that count, shortest first */
};

struct recorded_waits inspect_waits(struct arena *arena, const struct inspection *subject);

/* Fills in the jobs that held the most idle GPU-hours: of all, and of each team. */
void inspect_idle_holders(struct arena *arena, const struct inspection *subject,
                          struct use_reader *reader, struct recorded_use *use);

#endif
