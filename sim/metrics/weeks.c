#include "metrics/weeks.h"

#include "base/datetime.h"
#include "metrics/group.h"

/* A century. Only a wrong date makes a trace longer. */
enum { MOST_WEEKS = 5218 };

static void on_job(void *context, const struct job_result *result)
{
    const struct weeks *weeks = context;
    fsim_time submit = result->job->submit;
    if (!fsim_submitted_in(weeks->submits, submit) || result->ending == ENDED_NEVER_STARTED)
        return;
    struct week *week =
        &weeks->items[time_min((submit - weeks->submits.from) / WEEK, (int64_t)weeks->count - 1)];
    week->waited += (double)job_wait(result);
    week->jobs++;
}

struct observer weeks_observer(struct arena *arena, fsim_span submits, struct weeks *weeks)
{
    int64_t nearest = (submits.to - submits.from + WEEK / 2) / WEEK;
    size_t count = (size_t)time_min(time_max(nearest, 1), MOST_WEEKS);
    *weeks = (struct weeks){submits, count, NEW_ARRAY(arena, struct week, count)};
    return (struct observer){weeks, .job = on_job};
}
