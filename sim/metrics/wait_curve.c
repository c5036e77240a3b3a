#include "metrics/wait_curve.h"

const fsim_time WAIT_MARK_LENGTHS[WAIT_MARKS] = {
    FSIM_SECOND,     3 * FSIM_SECOND, 10 * FSIM_SECOND, 30 * FSIM_SECOND, FSIM_MINUTE,
    2 * FSIM_MINUTE, 5 * FSIM_MINUTE, 10 * FSIM_MINUTE, 20 * FSIM_MINUTE, 30 * FSIM_MINUTE,
    FSIM_HOUR,       2 * FSIM_HOUR,   4 * FSIM_HOUR,    6 * FSIM_HOUR,    12 * FSIM_HOUR,
    FSIM_DAY,        2 * FSIM_DAY,    4 * FSIM_DAY,     7 * FSIM_DAY,     14 * FSIM_DAY,
    30 * FSIM_DAY,   60 * FSIM_DAY,   120 * FSIM_DAY,   365 * FSIM_DAY};

void wait_curve_add_job(struct wait_curve *curve, const struct job_result *result)
{
    fsim_time submit = result->job->submit;
    if (!fsim_submitted_in(curve->window, submit) || result->ending == ENDED_NEVER_STARTED)
        return;
    curve->jobs++;
    fsim_time wait = job_wait(result);
    for (size_t i = 0; i < WAIT_MARKS && wait > WAIT_MARK_LENGTHS[i]; i++)
        curve->longer[i]++;
}
