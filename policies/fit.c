/* firstfit, bestfit and spread: one loop, with three ways to pick each node. */
#include "policies/deploy/lines.h"
#include "policies/placer.h"

static const fsim_parameter PARAMETERS[] = {SPLIT_PARAMETER, {0}};

/* Between GPU models, the first piece's node decides as it does within one. */
static bool place_each(const struct placer *placer, fsim_view *view, fsim_pick pick,
                       fsim_cost *cost)
{
    const fsim_host *host = placer->host;
    for (bool first = true; host->pieces_left(view); first = false) {
        int node = host->find_node(view, pick, FSIM_WHOLE_CLUSTER);
        if (node < 0)
            return false;
        if (first && pick != FSIM_FIRST)
            cost->first = (double)host->node_free(view, node) * (pick == FSIM_EMPTIEST ? -1 : 1);
        host->assign(view, node, FSIM_ANY_DEVICE);
    }
    return true;
}

static bool place_first(void *self, const fsim_job *job, fsim_view *view, fsim_cost *cost)
{
    (void)job;
    return place_each(self, view, FSIM_FIRST, cost);
}

static bool place_fullest(void *self, const fsim_job *job, fsim_view *view, fsim_cost *cost)
{
    (void)job;
    return place_each(self, view, FSIM_FULLEST, cost);
}

static bool place_emptiest(void *self, const fsim_job *job, fsim_view *view, fsim_cost *cost)
{
    (void)job;
    return place_each(self, view, FSIM_EMPTIEST, cost);
}

static bool setup_first(void *self, const fsim_host *host)
{
    host->deploy(
        host, SLURM_CONF,
        "SelectType=select/cons_tres  # firstfit: give each node a higher Weight= than the "
        "last");
    return placer_setup(self, host);
}

/* By default kube-scheduler scores CPUs and memory alone. */
static void deploy_scoring(const fsim_host *host, const char *type)
{
    host->deploy(host, "kube-scheduler",
                 "NodeResourcesFit: scoringStrategy: {type: %s, resources: [{name: nvidia.com/gpu, "
                 "weight: 1}]}",
                 type);
}

static bool setup_fullest(void *self, const fsim_host *host)
{
    deploy_scoring(host, "MostAllocated");
    host->deploy(host, "other",
                 "Slurm has no counterpart to bestfit: no setting packs nodes by their free GPUs.");
    return placer_setup(self, host);
}

static bool setup_emptiest(void *self, const fsim_host *host)
{
    deploy_scoring(host, "LeastAllocated");
    host->deploy(host, SLURM_CONF, "SelectType=select/cons_tres\nPartitionName=DEFAULT LLN=YES");
    for (const struct named_partition *at = deploy_partitions(host); at->name; at++)
        deploy_partition(host, at->name, "LLN=YES");
    host->deploy(host, "other", "Slurm's LLN counts idle CPUs, where spread counts free GPUs.");
    return placer_setup(self, host);
}

static const char *action_first(const void *self, const fsim_words *words)
{
    return placer_action(self, words, "put each job on the first node that fits");
}

static const char *action_fullest(const void *self, const fsim_words *words)
{
    return placer_action(self, words, "put each job on the fullest node that fits");
}

static const char *action_emptiest(const void *self, const fsim_words *words)
{
    return placer_action(self, words, "put each job on the emptiest node that fits");
}

#define PLACER                                                                                     \
    FSIM_MODULE, .flags = FSIM_IGNORES_DOMAINS | FSIM_FINDS_ANY_ROOM,                              \
                 .instance_size = sizeof(struct placer), .parameters = PARAMETERS,                 \
                 .shape = placer_shape

static const fsim_module FIRSTFIT = {
    PLACER,
    .name = "firstfit",
    .summary = "The first node that fits, in file order",
    .setup = setup_first,
    .place = place_first,
    .action = action_first,
};

static const fsim_module BESTFIT = {
    PLACER,
    .name = "bestfit",
    .summary = "The node with the fewest free GPUs that fits",
    .setup = setup_fullest,
    .place = place_fullest,
    .action = action_fullest,
};

static const fsim_module SPREAD = {
    PLACER,
    .name = "spread",
    .summary = "The node with the most free GPUs",
    .setup = setup_emptiest,
    .place = place_emptiest,
    .action = action_emptiest,
};

FSIM_PLUGIN(&FIRSTFIT, &BESTFIT, &SPREAD)
