/* How fast a job runs, for what it is given and where. */
#ifndef ENGINE_JOB_SLOWDOWN_H
#define ENGINE_JOB_SLOWDOWN_H

#include "engine/job/request.h"

/* How many times as long its non-idle time takes on an option, spreading aside. */
double pace_of_work(const struct replay *replay, const struct task *task,
                    const struct option *option);

/* The same as plans take it: they count on no speed-up. */
static inline double pace_planned(const struct replay *replay, const struct task *task,
                                  const struct option *option)
{
    if (option->offer < 0 && option->kernel_scale <= 1)
        return 1;
    double pace = pace_of_work(replay, task, option);
    return pace > 1 ? pace : 1;
}

/* For the option and the spread that the task has been granted. */
struct pace pace_granted(struct replay *replay, const struct task *task);

#endif
