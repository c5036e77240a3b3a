#include "engine/job/hetjob.h"

#include "engine/job/lifecycle.h"
#include "engine/job/start.h"
#include "engine/sched/backfill.h"

#define ANOTHER_CANNOT_START "another component of its job cannot start"

void hetjobs_init(struct replay *replay)
{
    const struct workload *workload = replay->workload;
    if (!workload->hetjob_of)
        return;
    replay->hetjobs = NEW_ARRAY(replay->arena, struct hetjob, workload->hetjob_count + 1);
    for (size_t i = 0; i < workload->trace->jobs.count; i++)
        replay->hetjobs[workload->hetjob_of[i]].size++;
}

static void refuse(struct replay *replay, struct hetjob *hetjob, const char *cause)
{
    hetjob->refusal = cause;
    while (hetjob->waiting.count) {
        struct task *task = hetjob->waiting.items[--hetjob->waiting.count];
        task->hetjob = NULL;
        lifecycle_abandon(replay, task, cause);
    }
}

void hetjobs_leave(struct replay *replay, struct task *task)
{
    struct hetjob *hetjob = task->hetjob;
    size_t at = 0;
    while (hetjob->waiting.items[at] != task)
        at++;
    hetjob->waiting.items[at] = hetjob->waiting.items[--hetjob->waiting.count];
    task->hetjob = NULL;
    refuse(replay, hetjob, ANOTHER_CANNOT_START);
}

bool hetjobs_are_deadlocked(const struct replay *replay)
{
    size_t stuck = 0;
    for (int i = 1; replay->tethers && replay->hetjobs && i <= replay->workload->hetjob_count; i++)
        if (replay->hetjobs[i].arrived < replay->hetjobs[i].size)
            stuck += replay->hetjobs[i].waiting.count;
    return stuck == replay->queue.count;
}

bool hetjobs_give_up(struct replay *replay)
{
    for (int i = 1; replay->hetjobs && i <= replay->workload->hetjob_count; i++) {
        struct hetjob *hetjob = &replay->hetjobs[i];
        if (hetjob->waiting.count && hetjob->arrived < hetjob->size) {
            refuse(replay, hetjob, ANOTHER_CANNOT_START);
            return true;
        }
    }
    return false;
}

/* Keeps the chosen placement as the member's, and takes its room from the view. */
static void seat(struct replay *replay, struct hetjob *hetjob, size_t member, struct view *view)
{
    struct placement *placement = &hetjob->placements[member];
    struct placement unused = *placement;
    *placement = replay->chosen;
    replay->chosen = unused;
    view_take(view, placement->pieces.items, placement->pieces.count);
}

static void unseat(const struct hetjob *hetjob, size_t count, struct view *view)
{
    for (size_t i = 0; i < count; i++)
        view_give(view, hetjob->placements[i].pieces.items, hetjob->placements[i].pieces.count);
}

static bool fits_the_empty_cluster(struct replay *replay, struct hetjob *hetjob)
{
    size_t seated = 0;
    for (; seated < hetjob->size; seated++) {
        const struct task *task = hetjob->waiting.items[seated];
        if (!select_best(replay, replay->empty, task, task->lane->admitted))
            break;
        seat(replay, hetjob, seated, replay->empty);
    }
    unseat(hetjob, seated, replay->empty);
    return seated == hetjob->size;
}

/* Members are placed one by one, so one that could go anywhere must not take another's only node.
 */
static bool is_choosier(const struct task *task, const struct task *other)
{
    const struct shape *a = task->lane->shape;
    const struct shape *b = other->lane->shape;
    return a->usable->count != b->usable->count ? a->usable->count < b->usable->count
                                                : a->ask > b->ask;
}

static void put_choosiest_first(struct hetjob *hetjob)
{
    struct task **members = hetjob->waiting.items;
    for (size_t i = 1; i < hetjob->size; i++) {
        struct task *task = members[i];
        size_t at = i;
        for (; at && is_choosier(task, members[at - 1]); at--)
            members[at] = members[at - 1];
        members[at] = task;
    }
}

void hetjobs_arrive(struct replay *replay, struct task *task, size_t index)
{
    int number = replay->workload->hetjob_of[index];
    struct hetjob *hetjob = &replay->hetjobs[number];
    if (!number || hetjob->size < 2)
        return;
    if (task->state == TASK_WAITING) {
        task->hetjob = hetjob;
        PUSH(replay->arena, hetjob->waiting, task);
    }
    if (task->state != TASK_WAITING || hetjob->refusal) {
        refuse(replay, hetjob, ANOTHER_CANNOT_START);
    } else if (++hetjob->arrived == hetjob->size) {
        put_choosiest_first(hetjob);
        hetjob->placements = NEW_ARRAY(replay->arena, struct placement, hetjob->size);
        if (!fits_the_empty_cluster(replay, hetjob))
            refuse(replay, hetjob, "its job's components do not fit the cluster together");
    }
}

static void cover(struct replay *replay, const struct placement *placement, int step)
{
    fsim_span span = {replay->now, fsim_after(replay->now, placement->length)};
    for (size_t i = 0; i < placement->pieces.count; i++)
        holds_cover(&replay->plan.holds, &placement->pieces.items[i], span, step);
}

static bool all_fit_now(struct replay *replay, struct hetjob *hetjob)
{
    size_t seated = 0;
    for (; seated < hetjob->size; seated++) {
        const struct task *task = hetjob->waiting.items[seated];
        if (task->blocked_in == replay->passes ||
            !plan_find(replay, task, task->lane->track->allowed, replay->now))
            break;
        seat(replay, hetjob, seated, replay->open);
        cover(replay, &hetjob->placements[seated], 1);
    }
    for (size_t i = 0; i < seated; i++)
        cover(replay, &hetjob->placements[i], -1);
    unseat(hetjob, seated, replay->open);
    return seated == hetjob->size;
}

bool hetjobs_start(struct walk *walk, struct hetjob *hetjob)
{
    struct replay *replay = walk->replay;
    if (hetjob->arrived < hetjob->size)
        return false;
    backfill_pay_all(walk);
    for (size_t i = 0; i < hetjob->size; i++) {
        struct task *task = hetjob->waiting.items[i];
        if (task->hold && task->blocked_in != replay->passes) {
            holds_remove(&replay->plan.holds, task->hold);
            walk_forget_failures(walk);
        }
    }
    if (!all_fit_now(replay, hetjob))
        return false;
    for (size_t i = 0; i < hetjob->size; i++) {
        hetjob->waiting.items[i]->hetjob = NULL;
        running_start(replay, hetjob->waiting.items[i], &hetjob->placements[i]);
    }
    return true;
}
