/* How fast a job runs, for what it is given and where. */
#ifndef ENGINE_SELECT_SLOWDOWN_H
#define ENGINE_SELECT_SLOWDOWN_H

#include "engine/select/select.h"

/* How many times as long its non-idle time takes on an option, spreading aside. */
double pace_of_work(const struct selector *selector, const struct job_record *job,
                    const struct option *option);

/* The same as plans take it: they count on no speed-up. */
static inline double pace_planned(const struct selector *selector, const struct job_record *job,
                                  const struct option *option)
{
    if (option->offer < 0 && option->kernel_scale <= 1)
        return 1;
    double pace = pace_of_work(selector, job, option);
    return pace > 1 ? pace : 1;
}

/* For the option and the spread that the job has been granted. */
struct pace pace_granted(struct selector *selector, const struct job_record *job);

#endif
