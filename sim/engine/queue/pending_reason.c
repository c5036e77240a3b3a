#include "engine/queue/pending_reason.h"


#include <string.h>

static enum reason reason_of(struct queue *queue, struct track *track)
{
    const struct view *real = queue->selector->real;
    struct shape *shape = track->shape;
    if (!track->allowed)
        return REASON_QUOTA;
    if (real->free < track->ask)
        return REASON_CAPACITY;
    if (real->sets.items[shape->usable->number].free < track->ask)
        return REASON_RESTRICTED;
    return queue_track_fits(queue, real, track, track->allowed) ? REASON_ORDER
                                                                 : REASON_FRAGMENTATION;
}

/* The track waits for its turn, but some of its range have no room. Their lanes' clocks make up the
 * difference. */
static void except_lanes_without_room(struct queue *queue, const struct track *track, struct fleet *fleet, fsim_time length)
{
    for (struct lane *lane = track_first_lane(track); lane; lane = track_next_lane(lane)) {
        if (queue_lane_fits(queue, queue->selector->real, lane, track->allowed))
            continue;
        lane->clock_offset[REASON_ORDER] -= length;
        lane->clock_offset[REASON_FRAGMENTATION] += length;
        fleet->wanted[REASON_ORDER] -= track->ask * (fsim_gpus)lane->count;
        fleet->wanted[REASON_FRAGMENTATION] += track->ask * (fsim_gpus)lane->count;
    }
}

void pending_reasons_assign(struct queue *queue, struct fleet *fleet, fsim_time until)
{
    
    queue_refresh_verdicts(queue);
    memset(fleet->wanted, 0, sizeof fleet->wanted);
    
    fleet->waiting = queue->count ;
    for (size_t i = 0; i < queue->tracks.count; i++) {
        struct track *track = queue->tracks.items[i];
        enum reason reason = reason_of(queue, track);
        if (reason != track->reason) {
            track->clocks[track->reason] += queue->clock->now - track->since;
            track->since = queue->clock->now;
            track->reason = reason;
        }
        fleet->wanted[reason] += track->ask * (fsim_gpus)track->count;
        if (reason == REASON_ORDER && track->last_asked.fit == FITS_SOME)
            except_lanes_without_room(queue, track, fleet, until - queue->clock->now);
    }
}
