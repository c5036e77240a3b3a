#include "engine/resource/outages.h"

#include "base/random.h"
#include "engine/job/stop.h"
#include "engine/preempt/preempt.h"
#include "engine/resource/fragmentation.h"
#include "engine/state.h"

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

static void schedule_failure(struct replay *replay, int node, fsim_time after)
{
    fsim_time time =
        outages_next_failure(replay->terms.arrivals.seed,
                             replay->site.cluster->failures.per_1000_node_days, node, after);
    if (time != FSIM_NEVER)
        replay_schedule_for_site(replay, time, EVENT_FAILURE, (size_t)node);
}

void outages_init(struct replay *replay)
{
    const struct cluster *cluster = replay->site.cluster;
    bool fails = cluster->failures.per_1000_node_days > 0;
    replay->goes_down = fails || cluster->outages.count;
    if (replay->goes_down)
        residents_keep(replay);
    for (size_t i = 0; i < cluster->outages.count; i++) {
        fsim_span span = cluster->outages.items[i].span;
        replay_schedule_for_site(replay, span.from, EVENT_OUTAGE, i);
        if (span.to != FSIM_NEVER)
            replay_schedule_for_site(replay, span.to, EVENT_RESTORE, i);
    }
    for (int node = 0; fails && node < replay->site.node_count; node++)
        schedule_failure(replay, node, replay->workload->submits.from);
}

static void clear_node(struct replay *replay, int node)
{
    const resident_list *residents = &replay->residents[node];
    while (residents->count) {
        struct task *task = residents->items[0].task;
        if (task->state == TASK_CLAIMING)
            claims_cancel(replay, task);
        else
            stopping_fail(replay, task);
    }
}

static void switch_node(struct replay *replay, int node, int step, bool planned)
{
    clear_node(replay, node);
    bool was_down = replay->real->rooms[node].closed;
    view_close_node(replay->real, node, step);
    if (replay->open != replay->real)
        view_close_node(replay->open, node, step);
    if (was_down != (replay->real->rooms[node].closed > 0))
        replay->fleet.down += step * FSIM_GPU * replay->site.nodes.items[node].gpus;
    fragmentation_update(replay, &(piece_list){&(struct piece){.node = node}, 1});
    if (!planned)
        foresight_close_node(&replay->plan.foresight, node, step);
    holds_clear(&replay->plan.holds);
    replay->pass_wanted = replay->job_stopped = true;
}

void outages_switch(struct replay *replay, size_t outage, int step)
{
    const node_set *nodes = &replay->site.cluster->outages.items[outage].nodes;
    for (size_t i = 0; i < nodes->count; i++)
        switch_node(replay, nodes->items[i], step,
                    replay->site.cluster->outages.items[outage].planned);
}

void outages_fail(struct replay *replay, int node)
{
    fsim_time repaired = fsim_after(replay->now, replay->site.cluster->failures.repair);
    switch_node(replay, node, 1, false);
    if (repaired != FSIM_NEVER)
        replay_schedule_for_site(replay, repaired, EVENT_REPAIR, (size_t)node);
}

void outages_repair(struct replay *replay, int node)
{
    switch_node(replay, node, -1, false);
    schedule_failure(replay, node, replay->now);
}
