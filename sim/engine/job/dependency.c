#include "engine/job/dependency.h"



void dependencies_init(struct jobs *jobs)
{
    if (jobs->workload->links)
        jobs->tethers =
            NEW_ARRAY(jobs->arena, struct tether, jobs->workload->trace->jobs.count);
}

static void send_for(struct jobs *jobs, size_t job)
{
    jobs->coming++;
    clock_schedule_for_site(jobs->clock, jobs->tethers[job].not_before, EVENT_ARRIVE, job);
}

bool dependencies_hold(struct jobs *jobs, size_t job)
{
    struct tether *tether = &jobs->tethers[job];
    int awaited = jobs->workload->links->awaited[job];
    tether->due = true;
    if (tether->ended < awaited)
        return true;
    if (!awaited || tether->not_before <= jobs->clock->now)
        return false;
    send_for(jobs, job);
    return true;
}

void dependencies_note_end(struct jobs *jobs, size_t job)
{
    const struct links *links = jobs->workload->links;
    for (const struct link *link = links->from[job]; link; link = link->next) {
        struct tether *tether = &jobs->tethers[link->successor];
        fsim_time time = jobs->clock->now + link->delay;
        tether->not_before = tether->ended++ ? time_max(tether->not_before, time) : time;
        if (tether->due && tether->ended == links->awaited[link->successor])
            send_for(jobs, link->successor);
    }
}
