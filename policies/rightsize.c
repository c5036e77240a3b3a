#include "fleetsim/policy.h"

#include <math.h>

enum { REMEMBERED_RUNS = 8 };

struct history {
    fsim_time runs[REMEMBERED_RUNS];
    size_t count;
};

struct rightsize {
    const fsim_host *host;
    bool gpus;
    double limits;

    struct history *histories; /* by user */
    fsim_gpus smallest_node;
};

static const fsim_parameter PARAMETERS[] = {
    {"gpus", FSIM_FLAG, offsetof(struct rightsize, gpus), "true",
     "ask for only the GPUs that did any work"},
    {"limits", FSIM_NUMBER, offsetof(struct rightsize, limits), "0",
     "cut time limits to this many times the longest of the user's last 8 runs; 0: leave them",
     .most = 1000},
    {0},
};

/* No fewer than its measured work needs, should the two figures disagree. */
static fsim_gpus gpus_needed(const fsim_host *host, const fsim_job *job)
{
    const fsim_usage *usage = host->usage(host, job);
    if (job->gpus <= FSIM_GPU || job->names_slice || isnan(usage->gpus_used))
        return job->gpus;
    double asked = (double)job->gpus / (double)FSIM_GPU;
    double busy = asked * fsim_while_active(usage->signal, usage->active, 0);
    double needed = ceil(fmax(fmax(usage->gpus_used, busy), 1) - 1e-9);
    return needed < asked ? (fsim_gpus)needed * FSIM_GPU : job->gpus;
}

static void count_resized(const struct rightsize *rightsize, const fsim_host *host)
{
    size_t resized = 0;
    for (size_t i = 0; rightsize->gpus && i < host->census->jobs; i++) {
        const fsim_job *job = host->survey(host, i);
        resized += gpus_needed(host, job) < job->gpus;
    }
    host->describe(host, &(fsim_figure){sizeof(fsim_figure), "resized_jobs", FSIM_UNIT_COUNT,
                                        FSIM_NEITHER_IS_BETTER, "Jobs resized"});
    host->figure(host, "resized_jobs", (double)resized);
    if (resized)
        host->assume(host, "Under rightsize, each job asks for only the GPUs that it was measured "
                           "to use, as if its user knew, and runs just as long.");
    else if (rightsize->limits == 0)
        host->cannot_act(host, "no job is known to leave GPUs unused; supply gpus_used, or samples "
                               "with --usage");
}

static bool setup(void *self, const fsim_host *host)
{
    struct rightsize *rightsize = self;
    rightsize->host = host;
    rightsize->smallest_node = FSIM_UNLIMITED;
    for (int i = 0; i < host->census->nodes; i++) {
        fsim_gpus gpus = host->node(host, i)->gpus * FSIM_GPU;
        if (gpus && gpus < rightsize->smallest_node)
            rightsize->smallest_node = gpus;
    }
    count_resized(rightsize, host);
    if (rightsize->limits > 0) {
        rightsize->histories =
            host->allocate(host, (size_t)host->census->users, sizeof(struct history));
        host->assume(host,
                     "Under rightsize, time limits are %g times the user's recent runs, and "
                     "yet never too short for the job: an oracle.",
                     rightsize->limits);
    }
    host->deploy(host, "other", "No setting does rightsize: users must change their requests.");
    return true;
}

/* A job on one node keeps its CPUs and memory. One on several gives up those of the GPUs it drops.
 */
static void shrink(const struct rightsize *rightsize, fsim_shape *shape, fsim_gpus gpus)
{
    double part = (double)gpus / (double)shape->gpus;
    if (shape->nodes > 1 || (!shape->nodes && shape->gpus > rightsize->smallest_node)) {
        shape->nodes = (int)ceil(shape->nodes * part - 1e-9);
        shape->cpus *= part;
        shape->mem_gb *= part;
    }
    shape->gpus = gpus;
}

static void shape(void *self, const fsim_job *job, fsim_shape *request)
{
    const struct rightsize *rightsize = self;
    fsim_gpus gpus = rightsize->gpus ? gpus_needed(rightsize->host, job) : job->gpus;
    if (gpus < request->gpus)
        shrink(rightsize, request, gpus);
    if (!rightsize->histories || !rightsize->histories[job->user].count)
        return;
    double limit = 0;
    for (int i = 0; i < REMEMBERED_RUNS; i++)
        limit = fmax(limit, rightsize->limits * (double)rightsize->histories[job->user].runs[i]);
    if (limit < (double)request->time_limit)
        request->time_limit = (fsim_time)limit;
}

static void notify(void *self, fsim_event event, const fsim_job *job)
{
    const struct rightsize *rightsize = self;
    if (event != FSIM_ENDED || !rightsize->histories || job->starts != 1)
        return;
    struct history *history = &rightsize->histories[job->user];
    history->runs[history->count++ % REMEMBERED_RUNS] =
        rightsize->host->now(rightsize->host) - job->started_at;
}

static const char *action(const void *self, const fsim_words *words)
{
    const struct rightsize *rightsize = self;
    const char *gpus = rightsize->gpus ? "have users ask for only the GPUs that their jobs use"
                                       : "leave users' requests for GPUs as they are";
    if (rightsize->limits <= 0)
        return gpus;
    const char *limits = words->format(
        words, "cut time limits to %g times the user's longest recent run", rightsize->limits);
    return rightsize->gpus ? words->format(words, "%s; %s", gpus, limits) : limits;
}

static const fsim_module RIGHTSIZE = {
    FSIM_MODULE,
    .name = "rightsize",
    .summary = "What if: jobs asked for only the GPUs, and the time, that they use",
    .instance_size = sizeof(struct rightsize),
    .parameters = PARAMETERS,
    .setup = setup,
    .shape = shape,
    .notify = notify,
    .need = FSIM_NEEDS_GPUS_USED,
    .action = action,
};

FSIM_PLUGIN(&RIGHTSIZE)
