#include "engine/queue/pending_reason.h"

#include "engine/state.h"

#include <string.h>

static enum reason reason_of(struct replay *replay, struct track *track)
{
    const struct view *real = replay->real;
    struct shape *shape = track->shape;
    if (!track->allowed)
        return REASON_QUOTA;
    if (real->free < track->ask)
        return REASON_CAPACITY;
    if (real->sets.items[shape->usable->number].free < track->ask)
        return REASON_RESTRICTED;
    return queue_track_fits(replay, real, track, track->allowed) ? REASON_ORDER
                                                                 : REASON_FRAGMENTATION;
}

/* The track waits for its turn, but some of its range have no room. Their lanes' clocks make up the
 * difference. */
static void except_lanes_without_room(struct replay *replay, const struct track *track,
                                      fsim_time length)
{
    for (struct lane *lane = track_first_lane(track); lane; lane = track_next_lane(lane)) {
        if (queue_lane_fits(replay, replay->real, lane, track->allowed))
            continue;
        lane->clock_offset[REASON_ORDER] -= length;
        lane->clock_offset[REASON_FRAGMENTATION] += length;
        replay->fleet.wanted[REASON_ORDER] -= track->ask * (fsim_gpus)lane->count;
        replay->fleet.wanted[REASON_FRAGMENTATION] += track->ask * (fsim_gpus)lane->count;
    }
}

void pending_reasons_assign(struct replay *replay, fsim_time until)
{
    struct fleet *fleet = &replay->fleet;
    queue_refresh_verdicts(replay);
    memset(fleet->wanted, 0, sizeof fleet->wanted);
    fleet->wanted[REASON_ORDER] = replay->starting_gpus;
    fleet->waiting = replay->queue.count + replay->starting;
    for (size_t i = 0; i < replay->queue.tracks.count; i++) {
        struct track *track = replay->queue.tracks.items[i];
        enum reason reason = reason_of(replay, track);
        if (reason != track->reason) {
            track->clocks[track->reason] += replay->now - track->since;
            track->since = replay->now;
            track->reason = reason;
        }
        fleet->wanted[reason] += track->ask * (fsim_gpus)track->count;
        if (reason == REASON_ORDER && track->last_asked.fit == FITS_SOME)
            except_lanes_without_room(replay, track, until - replay->now);
    }
}
