#include "cli/importing.h"
#include "traces/cluster/slurm/import.h"

static const struct option_spec OPTIONS[] = {
    {"timezone", 0, "ZONE", "of the dates of node events and reservations (default: UTC)"},
    {0},
};

static bool run(struct invocation *invocation, fsim_error *error)
{
    text_list read = {0};
    const struct cluster *cluster =
        slurm_import(invocation->arena, &invocation->operands, &invocation->given, &read, error);
    return cluster && importing_finish(invocation, cluster, &read, error);
}

const struct command import_slurm_command = {
    .name = "import-slurm",
    .operands = "DIR [FILE...]",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .summary = "Make a cluster file from Slurm's own files and dumps",
    .examples =
        "  mkdir site && cp /etc/slurm/{slurm.conf,gres.conf,topology.*} site\n"
        "  for what in config nodes partitions; do scontrol show $what >site/$what.txt; done\n"
        "  for what in qos assoc; do sacctmgr -P show $what >site/$what.txt; done\n"
        "  sshare -a -l -P >site/sshare.txt\n"
        "  fleetsim import-slurm site -o cluster.json\n",
    .options = {IMPORTING_OPTIONS, OPTIONS},
    .run = run,
};
