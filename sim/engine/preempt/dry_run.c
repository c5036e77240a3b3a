
#include "engine/preempt/preempt.h"

/* A placer that may turn a legal placement down could look at any node. */
static fsim_gpus least_useful(const struct option *option)
{
    const struct need *least = option_least_need(option);
    return option->counting_decides ? least->whole * FSIM_GPU + least->part : 0;
}

void dry_run_begin(struct preemption *preemption, const struct task *claimant, option_mask options)
{
    struct dry_run *dry_run = &preemption->dry_run;
    const struct option *all = claimant->shape->options.items;
    if (!dry_run->on_node)
        dry_run->on_node =
            NEW_ARRAY(preemption->arena, struct dry_run_on_node, preemption->selector->site->node_count);
    dry_run->trial++;
    dry_run->all.count = 0;
    dry_run->enough = FSIM_UNLIMITED;
    for (; options; options &= options - 1)
        dry_run->enough = time_min(dry_run->enough, least_useful(&all[lowest_bit(options)]));
}

static void show(struct preemption *preemption, struct vacancy *vacancy)
{
    if (!vacancy->in_view)
        view_give(preemption->open, vacancy->piece, 1);
    vacancy->in_view = true;
}

static bool add_piece(struct preemption *preemption, const struct piece *piece)
{
    struct dry_run *dry_run = &preemption->dry_run;
    struct dry_run_on_node *node = &dry_run->on_node[piece->node];
    if (node->trial != dry_run->trial)
        *node = (struct dry_run_on_node){.trial = dry_run->trial};
    PUSH(preemption->arena, dry_run->all, (struct vacancy){piece, node->first});
    node->first = dry_run->all.count;
    node->gpus += piece_gpus(piece);
    if (preemption->open->rooms[piece->node].free + node->gpus < dry_run->enough)
        return false;
    for (; node->first; node->first = dry_run->all.items[node->first - 1].next_on_node)
        show(preemption, &dry_run->all.items[node->first - 1]);
    node->gpus = 0;
    return true;
}

bool dry_run_add(struct preemption *preemption, struct task *victim)
{
    bool changed = false;
    victim->first_vacancy = preemption->dry_run.all.count;
    for (size_t i = 0; i < victim->pieces.count; i++)
        changed |= add_piece(preemption, &victim->pieces.items[i]);
    return changed;
}

bool dry_run_restore(struct preemption *preemption, const struct task *victim, int step)
{
    const struct vacancy *vacancy = &preemption->dry_run.all.items[victim->first_vacancy];
    bool changed = false;
    for (size_t i = 0; i < victim->pieces.count; i++) {
        if (vacancy[i].in_view)
            view_use(preemption->open, vacancy[i].piece, 1, step);
        changed |= vacancy[i].in_view;
    }
    return changed;
}

void dry_run_show(struct preemption *preemption, const struct task *victim)
{
    for (size_t i = 0; i < victim->pieces.count; i++)
        show(preemption, &preemption->dry_run.all.items[victim->first_vacancy + i]);
}
