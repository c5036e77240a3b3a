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

static void clear_node(struct jobs *jobs, int node)
{
    const node_job_list *node_jobs = &jobs->plan->node_jobs[node];
    while (node_jobs->count) {
        struct job_record *job = node_jobs->items[0].job;
        if (job->state == JOB_CLAIMING)
            claims_cancel(jobs, job);
        else
            job_fail(jobs, job);
    }
}

static void switch_node(struct jobs *jobs, int node, int step, bool planned)
{
    clear_node(jobs, node);
    if (resources_close_node(jobs->resources, node, step))
        jobs->fleet.down += step * FSIM_GPU * jobs->site->nodes.items[node].gpus;
    if (!planned)
        shadow_close_node(&jobs->plan->shadow, node, step);
    reservations_clear(&jobs->plan->reservations);
    jobs->clock->cycle_wanted = jobs->clock->job_stopped = true;
}

void outages_switch(struct jobs *jobs, size_t outage, int step)
{
    const node_set *nodes = &jobs->site->cluster->outages.items[outage].nodes;
    for (size_t i = 0; i < nodes->count; i++)
        switch_node(jobs, nodes->items[i], step,
                    jobs->site->cluster->outages.items[outage].planned);
}

void outages_fail(struct jobs *jobs, int node)
{
    fsim_time repaired = fsim_after(jobs->clock->now, jobs->site->cluster->failures.repair);
    switch_node(jobs, node, 1, false);
    if (repaired != FSIM_NEVER)
        clock_schedule_for_site(jobs->clock, repaired, EVENT_REPAIR, (size_t)node);
}

void outages_repair(struct jobs *jobs, int node)
{
    switch_node(jobs, node, -1, false);
    schedule_failure(jobs, node, jobs->clock->now);
}
