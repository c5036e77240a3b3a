/* Why each waiting job waits, until the next instant. */
#ifndef ENGINE_QUEUE_PENDING_REASON_H
#define ENGINE_QUEUE_PENDING_REASON_H

#include "engine/queue/queue.h"

/* Sets each group's reason, and the fleet's demand by reason, from now up to `until`. */
void pending_reasons_assign(struct queue *queue, struct fleet *fleet, fsim_time until);

#endif
