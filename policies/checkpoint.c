#include "fleetsim/policy.h"

struct checkpoint {
    fsim_time interval, cost;
};

static const fsim_parameter PARAMETERS[] = {
    {"interval", FSIM_DURATION, offsetof(struct checkpoint, interval), "1h",
     "of progress between a batch job's checkpoints; never: none"},
    {"cost", FSIM_DURATION, offsetof(struct checkpoint, cost), "0", "the time that each takes",
     .most = 86400},
    {0},
};

static bool setup(void *self, const fsim_host *host)
{
    const struct checkpoint *checkpoint = self;
    if (checkpoint->interval < FSIM_SECOND)
        return host->reject(host, "the interval must be 1s or more");
    if (checkpoint->interval == FSIM_NEVER)
        host->assume(host, "No batch job has checkpoints, whatever the trace says.");
    else
        host->assume(host,
                     "Every batch job checkpoints after each %g s of progress, and each "
                     "checkpoint adds %g s, spread evenly over the run.",
                     (double)checkpoint->interval / (double)FSIM_SECOND,
                     (double)checkpoint->cost / (double)FSIM_SECOND);
    host->deploy(host, "other", "No setting does checkpoint: the jobs must save their own state.");
    return true;
}

static void shape(void *self, const fsim_job *job, fsim_shape *request)
{
    const struct checkpoint *checkpoint = self;
    if (job->job_class == FSIM_BATCH) {
        request->checkpoint = checkpoint->interval;
        request->checkpoint_cost = checkpoint->cost;
    }
}

static const char *action(const void *self, const fsim_words *words)
{
    const struct checkpoint *checkpoint = self;
    if (checkpoint->interval == FSIM_NEVER)
        return "have no batch job save its work as it goes";
    return words->format(words, "have batch jobs save their work at intervals of %s%s",
                         words->duration(words, checkpoint->interval),
                         checkpoint->cost ? words->format(words, ", which takes %s each time",
                                                          words->duration(words, checkpoint->cost))
                                          : "");
}

static const fsim_module CHECKPOINT = {
    FSIM_MODULE,
    .name = "checkpoint",
    .summary = "What if: every batch job saved its work at an interval",
    .instance_size = sizeof(struct checkpoint),
    .parameters = PARAMETERS,
    .setup = setup,
    .shape = shape,
    .action = action,
};

FSIM_PLUGIN(&CHECKPOINT)
