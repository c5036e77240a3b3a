/* The room that victims on trial would leave.
 *
 * A trial may take hundreds of victims all over the cluster before a few free one node between
 * them. So a piece goes back to the view only once its node could take a piece of the claimant. */
#ifndef ENGINE_PREEMPT_DRY_RUN_H
#define ENGINE_PREEMPT_DRY_RUN_H

#include "engine/select/select.h"

struct preemption;

struct dry_run {
    VECTOR(struct vacancy {
        const struct piece *piece;
        size_t next_on_node; /* plus one; 0 for none */
        bool in_view;
    })
    all;
    struct dry_run_on_node {
        uint64_t trial;
        size_t first; /* plus one, of those that are not in the view */
        fsim_gpus gpus;
    } * on_node;
    uint64_t trial;
    fsim_gpus enough; /* a node with fewer free GPUs is of no use to the claimant */
};

/* The open view must be on trial. */
void dry_run_begin(struct preemption *preemption, const struct task *claimant, option_mask options);

/* Gives whether the view changed. */
bool dry_run_add(struct preemption *preemption, struct task *victim);

/* Puts the victim back, or with a `step` of -1 takes it out again. Gives whether the view changed.
 */
bool dry_run_restore(struct preemption *preemption, const struct task *victim, int step);

/* Brings all of a victim's room into the view. */
void dry_run_show(struct preemption *preemption, const struct task *victim);

#endif
