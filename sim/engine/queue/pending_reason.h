/* Why each waiting job waits, until the next instant. */
#ifndef ENGINE_QUEUE_PENDING_REASON_H
#define ENGINE_QUEUE_PENDING_REASON_H

struct replay;

/* Sets each track's reason, and the fleet's demand by reason. */
void pending_reasons_assign(struct replay *replay);

#endif
