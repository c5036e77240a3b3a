#include "fleetsim/policy.h"

static bool setup(void *self, const fsim_host *host)
{
    (void)self;
    host->deploy(host, "other",
                 "podwise is what kube-scheduler does without gang scheduling. Slurm has no "
                 "counterpart: it gives a job all its nodes at once.");
    return true;
}

static fsim_blocking blocked(void *self, const fsim_job *job, int64_t reserved)
{
    (void)self;
    (void)job;
    (void)reserved;
    return FSIM_SKIP_ALL;
}

static const fsim_module PODWISE = {
    FSIM_MODULE,
    .name = "podwise",
    .summary = "Later jobs pass one that does not fit, and it takes its nodes one by one",
    .flags = FSIM_GATHERS,
    .setup = setup,
    .blocked = blocked,
};

FSIM_PLUGIN(&PODWISE)
