/* From a job's request to its shape. */
#ifndef ENGINE_JOB_REQUEST_H
#define ENGINE_JOB_REQUEST_H

#include "engine/plugin/hooks.h"
#include "engine/select/shape.h"

struct jobs;

struct shapes {
    struct names *keys, *usable_keys, *model_keys, *range_keys;
    VECTOR(struct shape_range *) ranges;
    VECTOR(struct shape *) all;
    VECTOR(const struct node_group *) usable, by_model;
    bool placer_may_decline; /* a legal placement, for some shape */
};

void shapes_init(struct jobs *jobs);
struct shape *shape_for(struct jobs *jobs, struct job_record *job, const struct request *request);

/* By the job's partition and models alone. */
bool shape_may_use(const struct site *site, const struct workload *workload, const fsim_job *job,
                   int node);

#endif
