/* A job's share of a GPU stands for its memory, so the engine keeps memory within bounds. The
 * GPU's time is divided here, by what its tenants use. */
#include "policies/deploy/lines.h"
#include "policies/survey.h"

#include <math.h>

enum { MOST_MODELS = 8 }; /* that one job is offered */

struct timeslice {
    const fsim_host *host;
    unsigned classes;
    int64_t max_jobs;
    double headroom;
};

static const fsim_parameter PARAMETERS[] = {
    {"classes", FSIM_CLASSES, offsetof(struct timeslice, classes), "interactive",
     "the one-GPU jobs that may share"},
    {"max_jobs", FSIM_COUNT, offsetof(struct timeslice, max_jobs), "4", "on one GPU", .least = 2,
     .most = 64},
    {"headroom", FSIM_NUMBER, offsetof(struct timeslice, headroom), "0.1",
     "spare memory for each, as a share of its peak"},
    {0},
};

/* In hundredths of a GPU, which keeps the shapes few. 0 if the job needs a whole one. */
static fsim_gpus share_on(const struct timeslice *slicing, const fsim_job *job, int model)
{
    const fsim_host *host = slicing->host;
    if (!(slicing->classes >> job->job_class & 1) || job->gpus != FSIM_GPU || job->nodes > 1 ||
        job->names_slice)
        return 0;
    double memory = host->usage(host, job)->gpu_mem_gb * (1 + slicing->headroom);
    double part = memory / host->model(host, model)->memory_gb;
    double hundredths = ceil(100 * part - 1e-9);
    if (!(hundredths < 100))
        return 0;
    if (part * (double)slicing->max_jobs <= 1 + 1e-9)
        return FSIM_GPU / slicing->max_jobs;
    return (fsim_gpus)hundredths * (FSIM_GPU / 100);
}

static bool anybody_shares(const struct timeslice *slicing, const fsim_host *host)
{
    for (size_t i = 0; i < host->census->jobs; i++)
        for (int model = 0; model < host->census->models; model++)
            if (share_on(slicing, host->survey(host, i), model))
                return true;
    return false;
}

/* Without renameByDefault, every pod that asks for a GPU would get a share of one. */
static void deploy_to_kubernetes(const fsim_host *host, int replicas)
{
    host->deploy(host, "k8s-device-plugin",
                 "sharing: {timeSlicing: {renameByDefault: true, failRequestsGreaterThanOne: true, "
                 "resources: [{name: nvidia.com/gpu, replicas: %d}]}}",
                 replicas);
    host->deploy(
        host, "other",
        "The device plug-in shares all the GPUs of a node, where the replay shared any "
        "one as needed. Give that configuration to chosen nodes only, and have the pods "
        "that may share ask for one nvidia.com/gpu.shared. It does not weigh their memory.");
}

static void deploy_to_slurm(const fsim_host *host, int shards)
{
    int *nodes = host->allocate(host, (size_t)host->census->nodes, sizeof *nodes);
    for (int gpus = 1, largest = (int)(survey_largest_node(host) / FSIM_GPU); gpus <= largest;
         gpus++) {
        int count = 0;
        for (int i = 0; i < host->census->nodes; i++)
            if (host->node(host, i)->gpus == gpus && !host->node(host, i)->mig)
                nodes[count++] = i;
        const char *list = count ? deploy_nodes(host, nodes, count) : NULL;
        if (list)
            host->deploy(host, SLURM_EDITS, "on the lines of nodes %s, add shard:%d to Gres=", list,
                         gpus * shards);
    }
    host->deploy(host, SLURM_CONF, "GresTypes=gpu,shard");
    host->deploy(host, "other",
                 "In Slurm, a job that may share must ask for --gres=shard:N in place of a GPU: "
                 "one for each 1/%d of the GPU's memory that it needs, which rounds its share up.",
                 shards);
}

static bool setup(void *self, const fsim_host *host)
{
    struct timeslice *slicing = self;
    slicing->host = host;
    if (!anybody_shares(slicing, host))
        host->cannot_act(host,
                         "no one-GPU job of its classes is known to fit beside another; supply "
                         "gpu_mem_gb with --usage, and each node's GPU model");
    host->assume(host, "timeslice reads each job's own measured use, as if it had been profiled. "
                       "Jobs on a GPU slow down as if all were active at once; switching is free.");
    deploy_to_kubernetes(host, (int)slicing->max_jobs);
    deploy_to_slurm(host, (int)slicing->max_jobs);
    return true;
}

static void shape(void *self, const fsim_job *job, fsim_shape *request)
{
    const struct timeslice *slicing = self;
    const fsim_host *host = slicing->host;
    (void)request;
    for (int model = 0, offers = 0; model < host->census->models && offers < MOST_MODELS; model++) {
        fsim_offer offer = {sizeof offer, model, .stretch = 1,
                            .share = share_on(slicing, job, model)};
        if (offer.share) {
            host->offer(host, &offer);
            offers++;
        }
    }
}

/* The share of its non-idle time that a job is in kernels. Never quite 0, so that idle tenants
 * divide the GPU evenly. */
static double use_of(const fsim_host *host, const fsim_job *job)
{
    const fsim_usage *usage = host->usage(host, job);
    double use = isnan(usage->gpu_util) ? 1 : fmax(usage->gpu_util, usage->signal);
    return use > 0 ? fsim_while_active(use, usage->active, 1) : 1e-9;
}

/* A job that asked for a share of a GPU keeps just that. */
static void rate(void *self, fsim_portion *portions, size_t count)
{
    const fsim_host *host = ((const struct timeslice *)self)->host;
    fsim_gpus room = FSIM_GPU;
    double use = 0;
    for (size_t i = 0; i < count; i++) {
        if (portions[i].job->gpus == FSIM_GPU)
            use += use_of(host, portions[i].job);
        else
            room -= portions[i].gpus;
    }
    for (size_t i = 0; i < count; i++) {
        if (portions[i].job->gpus != FSIM_GPU)
            continue;
        portions[i].gpus = (fsim_gpus)((double)room * (use_of(host, portions[i].job) / use));
        portions[i].stretch *= fmax(use * (double)FSIM_GPU / (double)room, 1);
    }
}

static const char *action(const void *self, const fsim_words *words)
{
    const struct timeslice *timeslice = self;
    return words->format(words, "let up to %d small %s take turns on one GPU",
                         (int)timeslice->max_jobs, words->jobs(words, timeslice->classes));
}

static const fsim_module TIMESLICE = {
    FSIM_MODULE,
    .name = "timeslice",
    .summary = "What if: small jobs took turns on one GPU",
    .instance_size = sizeof(struct timeslice),
    .parameters = PARAMETERS,
    .setup = setup,
    .shape = shape,
    .rate = rate,
    .action = action,
};

FSIM_PLUGIN(&TIMESLICE)
