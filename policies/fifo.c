#include "fleetsim/policy.h"

static double order(void *self, const fsim_job *job)
{
    (void)self;
    return (double)(job->arrival + job->setback);
}

static const fsim_module FIFO = {
    FSIM_MODULE,
    .name = "fifo",
    .summary = "First come, first served",
    .order = order,
    .sorting = FSIM_SORTS_BY_ARRIVAL,
};

FSIM_PLUGIN(&FIFO)
