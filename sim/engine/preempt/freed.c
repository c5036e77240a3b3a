
#include "engine/preempt/preempt.h"

/* A placer that may turn a legal placement down could look at any node. */
static fsim_gpus least_useful(const struct option *option)
{
    const struct need *least = option_least_need(option);
    return option->counting_decides ? least->whole * FSIM_GPU + least->part : 0;
}

void freed_begin(struct preemption *preemption, const struct job_record *claimant,
                 option_mask options)
{
    struct freed_room *freed = &preemption->freed;
    const struct option *all = claimant->shape->options.items;
    if (!freed->on_node)
        freed->on_node = NEW_ARRAY(preemption->arena, struct freed_on_node,
                                   preemption->selector->site->node_count);
    freed->dry_run++;
    freed->all.count = 0;
    freed->enough = FSIM_UNLIMITED;
    for (; options; options &= options - 1)
        freed->enough = time_min(freed->enough, least_useful(&all[lowest_bit(options)]));
}

static void show(struct preemption *preemption, struct freed_piece *entry)
{
    if (!entry->in_view)
        view_give(preemption->open, entry->piece, 1);
    entry->in_view = true;
}

static bool add_piece(struct preemption *preemption, const struct piece *piece)
{
    struct freed_room *freed = &preemption->freed;
    struct freed_on_node *node = &freed->on_node[piece->node];
    if (node->dry_run != freed->dry_run)
        *node = (struct freed_on_node){.dry_run = freed->dry_run};
    PUSH(preemption->arena, freed->all, (struct freed_piece){piece, node->first});
    node->first = freed->all.count;
    node->gpus += piece_gpus(piece);
    if (preemption->open->rooms[piece->node].free + node->gpus < freed->enough)
        return false;
    for (; node->first; node->first = freed->all.items[node->first - 1].next_on_node)
        show(preemption, &freed->all.items[node->first - 1]);
    node->gpus = 0;
    return true;
}

bool freed_add(struct preemption *preemption, struct job_record *victim)
{
    bool changed = false;
    victim->first_freed = preemption->freed.all.count;
    for (size_t i = 0; i < victim->pieces.count; i++)
        changed |= add_piece(preemption, &victim->pieces.items[i]);
    return changed;
}

bool freed_restore(struct preemption *preemption, const struct job_record *victim, int step)
{
    const struct freed_piece *entry = &preemption->freed.all.items[victim->first_freed];
    bool changed = false;
    for (size_t i = 0; i < victim->pieces.count; i++) {
        if (entry[i].in_view)
            view_use(preemption->open, entry[i].piece, 1, step);
        changed |= entry[i].in_view;
    }
    return changed;
}

void freed_show(struct preemption *preemption, const struct job_record *victim)
{
    for (size_t i = 0; i < victim->pieces.count; i++)
        show(preemption, &preemption->freed.all.items[victim->first_freed + i]);
}
