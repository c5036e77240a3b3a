#include "engine/sched/cycle.h"

#include "engine/job/claim.h"
#include "engine/sched/backfill.h"
#include "engine/sched/candidates.h"
#include "engine/sched/gather.h"
#include "engine/sched/try_job.h"

#include <string.h>

/* The first job that does not fit is promised a time, by which a slipped start is known. */
static bool owes_a_promise(const struct scheduler *sched, const struct job_record *job)
{
    return sched->blocker && !sched->any_blocked && job->promised == FSIM_NEVER;
}

static bool some_job_may_start(struct scheduler *sched)
{
    struct request_group *group;
    while ((group = candidates_hopeful(sched)) && try_to_rule_out(sched, group)) {
    }
    return group;
}

static void scan_queue(struct scheduler *sched, enum scan_scope scope)
{
    sched->scope = scope;
    sched->has_passed = false;
    scan_forget_failures(sched);
    while (sched->queue->count && !sched->outdated && sched->tested < sched->terms->most_jobs) {
        candidates_refresh(sched);
        bool worthwhile = sched->terms->keep_reservations || some_job_may_start(sched);
        if (!worthwhile && (sched->any_blocked || !sched->blocker))
            return;
        struct job_record *job = candidates_next(sched);
        if (!job)
            return;
        if (!sched->has_passed && !sched->modules->order.count && !sched->queue->has_gates)
            sched->queue->head_is_promised = job->promised != FSIM_NEVER;
        if (!worthwhile && !owes_a_promise(sched, job)) {
            sched->any_blocked = true;
            return;
        }
        if (!sched->gathers || !gather_before(sched, job))
            try_job(sched, job);
    }
}

static void make_round(struct scheduler *sched, const struct module *blocker)
{
    sched->blocker = blocker;
    sched->queue->most_tasks =
        blocker && sched->queue->array_numbers ? sched->terms->most_tasks : 0;
    sched->gathers = blocker && blocker->hooks->flags & FSIM_GATHERS;
    do {
        sched->plan->round++;
        sched->deferred.count = sched->made = 0;
        sched->outdated = sched->any_blocked = sched->any_reserved = sched->passes_over = false;
        sched->tested = 0;
        scan_queue(sched, sched->terms->owed_first ? SCAN_OWED : SCAN_ALL);
        if (sched->terms->owed_first)
            scan_queue(sched, SCAN_REST);
        sched->plan->advance.withholds = false;
    } while (sched->outdated);
    if (sched->gathers)
        gather_rest(sched);
    backfill_close(sched);
}

static struct premises premises_of(const struct scheduler *sched)
{
    const fsim_pass *terms = sched->terms;
    return (struct premises){sched->open->changes + sched->queue->changes +
                                 sched->queue->keys_epoch,
                             terms->most_jobs,
                             terms->most_jobs_of_user,
                             terms->most_tasks,
                             terms->horizon,
                             terms->resolution,
                             terms->release};
}

/* Between most of Slurm's backfills nothing happens, and the next would again start nobody. */
static void plan_unless_repeated(struct scheduler *sched)
{
    struct plan *plan = sched->plan;
    struct premises premises = premises_of(sched);
    bool repeats = scan_is_plain(sched) && sched->clock->now < plan->steady_until &&
                   !memcmp(&premises, &sched->premises, sizeof premises);
#ifndef CHECK_CACHES
    if (repeats)
        return;
#endif
    sched->premises = premises;
    plan->steady_until = scan_is_plain(sched) ? FSIM_NEVER : TIME_UNKNOWN;
    make_round(sched, sched->modules->blocker);
    ENSURE(!repeats || premises_of(sched).changes == premises.changes);
}

static void ask_terms(struct scheduler *sched, fsim_pass *terms)
{
    *terms = (fsim_pass){.walk = true,
                         .most_jobs = INT64_MAX,
                         .most_jobs_of_user = INT64_MAX,
                         .horizon = FSIM_NEVER};
    for (size_t i = 0; i < sched->modules->pass.count; i++) {
        const struct module *module = sched->modules->pass.each[i];
        module->hooks->pass(module->self, terms);
        if (terms->horizon <= 0 || terms->most_jobs <= 0 || terms->most_tasks < 0 ||
            (uint64_t)terms->resolution > TIME_LIMIT || (uint64_t)terms->release > TIME_LIMIT)
            module_fault(module, "gave a pass a bound that is out of range");
    }
    terms->keep_reservations &= !terms->whole_nodes && !terms->strict;
    if (!terms->keep_reservations)
        reservations_clear(&sched->plan->reservations);
    /* Jobs that missed their kept reservations could stand in each other's way for ever. */
    const reservation_list *kept = &sched->plan->reservations.by_start;
    terms->walk |= kept->count && kept->items[0]->from <= sched->clock->now;
    sched->plan->reservations.whole_nodes = terms->whole_nodes;
}

/* Many cycles find no room for any job, and are over at a glance. */
static bool is_needless(const struct scheduler *sched, const fsim_pass *terms)
{
    const struct queue *queue = sched->queue;
    if (terms->keep_reservations || terms->evict_for_all || terms->evict_for_owed ||
        sched->modules->flags & FSIM_GATHERS ||
        (sched->modules->blocker && !queue->head_is_promised))
        return false;
    for (size_t i = 0; i < queue->groups.count; i++)
        if (queue->groups.items[i]->ask <= sched->open->free)
            return false;
#ifdef CHECK_CACHES
    const struct job_record *head = NULL;
    for (size_t i = 0; i < queue->groups.count; i++) {
        const struct job_record *first = group_sample(queue->groups.items[i]);
        head = head && head->sort_key.sequence < first->sort_key.sequence ? head : first;
    }
    ENSURE(!sched->modules->blocker || (head && head->promised != FSIM_NEVER));
#endif
    return true;
}

void cycle_init(struct scheduler *sched, struct jobs *jobs)
{
    const fsim_census *census = &jobs->modules->census;
    *sched = (struct scheduler){jobs->arena, jobs->open,  jobs->clock, jobs->modules,
                                jobs->plan,  jobs->queue, jobs,        &jobs->plan->terms};
    sched->partitions = NEW_ARRAY(jobs->arena, struct partition_scan,
                                  census->partitions + jobs->workload->confinements.queues);
    sched->users = NEW_ARRAY(jobs->arena, struct user_scan, census->users);
}

void cycle_run(struct scheduler *sched)
{
    bool compressing = sched->clock->room_came_free;
    sched->clock->cycle_wanted = sched->clock->room_came_free = false;
    if (compressing)
        sched->plan->steady_until = TIME_UNKNOWN;
    if (sched->gatherers.count)
        gather_review(sched);
    claims_settle(sched->jobs);
    if (!sched->queue->count)
        return;
    ask_terms(sched, &sched->plan->terms);
    sched->clock->room_came_free |= compressing && !sched->terms->walk && !sched->terms->plan;
    if (is_needless(sched, sched->terms))
        return;
    sched->compressing = compressing;
    sched->presumes = false;
    sched->evicts = sched->terms->evict_for_all || sched->terms->evict_for_owed;
    sched->counts_tests =
        sched->terms->most_jobs != INT64_MAX || sched->terms->most_jobs_of_user != INT64_MAX;
    sched->queue->scanning = true;
    if (sched->terms->walk)
        make_round(sched, sched->terms->strict ? NULL : sched->modules->blocker);
    if (sched->terms->plan)
        plan_unless_repeated(sched);
    sched->queue->scanning = false;
}
