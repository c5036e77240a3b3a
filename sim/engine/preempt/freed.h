/* The room that victims in a dry run would leave.
 *
 * A dry run may take hundreds of victims all over the cluster before a few free one node between
 * them. So a piece goes back to the view only once its node could take a piece of the claimant. */
#ifndef ENGINE_PREEMPT_FREED_H
#define ENGINE_PREEMPT_FREED_H

#include "engine/select/select.h"

struct preemption;

struct freed_room {
    VECTOR(struct freed_piece {
        const struct piece *piece;
        size_t next_on_node; /* plus one; 0 for none */
        bool in_view;
    })
    all;
    struct freed_on_node {
        uint64_t dry_run;
        size_t first; /* plus one, of those that are not in the view */
        fsim_gpus gpus;
    } * on_node;
    uint64_t dry_run;
    fsim_gpus enough; /* a node with fewer free GPUs is of no use to the claimant */
};

/* The open view must be in a dry run. */
void freed_begin(struct preemption *preemption, const struct job_record *claimant,
                 option_mask options);

/* Gives whether the view changed. */
bool freed_add(struct preemption *preemption, struct job_record *victim);

/* Puts the victim back, or with a `step` of -1 takes it out again. Gives whether the view changed.
 */
bool freed_restore(struct preemption *preemption, const struct job_record *victim, int step);

/* Brings all of a victim's room into the view. */
void freed_show(struct preemption *preemption, const struct job_record *victim);

#endif
