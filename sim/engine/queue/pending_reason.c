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

void pending_reasons_assign(struct replay *replay)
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
        fsim_gpus wanted;
        if (__builtin_mul_overflow(track->ask, track->count, &wanted) ||
            __builtin_add_overflow(fleet->wanted[reason], wanted, &fleet->wanted[reason]))
            guard_refuse("the waiting jobs ask for more GPUs than can be counted",
                         "check the unit of the trace's gpus, or replay fewer jobs");
    }
}
