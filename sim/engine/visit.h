/* A job's turn in a walk: it starts, claims or is blocked, and its failure speaks for its like. */
#ifndef ENGINE_VISIT_H
#define ENGINE_VISIT_H

#include "engine/walk.h"

void visit_task(struct walk *walk, struct task *task);

#endif
