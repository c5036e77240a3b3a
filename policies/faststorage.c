#include "policies/survey.h"

#include <math.h>

struct faststorage {
    const fsim_host *host;
    double share;
};

static const fsim_parameter PARAMETERS[] = {
    {"share", FSIM_NUMBER, offsetof(struct faststorage, share), "0.5",
     "of each job's measured io_wait that goes away", .most = 1},
    {0},
};

/* As a share of the run. Waiting that overlaps kernels, or lies in an idle span, costs nothing. */
static double stall_of(const fsim_host *host, const fsim_job *job)
{
    const fsim_usage *usage = host->usage(host, job);
    if (!(usage->io_wait > 0))
        return 0;
    double in_kernels = fmax(fmax(usage->gpu_util, usage->signal), 0);
    if (usage->gpus_used > 0 && !job->names_slice)
        in_kernels *= fmax((double)job->gpus / (double)FSIM_GPU / usage->gpus_used, 1);
    return fmax(fmin(usage->io_wait, usage->active - in_kernels), 0);
}

static bool stalls(const void *self, const fsim_job *job)
{
    const struct faststorage *storage = self;
    return stall_of(storage->host, job) > 0;
}

static bool setup(void *self, const fsim_host *host)
{
    struct faststorage *storage = self;
    storage->host = host;
    host->assume(host,
                 "faststorage removes %g%% of each job's measured io_wait, and the job ends "
                 "that much sooner.",
                 100 * storage->share);
    host->deploy(host, "other", "No setting does faststorage: it stands for a purchase.");
    if (!survey_any_job(host, storage, stalls))
        host->cannot_act(host, "no job is known to wait for data; supply an io_wait column");
    return true;
}

static void shape(void *self, const fsim_job *job, fsim_shape *request)
{
    const struct faststorage *storage = self;
    request->stall_saved = storage->share * stall_of(storage->host, job);
}

static const char *action(const void *self, const fsim_words *words)
{
    const struct faststorage *storage = self;
    return words->format(words, "speed up storage, so that jobs wait %.3g%% less for their data",
                         100 * storage->share);
}

static const fsim_module FASTSTORAGE = {
    FSIM_MODULE,
    .name = "faststorage",
    .summary = "What if: jobs waited less for their data",
    .instance_size = sizeof(struct faststorage),
    .parameters = PARAMETERS,
    .setup = setup,
    .shape = shape,
    .need = FSIM_NEEDS_IO_WAIT,
    .action = action,
};

FSIM_PLUGIN(&FASTSTORAGE)
