#include "engine/state.h"

/* A placer that may turn a legal placement down could look at any node. */
static fsim_gpus least_useful(const struct option *option)
{
    const struct need *least = option_least_need(option);
    return option->counting_decides ? least->whole * FSIM_GPU + least->part : 0;
}

void vacancies_begin(struct replay *replay, const struct task *claimant, option_mask options)
{
    struct vacancies *vacancies = &replay->vacancies;
    const struct option *all = claimant->lane->shape->options.items;
    if (!vacancies->on_node)
        vacancies->on_node =
            NEW_ARRAY(replay->arena, struct vacancies_on_node, replay->site.node_count);
    vacancies->trial++;
    vacancies->all.count = 0;
    vacancies->enough = FSIM_UNLIMITED;
    for (; options; options &= options - 1)
        vacancies->enough = time_min(vacancies->enough, least_useful(&all[lowest_bit(options)]));
}

static void show(struct replay *replay, struct vacancy *vacancy)
{
    if (!vacancy->in_view)
        view_give(replay->open, vacancy->piece, 1);
    vacancy->in_view = true;
}

static bool add_piece(struct replay *replay, const struct piece *piece)
{
    struct vacancies *vacancies = &replay->vacancies;
    struct vacancies_on_node *node = &vacancies->on_node[piece->node];
    if (node->trial != vacancies->trial)
        *node = (struct vacancies_on_node){.trial = vacancies->trial};
    PUSH(replay->arena, vacancies->all, (struct vacancy){piece, node->first});
    node->first = vacancies->all.count;
    node->gpus += piece_gpus(piece);
    if (replay->open->rooms[piece->node].free + node->gpus < vacancies->enough)
        return false;
    for (; node->first; node->first = vacancies->all.items[node->first - 1].next_on_node)
        show(replay, &vacancies->all.items[node->first - 1]);
    node->gpus = 0;
    return true;
}

bool vacancies_add(struct replay *replay, struct task *victim)
{
    bool changed = false;
    victim->first_vacancy = replay->vacancies.all.count;
    for (size_t i = 0; i < victim->pieces.count; i++)
        changed |= add_piece(replay, &victim->pieces.items[i]);
    return changed;
}

bool vacancies_restore(struct replay *replay, const struct task *victim, int step)
{
    const struct vacancy *vacancy = &replay->vacancies.all.items[victim->first_vacancy];
    bool changed = false;
    for (size_t i = 0; i < victim->pieces.count; i++) {
        if (vacancy[i].in_view)
            view_use(replay->open, vacancy[i].piece, 1, step);
        changed |= vacancy[i].in_view;
    }
    return changed;
}

void vacancies_show(struct replay *replay, const struct task *victim)
{
    for (size_t i = 0; i < victim->pieces.count; i++)
        show(replay, &replay->vacancies.all.items[victim->first_vacancy + i]);
}
