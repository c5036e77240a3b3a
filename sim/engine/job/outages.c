#include "engine/job/outages.h"
#include "engine/job/claim.h"

#include "base/random.h"
#include "engine/job/stop.h"

#include <gsl/gsl_cdf.h>

/* Each draw depends on the seed, the node and the time alone, so that every policy meets the same
 * failures, whatever nodes it adds. */
fsim_time outages_next_failure(uint64_t replay_seed, double per_1000_node_days, int node,
                               fsim_time after)
{
    enum { FAILURE_STREAM = 1, MANTISSA_BITS = 53 };
    uint64_t seed = random_branch(replay_seed, FAILURE_STREAM);
    uint64_t bits = random_branch(random_branch(seed, (uint64_t)node), (uint64_t)after);
    double mean = 1000 * (double)FSIM_DAY / per_1000_node_days;
    double gap = gsl_cdf_exponential_Pinv(
        ldexp((double)(bits >> (64 - MANTISSA_BITS)), -MANTISSA_BITS), mean);
    return gap < (double)TIME_LIMIT ? after + 1 + (fsim_time)gap : FSIM_NEVER;
}

static void schedule_failure(struct jobs *jobs, int node, fsim_time after)
{
    fsim_time time = outages_next_failure(
        jobs->failure_seed, jobs->site->cluster->failures.per_1000_node_days, node, after);
    if (time != FSIM_NEVER)
        clock_schedule_for_site(jobs->clock, time, EVENT_FAILURE, (size_t)node);
}

void outages_init(struct jobs *jobs)
{
    const struct cluster *cluster = jobs->site->cluster;
    bool fails = cluster->failures.per_1000_node_days > 0;
    jobs->goes_down = fails || cluster->outages.count;
    if (jobs->goes_down)
        node_jobs_keep(jobs->plan);
    for (size_t i = 0; i < cluster->outages.count; i++) {
        fsim_span span = cluster->outages.items[i].span;
        clock_schedule_for_site(jobs->clock, span.from, EVENT_OUTAGE, i);
        if (span.to != FSIM_NEVER)
            clock_schedule_for_site(jobs->clock, span.to, EVENT_RESTORE, i);
    }
    for (int node = 0; fails && node < jobs->site->node_count; node++)
        schedule_failure(jobs, node, jobs->workload->submits.from);
}

/* A drain lets the jobs that have begun go on, but a claim is yet to begin. */
static void clear_node(struct jobs *jobs, int node, bool drains)
{
    const node_job_list *node_jobs = &jobs->plan->node_jobs[node];
    for (size_t i = 0; i < node_jobs->count;) {
        struct job_record *job = node_jobs->items[i].job;
        bool runs_on = drains && job->state != JOB_CLAIMING;
        if (job->state == JOB_CLAIMING)
            claims_cancel(jobs, job);
        else if (!runs_on)
            job_fail(jobs, job);
        i = runs_on ? i + 1 : 0;
    }
}

static void note_draining(struct jobs *jobs, int node, bool is_closed)
{
    if (is_closed && jobs->plan->node_jobs[node].count)
        PUSH(jobs->arena, jobs->draining, node);
    for (size_t i = jobs->draining.count; !is_closed && i--;)
        if (jobs->draining.items[i] == node)
            jobs->draining.items[i] = jobs->draining.items[--jobs->draining.count];
}

static void plan_again(struct jobs *jobs)
{
    reservations_clear(&jobs->plan->reservations);
    jobs->clock->cycle_wanted = jobs->clock->room_came_free = true;
}

/* `outage` is NULL for a failure. */
static void switch_node(struct jobs *jobs, int node, int step, const struct outage *outage)
{
    if (step > 0)
        clear_node(jobs, node, outage && outage->drain);
    if (resources_close_node(jobs->resources, node, step)) {
        jobs->fleet.down += step * FSIM_GPU * jobs->site->nodes.items[node].gpus;
        note_draining(jobs, node, step > 0);
    }
    if (!outage || !outage->planned)
        shadow_close_node(&jobs->plan->shadow, node, step);
    plan_again(jobs);
}

static void switch_part_of_pool(struct jobs *jobs, int units, int step)
{
    if (step > 0)
        clear_node(jobs, 0, true);
    plan_drain_pool(jobs->plan, units, step);
    plan_again(jobs);
}

void outages_switch(struct jobs *jobs, size_t index, int step)
{
    const struct outage *outage = &jobs->site->cluster->outages.items[index];
    if (outage->gpus)
        switch_part_of_pool(jobs, outage->gpus, step);
    for (size_t i = 0; !outage->gpus && i < outage->nodes.count; i++)
        switch_node(jobs, outage->nodes.items[i], step, outage);
}

static fsim_gpus still_held(const struct node_job *resident)
{
    const struct job_record *job = resident->job;
    if (job->state == JOB_STARTING) /* and counted as down already */
        return FSIM_GPU *
               time_min(job->grant.reconfiguring, time_max(piece_whole(resident->piece), 1));
    return job->pieces.count == 1 ? job->segment.gpus : piece_gpus(resident->piece);
}

fsim_gpus outages_still_held(struct jobs *jobs)
{
    fsim_gpus gpus = 0;
    for (size_t i = jobs->draining.count; i--;) {
        const node_job_list *residents = &jobs->plan->node_jobs[jobs->draining.items[i]];
        for (size_t at = 0; at < residents->count; at++)
            gpus += still_held(&residents->items[at]);
        if (!residents->count)
            jobs->draining.items[i] = jobs->draining.items[--jobs->draining.count];
    }
    return gpus;
}

fsim_gpus outages_down_in_pool(const struct jobs *jobs)
{
    const struct room *pool = jobs->resources->real->rooms;
    return pool->closed ? 0 : FSIM_GPU * (jobs->resources->drained + time_min(pool->whole, 0));
}

void outages_fail(struct jobs *jobs, int node)
{
    fsim_time repaired = fsim_after(jobs->clock->now, jobs->site->cluster->failures.repair);
    switch_node(jobs, node, 1, NULL);
    if (repaired != FSIM_NEVER)
        clock_schedule_for_site(jobs->clock, repaired, EVENT_REPAIR, (size_t)node);
}

void outages_repair(struct jobs *jobs, int node)
{
    switch_node(jobs, node, -1, NULL);
    schedule_failure(jobs, node, jobs->clock->now);
}
