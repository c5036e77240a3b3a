#include "report/labels.h"

const struct cause CAUSES[LEDGER_ROWS] = {
    [LEDGER_BUSY] = {"Busy", "This is the work."},
    [LEDGER_IDLE_INTERACTIVE] = {"Idle interactive sessions",
                                 "Notebooks and shells held it, and computed nothing.", true},
    [LEDGER_IDLE_SERVING] = {"Serving headroom", "Services keep it for their peaks, by design."},
    [LEDGER_IDLE_UNUSED_GPUS] = {"GPUs never touched",
                                 "Batch jobs asked for more GPUs than they used.", true},
    [LEDGER_IDLE_DATA_WAIT] = {"Data stalls", "Batch jobs waited for their data.", true},
    [LEDGER_IDLE_OTHER] = {"Idle within batch jobs",
                           "No job is busy throughout. A replay cannot tell how much of this "
                           "better code would win back.",
                           true},
    [LEDGER_UNMEASURED] = {"Held, use not measured",
                           "It is neither busy nor idle. Join telemetry with --usage."},
    [LEDGER_OVERHEAD] = {"Restarts and spread placement",
                         "Jobs were restarting, or ran slower for being spread out."},
    [LEDGER_LOST] = {"Lost work", "Evictions and failures threw it away."},
    [LEDGER_DOWN] = {"Down", "Nodes were in an outage or a repair, or MIG was being set up."},
    [LEDGER_FREE_FRAGMENTATION] = {"Free: fragmented", "No waiting job fitted its shape."},
    [LEDGER_FREE_ORDER] = {"Free: queue order", "Jobs that fitted stood behind others."},
    [LEDGER_FREE_RESTRICTED] = {"Free: other partition or model",
                                "It lay on nodes that the waiting jobs may not use."},
    [LEDGER_FREE_QUOTA] = {"Free: behind a quota",
                           "A floor or a limit refused the jobs that waited."},
    [LEDGER_FREE_CAPACITY] = {"Free: too few for the job",
                              "The waiting jobs were larger than all that was free."},
    [LEDGER_FREE_NO_DEMAND] = {"Free: no demand",
                               "No job asked for it. That does not show that a smaller cluster "
                               "would do: 'fleetsim size' replays smaller ones."},
};

const char REASONS_ARE_NOT_CAUSES[] =
    "A reason is what stopped a job first, not what removing it would save: without it, the job "
    "may have waited for another.";

const struct wait_cause WAIT_CAUSES[REASON_COUNT] = {
    [REASON_QUOTA] = {"Quota", "a floor or a limit refused the job"},
    [REASON_CAPACITY] = {"Cluster full", "the whole cluster had too little free"},
    [REASON_RESTRICTED] = {"Its nodes full", "its partition or model had too little free"},
    [REASON_FRAGMENTATION] = {"Fragmentation", "enough was free, but not in a shape that fitted"},
    [REASON_ORDER] = {"Queue order", "it fitted, but stood behind another job or a reservation"},
};

double reasons_total(const double waited[REASON_COUNT])
{
    double total = 0;
    for (int reason = 0; reason < REASON_COUNT; reason++)
        total += waited[reason];
    return total;
}

double causes_waste(const double *rows)
{
    double waste = 0;
    for (int row = 0; row < ALLOCATED_ROWS; row++)
        waste += CAUSES[row].waste ? rows[row] : 0;
    return waste;
}
