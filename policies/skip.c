/* skip and podwise: later jobs pass one that does not fit. */
#include "fleetsim/policy.h"

static bool setup(void *self, const fsim_host *host)
{
    (void)self;
    host->deploy(host, "Kueue",
                 "ClusterQueue: spec.queueingStrategy: BestEffortFIFO  # the default");
    host->deploy(
        host, "other",
        "Slurm has no counterpart to skip: it stops at a blocked job, or reserves for it.");
    return true;
}

static bool setup_podwise(void *self, const fsim_host *host)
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

static const char *action(const void *self, const fsim_words *words)
{
    (void)self, (void)words;
    return "let later jobs pass one that does not fit";
}

static const char *action_podwise(const void *self, const fsim_words *words)
{
    (void)self, (void)words;
    return "let a job that does not fit take its nodes one by one, while later jobs pass it";
}

static const fsim_module SKIP = {
    FSIM_MODULE,
    .name = "skip",
    .summary = "Later jobs pass one that does not fit, and nothing is reserved",
    .setup = setup,
    .blocked = blocked,
    .action = action,
};

static const fsim_module PODWISE = {
    FSIM_MODULE,
    .name = "podwise",
    .summary = "Later jobs pass one that does not fit, and it takes its nodes one by one",
    .flags = FSIM_GATHERS,
    .setup = setup_podwise,
    .blocked = blocked,
    .action = action_podwise,
};

FSIM_PLUGIN(&SKIP, &PODWISE)
