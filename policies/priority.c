#include "policies/survey.h"

static bool setup(void *self, const fsim_host *host)
{
    (void)self;
    host->deploy(host, "Kueue", "WorkloadPriorityClass: one for each priority, with that value");
    host->deploy(host, "slurm.conf", "PriorityType=priority/multifactor");
    host->deploy(host, "slurm.conf",
                 "PriorityWeightQOS=1000000  # priority: make a QOS for each one");
    survey_priorities(host);
    return true;
}

static double order(void *self, const fsim_job *job)
{
    (void)self;
    return -(double)job->priority;
}

static const fsim_module PRIORITY = {
    FSIM_MODULE,    .name = "priority", .summary = "The higher priority first",
    .setup = setup, .order = order,
};

FSIM_PLUGIN(&PRIORITY)
