#include "policies/fairshare/billing.h"

#include "policies/deploy/lines.h"

#include <math.h>

/* `partition` may be NULL. */
static struct billing weights_in(const struct billing *billing, const fsim_rules *partition)
{
    if (!billing->by_partition || !partition || isnan(partition->bill_gpu))
        return *billing;
    return (struct billing){partition->bill_cpu, partition->bill_gpu, partition->bill_mem};
}

double billing_rate(const struct billing *billing, const fsim_host *host, const fsim_job *job)
{
    struct billing weights = billing->by_partition
                                 ? weights_in(billing, host->rules_of(host, FSIM_PARTITION, job))
                                 : *billing;
    const fsim_rules *qos = host->rules_of(host, FSIM_QOS, job);
    double gpus = weights.gpu * (double)job->held_gpus / (double)FSIM_GPU;
    double cpus = job->cpus > 0 ? weights.cpu * job->cpus : 0;
    double memory = job->mem_gb > 0 ? weights.mem * job->mem_gb : 0;
    double rate = billing->joined == BILL_SUM   ? gpus + cpus + memory
                  : billing->joined == BILL_MAX ? fmax(gpus, fmax(cpus, memory))
                                                : gpus + fmax(cpus, memory);
    return qos ? rate * qos->usage_factor : rate;
}

/* slurmctld stops at a weight for a TRES that it does not track. */
static const char *weights_setting(const fsim_host *host, struct billing weights)
{
    const char *text =
        deploy_format(host, "TRESBillingWeights=CPU=%.10g,Mem=%.10gG", weights.cpu, weights.mem);
    if (weights.gpu == 0)
        return text;
    host->deploy(host, SLURM_CONF, "AccountingStorageTRES=gres/gpu");
    return deploy_format(host, "%s,GRES/gpu=%.10g", text, weights.gpu);
}

void billing_deploy(const struct billing *billing, const fsim_host *host)
{
    if (billing->joined == BILL_MAX)
        host->deploy(host, SLURM_CONF, "PriorityFlags=MAX_TRES");
    if (billing->joined == BILL_MAX_PLUS_GPU)
        host->deploy(host, SLURM_CONF,
                     "PriorityFlags=MAX_TRES_GRES  # Slurm before 25.05 takes this for MAX_TRES");
    host->deploy(host, SLURM_CONF, "PartitionName=DEFAULT %s", weights_setting(host, *billing));
    for (const struct named_partition *at = deploy_partitions(host); at->name; at++)
        deploy_partition(host, at->name, "%s",
                         weights_setting(host, weights_in(billing, at->rules)));
    const fsim_rules *qos;
    for (int i = 0; (qos = host->rules(host, FSIM_QOS, i)); i++)
        if (qos->usage_factor != 1)
            deploy_modify(host, "qos", qos->name, "UsageFactor=%.10g", qos->usage_factor);
}
