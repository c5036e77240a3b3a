#include "policies/topology/deploy.h"

#include "policies/deploy/labels.h"
#include "policies/deploy/lines.h"

#include <inttypes.h>

#define TOPOLOGY_CONF "topology.conf"

/* A domain's nodes, or else the labels of its subdomains. */
struct members {
    int *nodes;
    int node_count;
    const char *below;
};

/* By domain, from FSIM_WHOLE_CLUSTER up. */
static struct members *gather(const fsim_host *host, const char **labels)
{
    const fsim_census *census = host->census;
    struct members *all = host->allocate(host, (size_t)census->domains + 1, sizeof *all);
    all++;
    for (int i = 0; i < census->nodes; i++)
        all[host->node(host, i)->domain].node_count++;
    for (int i = FSIM_WHOLE_CLUSTER; i < census->domains; i++)
        all[i] =
            (struct members){host->allocate(host, (size_t)all[i].node_count, sizeof(int)), 0, ""};
    for (int i = 0; i < census->nodes; i++) {
        struct members *domain = &all[host->node(host, i)->domain];
        domain->nodes[domain->node_count++] = i;
    }
    for (int i = 0; i < census->domains; i++) {
        struct members *parent = &all[host->domain(host, i)->parent];
        parent->below = deploy_list(host, parent->below, labels[i]);
    }
    return all;
}

/* By domain, from FSIM_WHOLE_CLUSTER up. */
static const char **domain_labels(const fsim_host *host)
{
    int count = host->census->domains + 1;
    const char **names = host->allocate(host, (size_t)count, sizeof *names);
    names[0] = "all-switches";
    for (int i = 1; i < count; i++)
        names[i] = host->domain(host, i - 1)->name;
    return deploy_labels(host, names, count) + 1;
}

/* The whole of topology.conf, without which slurmctld does not start; NULL if there can be none. */
static const char **topology_lines(const fsim_host *host, bool by_block)
{
    int domains = host->census->domains;
    const char **labels = domain_labels(host);
    const struct members *all = gather(host, labels);
    const char **lines = host->allocate(host, (size_t)domains + 2, sizeof *lines);
    const char **next = lines;
    int smallest = host->census->nodes;
    for (int i = 0; i < domains; i++) {
        if (!all[i].node_count)
            continue;
        const char *nodes = deploy_nodes(host, all[i].nodes, all[i].node_count);
        if (!nodes)
            return NULL;
        *next++ = deploy_format(host, "%sName=%s Nodes=%s", by_block ? "Block" : "Switch",
                                labels[i], nodes);
        smallest = all[i].node_count < smallest ? all[i].node_count : smallest;
    }
    if (by_block)
        *next++ = deploy_format(host, "BlockSizes=%d", smallest);
    for (int i = domains; !by_block && i-- > FSIM_WHOLE_CLUSTER;)
        if (*all[i].below)
            *next++ = deploy_format(host, "SwitchName=%s Switches=%s", labels[i], all[i].below);
    return lines;
}

static void deploy_to_slurm(const fsim_host *host, fsim_time wait)
{
    const char **lines = topology_lines(host, wait == FSIM_NEVER);
    if (!lines)
        return;
    for (; *lines; lines++)
        host->deploy(host, TOPOLOGY_CONF, "%s", *lines);
    if (wait == FSIM_NEVER) {
        host->deploy(
            host, SLURM_CONF,
            "TopologyPlugin=topology/block  # Slurm before 23.11 does not start with this");
        host->deploy(host, "other",
                     "Slurm's blocks have one size, and keep a job together only at the innermost "
                     "level.");
        return;
    }
    host->deploy(host, SLURM_CONF, "TopologyPlugin=topology/tree");
    if (!wait)
        return;
    host->deploy(host, SLURM_CONF, "SchedulerParameters=max_switch_wait=%" PRId64,
                 deploy_seconds(host, "max_switch_wait", wait));
    host->deploy(host, "other", "In Slurm a job holds out only if it gives --switches.");
}

void topology_deploy(const fsim_host *host, fsim_time wait)
{
    if (!host->census->domains)
        return;
    deploy_to_slurm(host, wait);
    host->deploy(host, "Kueue",
                 "Pod template annotation: kueue.x-k8s.io/podset-%s-topology: NODE-LABEL",
                 wait == FSIM_NEVER ? "required" : "preferred");
    if (wait && wait != FSIM_NEVER)
        host->deploy(
            host, "other",
            "Kueue has no counterpart to topology:wait: a job holds out always, or not at all.");
}
