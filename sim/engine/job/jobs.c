#include "engine/job/jobs.h"

#include "engine/job/dependency.h"
#include "engine/job/hetjob.h"
#include "engine/job/outages.h"
#include "engine/queue/pending_reason.h"

void jobs_init(struct jobs *jobs, struct queue *queue, struct preemption *preemption, uint64_t seed)
{
    struct plan *plan = preemption->plan;
    *jobs = (struct jobs){
        plan->arena, plan->selector->workload, plan->resources, plan->site, plan->open,
        plan->clock, queue->modules,           plan->selector,  plan,       queue,
        preemption,  .failure_seed = seed};
    shapes_init(jobs);
    hetjobs_init(jobs);
    dependencies_init(jobs);
    if (jobs->modules->rate.count)
        node_jobs_keep(plan);
    outages_init(jobs);
}

void jobs_observe(struct jobs *jobs, fsim_span span)
{
    struct fleet *fleet = &jobs->fleet;
    pending_reasons_assign(jobs->queue, fleet, span.to);
    fleet->wanted[REASON_ORDER] += jobs->starting_gpus;
    fleet->waiting += jobs->starting;
    fleet->stranded = fragmentation_gpus(&jobs->resources->fragmentation);
    fsim_gpus still_held = jobs->draining.count ? outages_still_held(jobs) : 0;
    fsim_gpus in_pool = jobs->resources->drained ? outages_down_in_pool(jobs) : 0;
    fleet->down += in_pool - still_held;
    OBSERVE(jobs, interval, span, fleet);
    fleet->down -= in_pool - still_held;
}
