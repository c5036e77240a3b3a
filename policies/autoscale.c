#include "policies/survey.h"

struct autoscale {
    const fsim_host *host;
    fsim_time idle, warmup;
};

static const fsim_parameter PARAMETERS[] = {
    {"idle", FSIM_DURATION, offsetof(struct autoscale, idle), "0",
     "a serving job gives its GPUs up once they have been idle this long", .most = 1e9},
    {"warmup", FSIM_DURATION, offsetof(struct autoscale, warmup), "1m",
     "how long it then takes to serve again", .most = 1e9},
    {0},
};

static bool applies(const fsim_job *job)
{
    return job->job_class == FSIM_SERVING && job->gpus;
}

static bool has_known_idle(const void *self, const fsim_job *job)
{
    const fsim_host *host = ((const struct autoscale *)self)->host;
    return applies(job) && host->usage(host, job)->idle_known;
}

static bool setup(void *self, const fsim_host *host)
{
    struct autoscale *autoscale = self;
    autoscale->host = host;
    host->assume(host,
                 "Under autoscale, a serving job queues again when its idle span ends, and "
                 "warms up for %g s. Requests wait for it meanwhile.",
                 (double)autoscale->warmup / (double)FSIM_SECOND);
    host->deploy(host, "other",
                 "Neither Slurm nor Kueue scales a service to zero: that takes an "
                 "autoscaler such as Knative's or KEDA.");
    if (!survey_any_job(host, autoscale, has_known_idle))
        host->cannot_act(host,
                         "nothing says when a serving job was idle; supply samples with --usage");
    return true;
}

static void shape(void *self, const fsim_job *job, fsim_shape *request)
{
    const struct autoscale *autoscale = self;
    if (applies(job))
        request->restart = autoscale->warmup;
}

static void notify(void *self, fsim_event event, const fsim_job *job)
{
    const struct autoscale *autoscale = self;
    if (event == FSIM_STARTED && applies(job))
        autoscale->host->watch_idle(autoscale->host, job, autoscale->idle);
    else if (event == FSIM_IDLE)
        autoscale->host->release(autoscale->host, job);
}

static const char *action(const void *self, const fsim_words *words)
{
    const struct autoscale *autoscale = self;
    return autoscale->idle
               ? words->format(words, "have services give up GPUs that have been idle for %s",
                               words->duration(words, autoscale->idle))
               : "have services give up their GPUs whenever they are idle";
}

static const fsim_module AUTOSCALE = {
    FSIM_MODULE,
    .name = "autoscale",
    .summary = "What if: serving jobs gave up their GPUs while idle",
    .instance_size = sizeof(struct autoscale),
    .parameters = PARAMETERS,
    .setup = setup,
    .shape = shape,
    .notify = notify,
    .action = action,
};

FSIM_PLUGIN(&AUTOSCALE)
