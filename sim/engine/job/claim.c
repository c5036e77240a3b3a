#include "engine/job/claim.h"

#include "engine/job/lifecycle.h"
#include "engine/job/start.h"

bool claims_try(struct jobs *jobs, struct task *task, option_mask options, bool owed, fsim_time *until)
{
    const struct placement *placement = preempt_make_room(jobs->preemption, task, options, owed, until);
    if (!placement)
        return false;
    queue_leave(jobs->queue, task);
    queue_join(jobs->queue, task, queue_claim_lane(jobs->queue, task->shape));
    task->state = TASK_CLAIMING;
    running_grant(jobs, task, placement);
    view_take(jobs->open, task->pieces.items, task->pieces.count);
    preemptible_hold(jobs->preemption, task, 1);
    plan_add_end(jobs->plan, task, preempt_planned_end(jobs->preemption, task));
    PUSH(jobs->arena, jobs->claims, task);
    return true;
}

static void give_up(struct jobs *jobs, struct task *task)
{
    holds_clear(&jobs->plan->holds);
    while (task->victims.count)
        claims_forget_victim(jobs->preemption, task->victims.items[task->victims.count - 1]);
    plan_remove_end(jobs->plan, task);
    preemptible_hold(jobs->preemption, task, -1);
    view_give(jobs->open, task->pieces.items, task->pieces.count);
}

void claims_cancel(struct jobs *jobs, struct task *task)
{
    size_t kept = 0;
    for (size_t i = 0; i < jobs->claims.count; i++)
        if (jobs->claims.items[i] != task)
            jobs->claims.items[kept++] = jobs->claims.items[i];
    jobs->claims.count = kept;
    give_up(jobs, task);
    modules_notify(jobs->modules, FSIM_RETURNED, task);
    lifecycle_reshape(jobs, task);
}

static bool settle(struct jobs *jobs, struct task *task)
{
    const struct placement *elsewhere = task->victims.count ? preempt_room_without_victims(jobs->preemption, task) : NULL;
    if (task->victims.count && !elsewhere)
        return false;
    give_up(jobs, task);
    if (elsewhere)
        running_adopt(jobs, task, elsewhere);
    queue_leave(jobs->queue, task);
    running_occupy(jobs, task);
    return true;
}

void claims_settle(struct jobs *jobs)
{
    size_t kept = 0;
    for (size_t i = 0; i < jobs->claims.count; i++)
        if (!settle(jobs, jobs->claims.items[i]))
            jobs->claims.items[kept++] = jobs->claims.items[i];
    jobs->claims.count = kept;
}
