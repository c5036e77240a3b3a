#include "fleetsim/policy.h"

#include <math.h>

enum { MOST_MODELS = 8 }; /* that one job is offered */

struct match {
    const fsim_host *host;
    unsigned classes;
    double headroom, max_slowdown;

    int *by_price;
    int priced;
};

static const fsim_parameter PARAMETERS[] = {
    {"classes", FSIM_CLASSES, offsetof(struct match, classes), "batch/interactive/serving",
     "the jobs that are matched"},
    {"headroom", FSIM_NUMBER, offsetof(struct match, headroom), "0.1",
     "spare memory that a GPU must have, as a share of the job's peak"},
    {"max_slowdown", FSIM_NUMBER, offsetof(struct match, max_slowdown), "1.5",
     "the most that a model may stretch a job's non-idle time", .least = 1},
    {0},
};

static void add_by_price(struct match *match, int index)
{
    const fsim_host *host = match->host;
    double price = host->model(host, index)->price_per_hour;
    for (int i = 0; i < match->priced; i++)
        if (match->by_price[i] == index)
            return;
    int at = match->priced++;
    for (; at && host->model(host, match->by_price[at - 1])->price_per_hour > price; at--)
        match->by_price[at] = match->by_price[at - 1];
    match->by_price[at] = index;
}

static bool any_memory_is_measured(const fsim_host *host)
{
    for (size_t i = 0; i < host->census->jobs; i++)
        if (!isnan(host->usage(host, host->survey(host, i))->gpu_mem_gb))
            return true;
    return false;
}

static bool setup(void *self, const fsim_host *host)
{
    struct match *match = self;
    match->host = host;
    match->by_price = host->allocate(host, (size_t)host->census->models, sizeof(int));
    for (int i = 0; i < host->census->nodes; i++) {
        const fsim_node *node = host->node(host, i);
        const fsim_model *model = host->model(host, node->model);
        if (node->gpus && !isnan(model->price_per_hour) && !isnan(model->memory_gb))
            add_by_price(match, node->model);
    }
    if (match->priced < 2)
        host->cannot_act(host, "fewer than two GPU models have a price and a memory size; supply "
                               "them under \"models\" in the cluster file");
    else if (!any_memory_is_measured(host))
        host->cannot_act(host, "no job has a measured gpu_mem_gb; supply it with --usage");
    host->assume(host, "match reads each job's own measured use, as if it had been profiled, and "
                       "takes it that the job runs on any GPU model that holds its memory.");
    host->deploy(host, "other",
                 "Slurm tries nodes by Weight= and Kueue tries flavors in order, but "
                 "neither knows what a job will use.");
    return true;
}

static void shape(void *self, const fsim_job *job, fsim_shape *request)
{
    const struct match *match = self;
    const fsim_host *host = match->host;
    (void)request;
    if (!(match->classes >> job->job_class & 1) || !job->gpus || job->names_slice)
        return;
    const fsim_usage *usage = host->usage(host, job);
    double in_kernels = fsim_while_active(usage->gpu_util, usage->active, 1);
    for (int i = 0, offers = 0; i < match->priced && offers < MOST_MODELS; i++) {
        const fsim_model *model = host->model(host, match->by_price[i]);
        double slowdown = 1 - in_kernels + in_kernels * usage->recorded_speed / model->speed;
        if (usage->gpu_mem_gb * (1 + match->headroom) <= model->memory_gb + 1e-9 &&
            slowdown <= match->max_slowdown + 1e-9) {
            host->offer(host, &(fsim_offer){sizeof(fsim_offer), match->by_price[i], .stretch = 1,
                                            .unasked = true});
            offers++;
        }
    }
}

static const char *action(const void *self, const fsim_words *words)
{
    const struct match *match = self;
    return words->format(words, "send %s to the cheapest GPU model that suits them",
                         words->jobs(words, match->classes));
}

static const fsim_module MATCH = {
    FSIM_MODULE,
    .name = "match",
    .summary = "What if: each job went to the cheapest GPU model that suits it",
    .instance_size = sizeof(struct match),
    .parameters = PARAMETERS,
    .setup = setup,
    .shape = shape,
    .action = action,
};

FSIM_PLUGIN(&MATCH)
