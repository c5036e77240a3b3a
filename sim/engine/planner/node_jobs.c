
#include "engine/planner/plan.h"

void residents_keep(struct plan *plan)
{
    if (plan->residents)
        return;
    plan->residents = NEW_ARRAY(plan->arena, resident_list, plan->site->node_count);
    plan_file_ends(plan);
    for (struct treap_node *end = plan->ends.first; end; end = treap_next(end))
        residents_add(plan, OWNER_OF(end, struct task, in_plan));
}

void residents_add(struct plan *plan, struct task *task)
{
    for (size_t i = 0; i < task->pieces.count; i++) {
        const struct piece *piece = &task->pieces.items[i];
        PUSH(plan->arena, plan->residents[piece->node], (struct resident){task, piece});
    }
}

void residents_remove(struct plan *plan, const struct task *task)
{
    for (size_t i = 0; i < task->pieces.count; i++) {
        const struct piece *piece = &task->pieces.items[i];
        resident_list *list = &plan->residents[piece->node];
        size_t at = 0;
        while (list->items[at].piece != piece)
            at++;
        list->items[at] = list->items[--list->count];
    }
}
