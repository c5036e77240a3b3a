#include "cli/importing.h"
#include "traces/cluster/kube/import.h"

static bool run(struct invocation *invocation, fsim_error *error)
{
    const struct cluster *cluster =
        kube_import(invocation->arena, &invocation->operands, &invocation->given, error);
    return cluster && importing_finish(invocation, cluster, &invocation->operands, error);
}

const struct command import_kube_command = {
    .name = "import-kube",
    .operands = "FILE...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .summary = "Make a cluster file from Kubernetes' nodes and Kueue's queues",
    .examples =
        "  kubectl get nodes,clusterqueues,resourceflavors,localqueues -A -o json >site.json\n"
        "  fleetsim import-kube site.json -o cluster.json\n",
    .options = {IMPORTING_OPTIONS},
    .run = run,
};
