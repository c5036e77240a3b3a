/* Who holds room on each node, running or by a claim. Kept only once somebody needs to know. */
#ifndef ENGINE_RESOURCE_NODE_JOBS_H
#define ENGINE_RESOURCE_NODE_JOBS_H

#include "engine/job/job.h"

struct resident {
    struct task *task;
    const struct piece *piece;
};

typedef VECTOR(struct resident) resident_list;

/* Begins to keep `replay->residents`, from the planned ends. */
void residents_keep(struct replay *replay);

void residents_add(struct replay *replay, struct task *task);
void residents_remove(struct replay *replay, const struct task *task);

#endif
