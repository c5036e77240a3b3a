/* Users who seem to have been held at some number of GPUs or jobs. That may be a limit, or only
 * jobs that waited for each other, so these are leads, and no replay applies them. */
#ifndef STUDY_VALIDATE_CEILINGS_H
#define STUDY_VALIDATE_CEILINGS_H

#include "cluster/cluster.h"
#include "traces/trace.h"

enum ceiling_unit { CEILING_GPUS, CEILING_JOBS, CEILING_UNITS };

struct ceiling {
    const char *user;
    enum ceiling_unit unit;
    double level; /* the most that the user kept running at once */
    /* Of all the recorded wait: the user's, while there was room and a start would have passed
     * that. */
    double share;
};

typedef VECTOR(struct ceiling) ceiling_list;

/* Of the jobs that were submitted in `window`, with the largest share first. */
ceiling_list ceilings_find(struct arena *arena, const struct trace *trace,
                           const struct cluster *cluster, fsim_span window);

#endif
