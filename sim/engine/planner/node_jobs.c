
#include "engine/planner/plan.h"

void node_jobs_keep(struct plan *plan)
{
    if (plan->node_jobs)
        return;
    plan->node_jobs = NEW_ARRAY(plan->arena, node_job_list, plan->site->node_count);
    plan_file_ends(plan);
    for (struct treap_node *end = plan->ends.first; end; end = treap_next(end))
        node_jobs_add(plan, OWNER_OF(end, struct job_record, in_plan));
}

void node_jobs_add(struct plan *plan, struct job_record *job)
{
    for (size_t i = 0; i < job->pieces.count; i++) {
        const struct piece *piece = &job->pieces.items[i];
        PUSH(plan->arena, plan->node_jobs[piece->node], (struct node_job){job, piece});
    }
}

void node_jobs_remove(struct plan *plan, const struct job_record *job)
{
    for (size_t i = 0; i < job->pieces.count; i++) {
        const struct piece *piece = &job->pieces.items[i];
        node_job_list *list = &plan->node_jobs[piece->node];
        size_t at = 0;
        while (list->items[at].piece != piece)
            at++;
        list->items[at] = list->items[--list->count];
    }
}
