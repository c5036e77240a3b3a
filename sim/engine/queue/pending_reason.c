#include "engine/queue/pending_reason.h"

#include <string.h>

static enum reason reason_of(struct queue *queue, struct request_group *group)
{
    const struct view *real = queue->selector->real;
    struct shape *shape = group->shape;
    if (!group->allowed)
        return REASON_QUOTA;
    if (real->free < group->ask)
        return REASON_CAPACITY;
    if (real->sets.items[shape->usable->number].free < group->ask)
        return REASON_RESTRICTED;
    return queue_group_fits(queue, real, group, group->allowed) ? REASON_ORDER
                                                                : REASON_FRAGMENTATION;
}

/* The group waits for its turn, but some of its range have no room. Their classes' clocks make up
 * the difference. */
static void except_classes_without_room(struct queue *queue, const struct request_group *group,
                                        struct fleet *fleet, fsim_time length)
{
    for (struct equiv_class *equiv = group_first_class(group); equiv;
         equiv = group_next_class(equiv)) {
        if (queue_class_fits(queue, queue->selector->real, equiv, group->allowed))
            continue;
        equiv->clock_offset[REASON_ORDER] -= length;
        equiv->clock_offset[REASON_FRAGMENTATION] += length;
        fleet->wanted[REASON_ORDER] -= group->ask * (fsim_gpus)(equiv->count - equiv->copies);
        fleet->wanted[REASON_FRAGMENTATION] +=
            group->ask * (fsim_gpus)(equiv->count - equiv->copies);
    }
}

void pending_reasons_assign(struct queue *queue, struct fleet *fleet, fsim_time until)
{

    queue_refresh_verdicts(queue);
    memset(fleet->wanted, 0, sizeof fleet->wanted);

    fleet->waiting = queue_jobs(queue);
    for (size_t i = 0; i < queue->groups.count; i++) {
        struct request_group *group = queue->groups.items[i];
        enum reason reason = reason_of(queue, group);
        if (reason != group->reason) {
            group->clocks[group->reason] += queue->clock->now - group->since;
            group->since = queue->clock->now;
            group->reason = reason;
        }
        fleet->wanted[reason] += group->ask * (fsim_gpus)(group->count - group->copies);
        if (reason == REASON_ORDER && group->last_asked.fit == FITS_SOME)
            except_classes_without_room(queue, group, fleet, until - queue->clock->now);
    }
}
