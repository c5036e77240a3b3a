#include "engine/job/dependency.h"

#include "engine/state.h"
#include "traces/attempts.h"
#include "traces/transform/work.h"

static void add_link(struct arena *arena, struct links *links, size_t job, size_t successor,
                     fsim_time delay)
{
    struct link *link = NEW(arena, struct link);
    *link = (struct link){successor, delay, links->from[job]};
    links->from[job] = link;
    links->awaited[successor]++;
    links->count++;
}

/* For which an attempt was recorded as held after the one before it: in Slurm, two minutes. */
static fsim_time recorded_pause(const struct trace *trace, size_t job, size_t successor)
{
    if (trace->jobs.items[job].start == TIME_UNKNOWN)
        return 0;
    return time_max(job_arrival(&trace->jobs.items[successor]) - work_recorded_end(trace, job), 0);
}

const struct links *dependencies_find(struct arena *arena, const struct trace *trace)
{
    const size_t *previous = attempts_previous(arena, trace);
    if (!previous)
        return NULL;
    struct links *links = NEW(arena, struct links);
    links->from = NEW_ARRAY(arena, const struct link *, trace->jobs.count);
    links->awaited = NEW_ARRAY(arena, int, trace->jobs.count);
    for (size_t i = 0; i < trace->jobs.count; i++)
        if (previous[i] != NO_ATTEMPT)
            add_link(arena, links, previous[i], i, recorded_pause(trace, previous[i], i));
    return links->count ? links : NULL;
}

void dependencies_init(struct replay *replay)
{
    if (replay->workload->links)
        replay->tethers =
            NEW_ARRAY(replay->arena, struct tether, replay->workload->trace->jobs.count);
}

static void send_for(struct replay *replay, size_t job)
{
    replay->coming++;
    replay_schedule_for_site(replay, replay->tethers[job].not_before, EVENT_ARRIVE, job);
}

bool dependencies_hold(struct replay *replay, size_t job)
{
    struct tether *tether = &replay->tethers[job];
    int awaited = replay->workload->links->awaited[job];
    tether->due = true;
    if (tether->ended < awaited)
        return true;
    if (!awaited || tether->not_before <= replay->now)
        return false;
    send_for(replay, job);
    return true;
}

void dependencies_note_end(struct replay *replay, size_t job)
{
    const struct links *links = replay->workload->links;
    for (const struct link *link = links->from[job]; link; link = link->next) {
        struct tether *tether = &replay->tethers[link->successor];
        fsim_time time = replay->now + link->delay;
        tether->not_before = tether->ended++ ? time_max(tether->not_before, time) : time;
        if (tether->due && tether->ended == links->awaited[link->successor])
            send_for(replay, link->successor);
    }
}
