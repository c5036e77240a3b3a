#include "cli/importing.h"
#include "traces/collection.h"

static bool run(struct invocation *invocation, fsim_error *error)
{
    text_list read = {0};
    const struct cluster *cluster = collection_import(
        invocation->arena, SCHEDULER_KUBE, &invocation->operands, &invocation->given, &read, error);
    return cluster && importing_finish(invocation, cluster, &read, error);
}

const struct command import_kube_command = {
    .name = "import-kube",
    .operands = "FILE...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .summary = "Make a cluster file from Kubernetes' nodes and Kueue's queues",
    .examples =
        "  fleetsim collect --kube -o site && fleetsim import-kube site -o cluster.json\n"
        "  kubectl get nodes,clusterqueues,resourceflavors,localqueues -A -o json >site.json\n"
        "  fleetsim import-kube site.json -o cluster.json\n",
    .options = {IMPORTING_OPTIONS},
    .run = run,
};
