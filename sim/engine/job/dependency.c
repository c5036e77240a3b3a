#include "engine/job/dependency.h"

#include "engine/job/cancel.h"

#include <stdlib.h>

void dependencies_init(struct jobs *jobs)
{
    const struct links *links = jobs->workload->links;
    const struct trace *trace = jobs->workload->trace;
    if (!links && !jobs->workload->left_waiting)
        return;
    jobs->holds = NEW(jobs->arena, struct holds);
    jobs->holds->of_node =
        NEW_ARRAY(jobs->arena, struct hold, links ? links->nodes.count : trace->jobs.count);
    jobs->holds->of_array =
        NEW_ARRAY(jobs->arena, struct throttle, links ? links->arrays.count : 0);
}

static const struct link_node *node_at(const struct jobs *jobs, size_t node)
{
    static const struct link_node UNLINKED = {0};
    return jobs->workload->links ? &jobs->workload->links->nodes.items[node] : &UNLINKED;
}

/* NULL unless the job is a task of a throttled array. */
static struct throttle *throttle_of(const struct jobs *jobs, size_t job)
{
    return links_throttle(jobs->workload->links, job)
               ? &jobs->holds->of_array[node_at(jobs, job)->array - 1]
               : NULL;
}

static void set_free(struct jobs *jobs, size_t job)
{
    if (!jobs->holds->freed.count)
        clock_schedule(jobs->clock, jobs->clock->now, EVENT_RELEASE, NULL);
    PUSH(jobs->arena, jobs->holds->freed, job);
}

static void arrive(struct jobs *jobs, size_t index)
{
    struct hold *hold = &jobs->holds->of_node[index];
    jobs->holds->held--;
    hold->stage = HOLD_ARRIVED;
    hold->job = job_create(jobs, index);
    hold->phase = hold->job->phase;
    hold->job->result.was_held = hold->was_held;
    job_arrive(jobs, hold->job, hold->place);
}

/* As in Slurm, a throttled task has its array's place in line, and grows older while it is held. */
static void admit(struct jobs *jobs, size_t job)
{
    struct hold *hold = &jobs->holds->of_node[job];
    struct throttle *throttle = throttle_of(jobs, job);
    hold->place = job_take_place(jobs);
    if (!throttle || throttle->taken < links_throttle(jobs->workload->links, job)) {
        if (throttle)
            throttle->taken++;
        arrive(jobs, job);
        return;
    }
    hold->stage = HOLD_THROTTLED;
    hold->was_held = true;
    *(throttle->first ? &throttle->last->behind : &throttle->first) = hold;
    throttle->last = hold;
}

static void pass_slot_on(struct jobs *jobs, struct throttle *throttle)
{
    while (throttle->first && throttle->first->stage != HOLD_THROTTLED) /* cancelled, or seated */
        throttle->first = throttle->first->behind;
    if (!throttle->first) {
        throttle->taken--;
        return;
    }
    throttle->first->stage = HOLD_SEATED;
    set_free(jobs, (size_t)(throttle->first - jobs->holds->of_node));
}

void dependencies_come_due(struct jobs *jobs, size_t job)
{
    struct hold *hold = &jobs->holds->of_node[job];
    jobs->holds->held++;
    hold->stage = HOLD_LINKED;
    hold->was_held = hold->fired < node_at(jobs, job)->awaited;
    if (jobs->workload->trace->jobs.items[job].never_started && !cancel_set_time(jobs, job))
        return;
    if (!hold->was_held)
        admit(jobs, job);
}

static int by_number(const void *left, const void *right)
{
    size_t a = *(const size_t *)left;
    size_t b = *(const size_t *)right;
    return (a > b) - (a < b);
}

/* One that is refused may free others, which then come at this instant's next turn. */
void dependencies_release(struct jobs *jobs)
{
    struct holds *holds = jobs->holds;
    size_t count = holds->freed.count;
    if (!count)
        return;
    struct arena *scratch = arena_child(jobs->arena);
    size_t *freed = arena_copy(scratch, holds->freed.items, count, sizeof *freed);
    holds->freed.count = 0;
    qsort(freed, count, sizeof *freed, by_number);
    for (size_t i = 0; i < count; i++) {
        if (holds->of_node[freed[i]].stage == HOLD_SEATED)
            arrive(jobs, freed[i]);
        else if (holds->of_node[freed[i]].stage == HOLD_LINKED)
            admit(jobs, freed[i]);
    }
    arena_destroy(scratch);
}

static void count_link(struct jobs *jobs, size_t node)
{
    struct hold *hold = &jobs->holds->of_node[node];
    if (++hold->fired != node_at(jobs, node)->awaited)
        return;
    if (node >= jobs->workload->trace->jobs.count)
        PUSH(jobs->arena, jobs->holds->opened, node);
    else if (hold->stage == HOLD_LINKED)
        set_free(jobs, node);
}

static void fire_links(struct jobs *jobs, size_t node, bool of_start, bool of_end)
{
    for (const struct link *link = node_at(jobs, node)->links; link; link = link->next) {
        if (!(link->at_start ? of_start : of_end))
            continue;
        jobs->coming += link->delay > 0;
        if (link->delay)
            clock_schedule_for_site(jobs->clock, jobs->clock->now + link->delay, EVENT_LINK,
                                    link->to);
        else
            count_link(jobs, link->to);
    }
}

/* A loop, since a singleton's line of joints may be as long as the trace. */
static void fire_joints(struct jobs *jobs)
{
    while (jobs->holds->opened.count)
        fire_links(jobs, jobs->holds->opened.items[--jobs->holds->opened.count], true, true);
}

void dependencies_fire(struct jobs *jobs, size_t node)
{
    jobs->coming--;
    count_link(jobs, node);
    fire_joints(jobs);
}

void dependencies_note_start(struct jobs *jobs, const struct job_record *job)
{
    fire_links(jobs, job->info.index, true, false);
    fire_joints(jobs);
}

void dependencies_note_end(struct jobs *jobs, const struct job_record *job)
{
    struct hold *hold = &jobs->holds->of_node[job->info.index];
    struct throttle *throttle = throttle_of(jobs, job->info.index);
    bool has_slot = hold->stage >= HOLD_SEATED;
    jobs->holds->held -= hold->stage != HOLD_ARRIVED;
    hold->stage = HOLD_ENDED;
    if (throttle && has_slot)
        pass_slot_on(jobs, throttle);
    fire_links(jobs, job->info.index, !job->info.starts, true);
    fire_joints(jobs);
}

/* A trace with a ring is refused, but joining its preempted attempts can close one. */
void dependencies_break_ring(struct jobs *jobs)
{
    size_t job = 0;
    while (jobs->holds->of_node[job].stage != HOLD_LINKED)
        job++;
    admit(jobs, job);
}
