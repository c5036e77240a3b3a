#include "engine/job/hetjob.h"

#include "engine/job/lifecycle.h"
#include "engine/sched/backfill.h"
#include "engine/job/start.h"

#define ANOTHER_CANNOT_START "another component of its job cannot start"

void parties_init(struct replay *replay)
{
    const struct workload *workload = replay->workload;
    if (!workload->party_of)
        return;
    replay->parties = NEW_ARRAY(replay->arena, struct party, workload->party_count + 1);
    for (size_t i = 0; i < workload->trace->jobs.count; i++)
        replay->parties[workload->party_of[i]].size++;
}

static void refuse(struct replay *replay, struct party *party, const char *cause)
{
    party->refusal = cause;
    while (party->waiting.count) {
        struct task *task = party->waiting.items[--party->waiting.count];
        task->party = NULL;
        life_abandon(replay, task, cause);
    }
}

void parties_leave(struct replay *replay, struct task *task)
{
    struct party *party = task->party;
    size_t at = 0;
    while (party->waiting.items[at] != task)
        at++;
    party->waiting.items[at] = party->waiting.items[--party->waiting.count];
    task->party = NULL;
    refuse(replay, party, ANOTHER_CANNOT_START);
}

bool parties_give_up(struct replay *replay)
{
    for (int i = 1; replay->parties && i <= replay->workload->party_count; i++) {
        struct party *party = &replay->parties[i];
        if (party->waiting.count && party->arrived < party->size) {
            refuse(replay, party, ANOTHER_CANNOT_START);
            return true;
        }
    }
    return false;
}

/* Keeps the chosen placement as the member's, and takes its room from the view. */
static void seat(struct replay *replay, struct party *party, size_t member, struct view *view)
{
    struct placement *placement = &party->placements[member];
    struct placement unused = *placement;
    *placement = replay->chosen;
    replay->chosen = unused;
    view_take(view, placement->pieces.items, placement->pieces.count);
}

static void unseat(const struct party *party, size_t count, struct view *view)
{
    for (size_t i = 0; i < count; i++)
        view_give(view, party->placements[i].pieces.items, party->placements[i].pieces.count);
}

static bool fits_the_empty_cluster(struct replay *replay, struct party *party)
{
    size_t seated = 0;
    for (; seated < party->size; seated++) {
        const struct task *task = party->waiting.items[seated];
        if (!placing_best(replay, replay->empty, task, task->lane->admitted))
            break;
        seat(replay, party, seated, replay->empty);
    }
    unseat(party, seated, replay->empty);
    return seated == party->size;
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

static void put_choosiest_first(struct party *party)
{
    struct task **members = party->waiting.items;
    for (size_t i = 1; i < party->size; i++) {
        struct task *task = members[i];
        size_t at = i;
        for (; at && is_choosier(task, members[at - 1]); at--)
            members[at] = members[at - 1];
        members[at] = task;
    }
}

void parties_arrive(struct replay *replay, struct task *task, size_t index)
{
    int number = replay->workload->party_of[index];
    struct party *party = &replay->parties[number];
    if (!number || party->size < 2)
        return;
    if (task->state == TASK_WAITING) {
        task->party = party;
        PUSH(replay->arena, party->waiting, task);
    }
    if (task->state != TASK_WAITING || party->refusal) {
        refuse(replay, party, ANOTHER_CANNOT_START);
    } else if (++party->arrived == party->size) {
        put_choosiest_first(party);
        party->placements = NEW_ARRAY(replay->arena, struct placement, party->size);
        if (!fits_the_empty_cluster(replay, party))
            refuse(replay, party, "its job's components do not fit the cluster together");
    }
}

static void cover(struct replay *replay, const struct placement *placement, int step)
{
    fsim_span span = {replay->now, fsim_after(replay->now, placement->length)};
    for (size_t i = 0; i < placement->pieces.count; i++)
        holds_cover(&replay->plan.holds, &placement->pieces.items[i], span, step);
}

static bool all_fit_now(struct replay *replay, struct party *party)
{
    size_t seated = 0;
    for (; seated < party->size; seated++) {
        const struct task *task = party->waiting.items[seated];
        if (task->blocked_in == replay->passes ||
            !plan_find(replay, task, task->lane->track->allowed, replay->now))
            break;
        seat(replay, party, seated, replay->open);
        cover(replay, &party->placements[seated], 1);
    }
    for (size_t i = 0; i < seated; i++)
        cover(replay, &party->placements[i], -1);
    unseat(party, seated, replay->open);
    return seated == party->size;
}

bool parties_start(struct walk *walk, struct party *party)
{
    struct replay *replay = walk->replay;
    if (party->arrived < party->size)
        return false;
    reserving_pay_all(walk);
    for (size_t i = 0; i < party->size; i++) {
        struct task *task = party->waiting.items[i];
        if (task->hold && task->blocked_in != replay->passes) {
            holds_remove(&replay->plan.holds, task->hold);
            replay->walks++;
        }
    }
    if (!all_fit_now(replay, party))
        return false;
    for (size_t i = 0; i < party->size; i++) {
        party->waiting.items[i]->party = NULL;
        running_start(replay, party->waiting.items[i], &party->placements[i]);
    }
    return true;
}
