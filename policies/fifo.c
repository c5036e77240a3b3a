#include "fleetsim/policy.h"

static double order(void *self, const fsim_job *job)
{
    (void)self;
    return (double)(job->arrival + job->setback);
}

static const char *action(const void *self, const fsim_words *words)
{
    (void)self, (void)words;
    return "take jobs in the order in which they arrive";
}

static const fsim_module FIFO = {
    FSIM_MODULE,
    .name = "fifo",
    .summary = "First come, first served",
    .order = order,
    .sorting = FSIM_SORTS_BY_ARRIVAL,
    .action = action,
};

FSIM_PLUGIN(&FIFO)
