#include "engine/job/dependency.h"

void dependencies_init(struct jobs *jobs)
{
    if (jobs->workload->links)
        jobs->link_states =
            NEW_ARRAY(jobs->arena, struct link_state, jobs->workload->trace->jobs.count);
}

static void send_for(struct jobs *jobs, size_t job)
{
    jobs->coming++;
    clock_schedule_for_site(jobs->clock, jobs->link_states[job].not_before, EVENT_ARRIVE, job);
}

bool dependencies_hold(struct jobs *jobs, size_t job)
{
    struct link_state *state = &jobs->link_states[job];
    int awaited = jobs->workload->links->nodes.items[job].awaited;
    state->due = true;
    if (state->ended < awaited)
        return true;
    if (!awaited || state->not_before <= jobs->clock->now)
        return false;
    send_for(jobs, job);
    return true;
}

void dependencies_note_end(struct jobs *jobs, size_t job)
{
    const struct links *links = jobs->workload->links;
    for (const struct link *link = links->nodes.items[job].links; link; link = link->next) {
        struct link_state *state = &jobs->link_states[link->to];
        fsim_time time = jobs->clock->now + link->delay;
        state->not_before = state->ended++ ? time_max(state->not_before, time) : time;
        if (state->due && state->ended == links->nodes.items[link->to].awaited)
            send_for(jobs, link->to);
    }
}
