#include "engine/sched/cycle.h"

#include "engine/preempt/preempt.h"
#include "engine/sched/backfill.h"
#include "engine/sched/candidates.h"
#include "engine/sched/try_job.h"

/* The first job that does not fit is promised a time, by which a slipped start is known. */
static bool owes_a_promise(const struct walk *walk, const struct task *task)
{
    return walk->blocker && !walk->any_blocked && task->promised == FSIM_NEVER;
}

static void walk_queue(struct walk *walk, enum walk_scope scope)
{
    struct replay *replay = walk->replay;
    walk->scope = scope;
    walk->has_passed = false;
    walk_forget_failures(walk);
    while (replay->queue.count && !walk->outdated && walk->tested < walk->terms->most_jobs) {
        candidates_refresh(walk);
        bool worthwhile = walk->terms->keep_reservations || candidates_have_hope(walk);
        if (!worthwhile && (walk->any_blocked || !walk->blocker))
            return;
        struct task *task = candidates_next(walk);
        if (!task)
            return;
        if (!walk->has_passed && !replay->modules.order.count && !replay->queue.has_gates)
            replay->queue.head_is_promised = task->promised != FSIM_NEVER;
        if (!worthwhile && !owes_a_promise(walk, task)) {
            walk->any_blocked = true;
            return;
        }
        try_job(walk, task);
    }
}

static void make_round(struct walk *walk, const struct module *blocker)
{
    struct replay *replay = walk->replay;
    walk->blocker = blocker;
    do {
        replay->passes++;
        replay->plan.owed.count = replay->plan.paid = 0;
        walk->outdated = walk->any_blocked = walk->any_reserved = false;
        walk->tested = 0;
        walk_queue(walk, walk->terms->owed_first ? WALK_OWED : WALK_ALL);
        if (walk->terms->owed_first)
            walk_queue(walk, WALK_REST);
    } while (walk->outdated);
    backfill_close(walk);
}

static void ask_terms(struct replay *replay, fsim_pass *terms)
{
    *terms = (fsim_pass){.walk = true,
                         .most_jobs = INT64_MAX,
                         .most_jobs_of_user = INT64_MAX,
                         .horizon = FSIM_NEVER};
    for (size_t i = 0; i < replay->modules.pass.count; i++) {
        const struct module *module = replay->modules.pass.each[i];
        module->hooks->pass(module->self, terms);
        if (terms->horizon <= 0 || terms->most_jobs <= 0 ||
            (uint64_t)terms->resolution > TIME_LIMIT || (uint64_t)terms->release > TIME_LIMIT)
            module_fault(module, "gave a pass a bound that is out of range");
    }
    terms->keep_reservations &= !terms->whole_nodes && !terms->strict;
    if (!terms->keep_reservations)
        holds_clear(&replay->plan.holds);
    /* Jobs that missed their kept reservations could stand in each other's way for ever. */
    const hold_list *kept = &replay->plan.holds.by_start;
    terms->walk |= kept->count && kept->items[0]->from <= replay->now;
    replay->plan.holds.whole_nodes = terms->whole_nodes;
}

/* Many passes find no room for any job, and are over at a glance. */
static bool is_needless(const struct replay *replay, const fsim_pass *terms)
{
    const struct queue *queue = &replay->queue;
    if (terms->keep_reservations || terms->evict_for_all || terms->evict_for_owed ||
        (replay->modules.blocker && !queue->head_is_promised))
        return false;
    for (size_t i = 0; i < queue->tracks.count; i++)
        if (queue->tracks.items[i]->ask <= replay->open->free)
            return false;
#ifdef CHECK_CACHES
    const struct task *head = NULL;
    for (size_t i = 0; i < queue->tracks.count; i++) {
        const struct task *first = track_sample(queue->tracks.items[i]);
        head = head && head->standing.ticket < first->standing.ticket ? head : first;
    }
    ENSURE(!replay->modules.blocker || (head && head->promised != FSIM_NEVER));
#endif
    return true;
}

void cycle_run(struct replay *replay)
{
    bool lifting = replay->job_stopped;
    replay->pass_wanted = replay->job_stopped = false;
    claims_settle(replay);
    if (!replay->queue.count)
        return;
    ask_terms(replay, &replay->plan.terms);
    replay->job_stopped |= lifting && !replay->plan.terms.walk && !replay->plan.terms.plan;
    if (is_needless(replay, &replay->plan.terms))
        return;
    struct walk walk = {replay, &replay->plan.terms, .lifting = lifting};
    walk.evicts = walk.terms->evict_for_all || walk.terms->evict_for_owed;
    walk.counts_tests =
        walk.terms->most_jobs != INT64_MAX || walk.terms->most_jobs_of_user != INT64_MAX;
    replay->walking = true;
    if (walk.terms->walk)
        make_round(&walk, walk.terms->strict ? NULL : replay->modules.blocker);
    if (walk.terms->plan)
        make_round(&walk, replay->modules.blocker);
    replay->walking = false;
}
