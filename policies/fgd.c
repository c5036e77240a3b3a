/* Fragmentation gradient descent (Weng et al., ATC 2023). */
#include "policies/placer.h"

static const fsim_parameter PARAMETERS[] = {SPLIT_PARAMETER, {0}};

struct choice {
    int node, device;
    double rise;
    fsim_gpus free;
};

static bool is_better(const struct choice *a, const struct choice *b)
{
    if (a->rise != b->rise)
        return a->rise < b->rise;
    return a->free != b->free ? a->free < b->free : a->node < b->node;
}

static struct choice choose(const fsim_host *host, fsim_view *view)
{
    struct choice best = {.node = -1};
    const int *nodes;
    int count = host->distinct_nodes(view, &nodes);
    for (int i = 0; i < count; i++) {
        struct choice choice = {.node = nodes[i], .free = host->node_free(view, nodes[i])};
        choice.rise = host->stranded_rise(view, choice.node, &choice.device);
        if (best.node < 0 || is_better(&choice, &best))
            best = choice;
    }
    return best;
}

static bool place(void *self, const fsim_job *job, fsim_view *view, fsim_cost *cost)
{
    const fsim_host *host = ((const struct placer *)self)->host;
    (void)job;
    while (host->pieces_left(view)) {
        struct choice choice = choose(host, view);
        if (choice.node < 0)
            return false;
        cost->first += choice.rise;
        cost->second += (double)choice.free;
        host->assign(view, choice.node, choice.device);
    }
    return true;
}

static bool setup(void *self, const fsim_host *host)
{
    host->deploy(host, "other",
                 "Neither Slurm nor Kueue has a counterpart to fgd: it needs a scoring plug-in for "
                 "kube-scheduler.");
    return placer_setup(self, host);
}

static const char *action(const void *self, const fsim_words *words)
{
    return placer_action(self, words, "put each job where it leaves the fewest GPUs unusable");
}

static const fsim_module FGD = {
    FSIM_MODULE,
    .name = "fgd",
    .summary = "The placement that strands the fewest GPUs for the usual mix of jobs",
    .flags = FSIM_IGNORES_DOMAINS | FSIM_FINDS_ANY_ROOM | FSIM_USES_STRANDED,
    .instance_size = sizeof(struct placer),
    .parameters = PARAMETERS,
    .setup = setup,
    .shape = placer_shape,
    .place = place,
    .action = action,
};

FSIM_PLUGIN(&FGD)
