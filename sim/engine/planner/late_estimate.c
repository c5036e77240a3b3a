#include "engine/planner/late_estimate.h"

#include "engine/planner/plan.h"

static fsim_time last_release_by(const struct shadow *shadow, fsim_time time)
{
    int at = shadow->stage_count - 1;
    while (shadow->stages[at].time > time)
        at--;
    return shadow->stages[at].time;
}

static void bar_from(struct plan *plan, const struct job_record *job, fsim_time time,
                     fsim_time length)
{
    fsim_span span = {time, fsim_after(time, length)};
    node_timeline_bar(plan, span);
    advance_bar(plan, &job->info, span);
}

static bool is_barred(const struct plan *plan, int node)
{
    return plan->selector->question.barred[node >> 6] & bit_at(node);
}

/* The first from `time` on, of a job on a node that is not barred; or FSIM_NEVER. */
static fsim_time first_end_on(const struct plan *plan, struct bitmap nodes, fsim_time time)
{
    for (struct treap_node *end = treap_first_longer(&plan->ends, time - 1); end;
         end = treap_next(end)) {
        const piece_list *pieces = &OWNER_OF(end, struct job_record, in_plan)->pieces;
        for (size_t i = 0; i < pieces->count; i++)
            if (bitmap_has(nodes, pieces->items[i].node) && !is_barred(plan, pieces->items[i].node))
                return end->length;
    }
    return FSIM_NEVER;
}

fsim_time late_estimate(struct plan *plan, const struct job_record *job,
                        const struct placement *placement)
{
    fsim_time released = last_release_by(&plan->shadow, placement->at);
    if (released == plan->clock->now)
        return placement->at;
    bar_from(plan, job, placement->at, placement->length);
    fsim_time late = first_end_on(plan, job->shape->usable->nodes, released);
    select_lift_bars(&plan->selector->question);
    return late > placement->at && late < SOMEDAY ? late : placement->at;
}

bool late_nodes_are_free(struct plan *plan, const struct job_record *job,
                         const struct placement *placement, fsim_time late)
{
    bar_from(plan, job, late, placement->length);
    bool is_free = true;
    for (size_t i = 0; i < placement->pieces.count; i++)
        is_free &= !is_barred(plan, placement->pieces.items[i].node);
    select_lift_bars(&plan->selector->question);
    return is_free;
}
