/* Running jobs in the order of their starts, and of their submits where they started together. A
 * list is known by its latest job. */
#ifndef ENGINE_PREEMPT_RUNNING_LIST_H
#define ENGINE_PREEMPT_RUNNING_LIST_H

#include "engine/job_record.h"

/* For a job that starts now. Settling ties takes time where thousands start at once. */
static inline void running_link(struct job_record **latest, struct job_record *job,
                                enum start_list list, bool settles_ties)
{
    struct neighbours *links = &job->by_start[list];
    *links = (struct neighbours){*latest, NULL};
    while (settles_ties && links->earlier &&
           links->earlier->info.started_at == job->info.started_at &&
           links->earlier->info.index > job->info.index)
        *links = (struct neighbours){links->earlier->by_start[list].earlier, links->earlier};
    *(links->later ? &links->later->by_start[list].earlier : latest) = job;
    if (links->earlier)
        links->earlier->by_start[list].later = job;
}

static inline void running_unlink(struct job_record **latest, const struct job_record *job,
                                  enum start_list list)
{
    const struct neighbours *links = &job->by_start[list];
    *(links->later ? &links->later->by_start[list].earlier : latest) = links->earlier;
    if (links->earlier)
        links->earlier->by_start[list].later = links->later;
}

#endif
