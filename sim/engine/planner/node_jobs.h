/* Who holds room on each node, running or by a claim. Kept only once somebody needs to know. */
#ifndef ENGINE_PLANNER_NODE_JOBS_H
#define ENGINE_PLANNER_NODE_JOBS_H

#include "engine/job_record.h"

struct plan;

struct node_job {
    struct job_record *job;
    const struct piece *piece;
};

typedef VECTOR(struct node_job) node_job_list;

/* Begins to keep `plan->node_jobs`, from the planned ends. */
void node_jobs_keep(struct plan *plan);

void node_jobs_add(struct plan *plan, struct job_record *job);
void node_jobs_remove(struct plan *plan, const struct job_record *job);

#endif
