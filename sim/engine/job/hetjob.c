#include "engine/job/hetjob.h"

#include "engine/job/lifecycle.h"
#include "engine/job/start.h"
#include "engine/queue/priority.h"

#define ANOTHER_CANNOT_START "another component of its job cannot start"

void hetjobs_init(struct jobs *jobs)
{
    const struct workload *workload = jobs->workload;
    if (!workload->hetjob_of)
        return;
    jobs->hetjobs = NEW_ARRAY(jobs->arena, struct hetjob, workload->hetjob_count + 1);
    for (size_t i = 0; i < workload->trace->jobs.count; i++)
        jobs->hetjobs[workload->hetjob_of[i]].size++;
}

static void refuse(struct jobs *jobs, struct hetjob *hetjob, const char *cause)
{
    hetjob->refusal = cause;
    while (hetjob->waiting.count) {
        struct job_record *job = hetjob->waiting.items[--hetjob->waiting.count];
        job->hetjob = NULL;
        job_abandon(jobs, job, cause);
    }
}

void hetjobs_leave(struct jobs *jobs, struct job_record *job)
{
    struct hetjob *hetjob = job->hetjob;
    size_t at = 0;
    while (hetjob->waiting.items[at] != job)
        at++;
    hetjob->waiting.items[at] = hetjob->waiting.items[--hetjob->waiting.count];
    job->hetjob = NULL;
    refuse(jobs, hetjob, ANOTHER_CANNOT_START);
}

static bool cannot_move(const struct jobs *jobs, const struct equiv_class *equiv)
{
    for (struct treap_node *at = equiv->jobs.first; at; at = treap_next(at)) {
        struct job_record *job = OWNER_OF(at, struct job_record, in_class);
        const struct hetjob *hetjob = (job->original ? job->original : job)->hetjob;
        if (!(hetjob && hetjob->arrived < hetjob->size) && !order_is_blocked(jobs->queue, job))
            return false;
    }
    return true;
}

bool hetjobs_are_deadlocked(const struct jobs *jobs)
{
    for (size_t i = 0; i < jobs->queue->groups.count; i++)
        for (struct equiv_class *equiv = group_first_class(jobs->queue->groups.items[i]); equiv;
             equiv = group_next_class(equiv))
            if (!jobs->holds || !cannot_move(jobs, equiv))
                return false;
    return true;
}

bool hetjobs_give_up(struct jobs *jobs)
{
    for (int i = 1; jobs->hetjobs && i <= jobs->workload->hetjob_count; i++) {
        struct hetjob *hetjob = &jobs->hetjobs[i];
        if (hetjob->waiting.count && hetjob->arrived < hetjob->size) {
            refuse(jobs, hetjob, ANOTHER_CANNOT_START);
            return true;
        }
    }
    return false;
}

static void seat(const struct placement *placement, struct view *view)
{
    view_take(view, placement->pieces.items, placement->pieces.count);
}

static void unseat(const struct hetjob *hetjob, size_t count, struct view *view)
{
    for (size_t i = 0; i < count; i++)
        view_give(view, hetjob->placements[i].pieces.items, hetjob->placements[i].pieces.count);
}

static bool fits_the_empty_cluster(struct jobs *jobs, struct hetjob *hetjob)
{
    size_t seated = 0;
    for (; seated < hetjob->size; seated++) {
        const struct job_record *job = hetjob->waiting.items[seated];
        if (!select_best(jobs->selector, jobs->resources->empty, job, job->equiv->admitted,
                         &hetjob->placements[seated]))
            break;
        seat(&hetjob->placements[seated], jobs->resources->empty);
    }
    unseat(hetjob, seated, jobs->resources->empty);
    return seated == hetjob->size;
}

/* Members are placed one by one, so one that could go anywhere must not take another's only node.
 */
static bool is_choosier(const struct job_record *job, const struct job_record *other)
{
    const struct shape *a = job->shape;
    const struct shape *b = other->shape;
    return a->usable->count != b->usable->count ? a->usable->count < b->usable->count
                                                : a->ask > b->ask;
}

static void put_choosiest_first(struct hetjob *hetjob)
{
    struct job_record **members = hetjob->waiting.items;
    for (size_t i = 1; i < hetjob->size; i++) {
        struct job_record *job = members[i];
        size_t at = i;
        for (; at && is_choosier(job, members[at - 1]); at--)
            members[at] = members[at - 1];
        members[at] = job;
    }
}

void hetjobs_arrive(struct jobs *jobs, struct job_record *job, size_t index)
{
    int number = jobs->workload->hetjob_of[index];
    struct hetjob *hetjob = &jobs->hetjobs[number];
    if (!number || hetjob->size < 2)
        return;
    if (job->state == JOB_WAITING) {
        job->hetjob = hetjob;
        PUSH(jobs->arena, hetjob->waiting, job);
    }
    if (job->state != JOB_WAITING || hetjob->refusal) {
        refuse(jobs, hetjob, ANOTHER_CANNOT_START);
    } else if (++hetjob->arrived == hetjob->size) {
        put_choosiest_first(hetjob);
        hetjob->placements = NEW_ARRAY(jobs->arena, struct placement, hetjob->size);
        if (!fits_the_empty_cluster(jobs, hetjob))
            refuse(jobs, hetjob, "its job's components do not fit the cluster together");
    }
}

static void cover(struct jobs *jobs, const struct placement *placement, int step)
{
    fsim_span span = {jobs->clock->now, fsim_after(jobs->clock->now, placement->length)};
    for (size_t i = 0; i < placement->pieces.count; i++)
        reservations_cover(&jobs->plan->reservations, &placement->pieces.items[i], span, step);
}

static bool all_fit_now(struct jobs *jobs, struct hetjob *hetjob)
{
    size_t seated = 0;
    for (; seated < hetjob->size; seated++) {
        const struct job_record *job = hetjob->waiting.items[seated];
        struct placement *found =
            job->blocked_in == jobs->plan->round
                ? NULL
                : plan_find(jobs->plan, job, job->equiv->group->allowed, jobs->clock->now);
        if (!found)
            break;
        placement_swap(&hetjob->placements[seated], found);
        seat(&hetjob->placements[seated], jobs->open);
        cover(jobs, &hetjob->placements[seated], 1);
    }
    for (size_t i = 0; i < seated; i++)
        cover(jobs, &hetjob->placements[i], -1);
    unseat(hetjob, seated, jobs->open);
    return seated == hetjob->size;
}

bool hetjobs_start(struct jobs *jobs, struct hetjob *hetjob)
{
    if (!all_fit_now(jobs, hetjob))
        return false;
    for (size_t i = 0; i < hetjob->size; i++) {
        hetjob->waiting.items[i]->hetjob = NULL;
        job_start(jobs, hetjob->waiting.items[i], &hetjob->placements[i]);
    }
    return true;
}
