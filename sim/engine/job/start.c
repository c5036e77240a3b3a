#include "engine/job/start.h"

#include "engine/job/copies.h"
#include "engine/job/dependency.h"
#include "engine/job/segment.h"
#include "engine/preempt/running_list.h"
#include "engine/select/slowdown.h"

#include <string.h>

void job_adopt(struct jobs *jobs, struct job_record *job, const struct placement *placement)
{
    size_t count = placement->pieces.count;
    job->only_piece = placement->pieces.items[0];
    job->pieces = (piece_list){&job->only_piece, count};
    if (count > 1) {
        RESERVE(jobs->arena, job->many_pieces, count);
        job->pieces.items =
            memcpy(job->many_pieces.items, placement->pieces.items, count * sizeof(struct piece));
    }
    job->spread = placement->spread;
}

void job_grant(struct jobs *jobs, struct job_record *job, const struct placement *placement)
{
    job_adopt(jobs, job, placement);
    job->option = placement->option;
    job->info.held_gpus = job->option->gpus;
    job->info.held_model = job->option->model;
    preemptible_touch(jobs->preemption, job);
    modules_notify(jobs->modules, FSIM_GRANTED, job);
}

static void count_start(struct jobs *jobs, struct job_record *job)
{
    struct job_result *result = &job->result;
    job->info.started_at = jobs->clock->now;
    if (!job->info.starts++)
        result->first_start = jobs->clock->now;
    if (jobs->holds && job->info.starts == 1)
        dependencies_note_start(jobs, job);
    if (job->was_released)
        result->waited_again += jobs->clock->now - job->info.queued_at;
    job->work_start = jobs->clock->now + job->restart;
}

static void begin(struct jobs *jobs, struct job_record *job)
{
    job_enter(job, JOB_RUNNING);
    count_start(jobs, job);
    running_link(&jobs->latest_started, job, AMONG_ALL, jobs->modules->victims.count);
    if (jobs->preemption->preemptible.module)
        preemptible_add(jobs->preemption, job);
    segments_begin(jobs, job);
    if (job->estimate < job->limit && job->in_plan.length < job->limit_end)
        clock_schedule(jobs->clock, job->in_plan.length, EVENT_OUTLIVED, job);
    if (jobs->modules->rate.count)
        segments_divide_gpu(jobs, job);
    modules_notify(jobs->modules, FSIM_STARTED, job);
}

void job_count_starting(struct jobs *jobs, const struct job_record *job, int step)
{
    preemptible_hold(jobs->preemption, job, step);
    jobs->starting += (size_t)step;
    jobs->starting_gpus += step * job->info.held_gpus;
    jobs->fleet.down += step * FSIM_GPU * job->grant.reconfiguring;
    OBSERVE(jobs, queued, jobs->clock->now, &job->info, step * job->info.held_gpus);
}

void job_begin_reconfigured(struct jobs *jobs, struct job_record *job)
{
    job_count_starting(jobs, job, -1);
    begin(jobs, job);
}

void job_occupy(struct jobs *jobs, struct job_record *job)
{
    fsim_time ready = resources_take(jobs->resources, &job->pieces, &job->grant, jobs->clock->now);
    job_tell_held(jobs, job, 1);
    jobs->holding++;
    job->phase++;
    job->result.slipped |= jobs->clock->now > job->promised;
    job->pace = pace_granted(jobs->selector, job);
    double slowdown = pace_planned(jobs->selector, job, job->option) * job->spread;
    job->limit_end = fsim_after(ready, plan_length(job, job->limit, slowdown));
    plan_add_end(jobs->plan, job, fsim_after(ready, plan_length(job, job->estimate, slowdown)));
    if (ready == jobs->clock->now) {
        begin(jobs, job);
        return;
    }
    job_enter(job, JOB_STARTING);
    job->work_start = ready;
    job->result.waited[REASON_ORDER] += ready - jobs->clock->now;
    job_count_starting(jobs, job, 1);
    clock_schedule(jobs->clock, ready, EVENT_BEGIN, job);
}

void job_start(struct jobs *jobs, struct job_record *job, const struct placement *placement)
{
    if (job_waits_elsewhere_too(job))
        job = copies_choose(jobs, job);
    job_tell_queued(jobs, job, -1);
    queue_leave(jobs->queue, job);
    job_grant(jobs, job, placement);
    job_occupy(jobs, job);
}

void job_outlive_estimate(struct jobs *jobs, struct job_record *job)
{
    job->unclaimed_end = job->limit_end;
    plan_move_end(jobs->plan, job,
                  job->claimant ? time_min(job->limit_end, job->leaves_at) : job->limit_end,
                  job->closes_devices);
    jobs->clock->cycle_wanted = true;
}

fsim_time job_rent(struct jobs *jobs, struct job_record *job, fsim_time longest)
{
    fsim_time length = job->restart + llround((double)job->recording.length - job->saved);
    if (job->state != JOB_WAITING || job->hetjob || job->original || length > longest)
        return -1;
    job_withdraw(jobs, job);
    jobs->clock->cycle_wanted = true;
    job_enter(job, JOB_RENTED);
    job->phase++;
    job->option = NULL;
    job->pieces.count = 0;
    job->info.held_gpus = 0;
    job->pace = (struct pace){1, 1};
    job->deadline = FSIM_NEVER;
    count_start(jobs, job);
    segments_begin(jobs, job);
    modules_notify(jobs->modules, FSIM_RENTED, job);
    return length;
}
