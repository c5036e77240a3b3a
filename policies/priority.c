#include "policies/deploy/lines.h"
#include "policies/deploy/priorities.h"
#include "policies/survey.h"

static bool setup(void *self, const fsim_host *host)
{
    (void)self;
    host->deploy(host, "Kueue", "WorkloadPriorityClass: one for each priority, with that value");
    struct priorities priorities = deploy_priorities(host);
    deploy_ranks(host, &priorities);
    /* So large a weight that one rank outweighs every other factor. */
    if (priorities.count)
        host->deploy(host, SLURM_CONF,
                     "PriorityType=priority/multifactor\nPriorityWeightQOS=2000000000");
    survey_priorities(host);
    return true;
}

static double order(void *self, const fsim_job *job)
{
    (void)self;
    return -(double)job->priority;
}

static const char *action(const void *self, const fsim_words *words)
{
    (void)self, (void)words;
    return "let jobs of a higher priority go first";
}

static const fsim_module PRIORITY = {
    FSIM_MODULE,
    .name = "priority",
    .summary = "The higher priority first",
    .setup = setup,
    .order = order,
    .sorting = FSIM_SORTS_BY_RANK,
    .need = FSIM_NEEDS_PRIORITIES,
    .action = action,
};

FSIM_PLUGIN(&PRIORITY)
