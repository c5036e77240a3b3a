/* Running jobs in the order of their starts, and of their submits where they started together. A
 * list is known by its latest job. */
#ifndef ENGINE_PREEMPT_RUNNING_LIST_H
#define ENGINE_PREEMPT_RUNNING_LIST_H

#include "engine/job_record.h"

/* For a task that starts now. Settling ties takes time where thousands start at once. */
static inline void starts_link(struct task **latest, struct task *task, enum start_list list,
                               bool settles_ties)
{
    struct neighbours *links = &task->by_start[list];
    *links = (struct neighbours){*latest, NULL};
    while (settles_ties && links->earlier &&
           links->earlier->job.started_at == task->job.started_at &&
           links->earlier->job.index > task->job.index)
        *links = (struct neighbours){links->earlier->by_start[list].earlier, links->earlier};
    *(links->later ? &links->later->by_start[list].earlier : latest) = task;
    if (links->earlier)
        links->earlier->by_start[list].later = task;
}

static inline void starts_unlink(struct task **latest, const struct task *task,
                                 enum start_list list)
{
    const struct neighbours *links = &task->by_start[list];
    *(links->later ? &links->later->by_start[list].earlier : latest) = links->earlier;
    if (links->earlier)
        links->earlier->by_start[list].later = links->later;
}

#endif
