/* The fleet's stranded GPUs, kept up as nodes change. */
#ifndef ENGINE_RESOURCE_FRAGMENTATION_H
#define ENGINE_RESOURCE_FRAGMENTATION_H

#include "engine/job/job.h"

void fragmentation_init(struct replay *replay);

/* After the real view has changed on the pieces' nodes. */
void fragmentation_update(struct replay *replay, const piece_list *pieces);

#endif
