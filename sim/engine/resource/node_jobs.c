#include "engine/state.h"

void residents_keep(struct replay *replay)
{
    if (replay->residents)
        return;
    replay->residents = NEW_ARRAY(replay->arena, resident_list, replay->site.node_count);
    plan_file_ends(&replay->plan);
    for (struct treap_node *end = replay->plan.ends.first; end; end = treap_next(end))
        residents_add(replay, OWNER_OF(end, struct task, in_plan));
}

void residents_add(struct replay *replay, struct task *task)
{
    for (size_t i = 0; i < task->pieces.count; i++) {
        const struct piece *piece = &task->pieces.items[i];
        PUSH(replay->arena, replay->residents[piece->node], (struct resident){task, piece});
    }
}

void residents_remove(struct replay *replay, const struct task *task)
{
    for (size_t i = 0; i < task->pieces.count; i++) {
        const struct piece *piece = &task->pieces.items[i];
        resident_list *list = &replay->residents[piece->node];
        size_t at = 0;
        while (list->items[at].piece != piece)
            at++;
        list->items[at] = list->items[--list->count];
    }
}
