#include "cli/importing.h"
#include "traces/collection.h"

static const struct option_spec OPTIONS[] = {
    {"timezone", 0, "ZONE", "of the dates of node events and reservations (default: UTC)"},
    {0},
};

static bool run(struct invocation *invocation, fsim_error *error)
{
    text_list read = {0};
    const struct cluster *cluster =
        collection_import(invocation->arena, SCHEDULER_SLURM, &invocation->operands,
                          &invocation->given, &read, error);
    return cluster && importing_finish(invocation, cluster, &read, error);
}

const struct command import_slurm_command = {
    .name = "import-slurm",
    .operands = "DIR [FILE...]",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .summary = "Make a cluster file from Slurm's own files and dumps",
    .examples = "  fleetsim collect -o site && fleetsim import-slurm site -o cluster.json\n"
                "  fleetsim import-slurm /etc/slurm/slurm.conf qos.txt assoc.txt -o cluster.json\n",
    .options = {IMPORTING_OPTIONS, OPTIONS},
    .run = run,
};
