/* Who holds room on each node, running or by a claim. Kept only once somebody needs to know. */
#ifndef ENGINE_PLANNER_NODE_JOBS_H
#define ENGINE_PLANNER_NODE_JOBS_H

#include "engine/job_record.h"

struct plan;

struct resident {
    struct task *task;
    const struct piece *piece;
};

typedef VECTOR(struct resident) resident_list;

/* Begins to keep `plan->residents`, from the planned ends. */
void residents_keep(struct plan *plan);

void residents_add(struct plan *plan, struct task *task);
void residents_remove(struct plan *plan, const struct task *task);

#endif
