#include "report/labels.h"

const struct cause CAUSES[LEDGER_ROWS] = {
    [LEDGER_BUSY] = {"Busy", "None needed: this is the work."},
    [LEDGER_IDLE_INTERACTIVE] = {"Idle interactive sessions",
                                 "End idle sessions (expiry), or give them a slice of a GPU (mig).",
                                 true},
    [LEDGER_IDLE_SERVING] = {"Serving headroom",
                             "Kept for peaks, by design. Small services may fit "
                             "a slice (mig) or scale down (autoscale)."},
    [LEDGER_IDLE_UNUSED_GPUS] = {"GPUs never touched",
                                 "Ask for the GPUs that the job uses (rightsize).", true},
    [LEDGER_IDLE_DATA_WAIT] = {"Data stalls",
                               "No scheduler helps: faster storage or loaders (faststorage).",
                               true},
    [LEDGER_IDLE_OTHER] = {"Idle within batch jobs",
                           "No scheduler helps: profile the largest idle holders. No job is busy "
                           "throughout, so only a part can be won back.",
                           true},
    [LEDGER_UNMEASURED] = {"Held, use not measured",
                           "Neither busy nor idle. Join telemetry with --usage."},
    [LEDGER_OVERHEAD] = {"Restarts and spread placement",
                         "Keep jobs close together (topology), and interrupt fewer."},
    [LEDGER_LOST] = {"Lost work", "Checkpoint more often (checkpoint), or give victims longer."},
    [LEDGER_DOWN] = {"Down", "Shorten outages and repairs, or reconfigure MIG less often."},
    [LEDGER_FREE_FRAGMENTATION] = {"Free: fragmented",
                                   "Pack jobs tightly (bestfit, fgd, topology)."},
    [LEDGER_FREE_ORDER] = {"Free: queue order", "Let jobs that fit go ahead (backfill)."},
    [LEDGER_FREE_RESTRICTED] = {"Free: other partition or model",
                                "Merge partitions, or let jobs take more models (match)."},
    [LEDGER_FREE_QUOTA] = {"Free: behind a quota",
                           "Lend unused floors (lend), or raise the limits."},
    [LEDGER_FREE_CAPACITY] =
        {"Free: too few for the job",
         "The waiting jobs are larger than what is free: more hardware (add)."},
    [LEDGER_FREE_NO_DEMAND] = {"Free: no demand",
                               "Room for more work, or for a smaller cluster ('fleetsim size')."},
};

const struct wait_cause WAIT_CAUSES[REASON_COUNT] = {
    [REASON_QUOTA] = {"Quota", "a floor or a limit refused the job", LEDGER_FREE_QUOTA},
    [REASON_CAPACITY] = {"Cluster full", "the whole cluster had too little free",
                         LEDGER_FREE_CAPACITY},
    [REASON_RESTRICTED] = {"Its nodes full", "its partition or model had too little free",
                           LEDGER_FREE_RESTRICTED},
    [REASON_FRAGMENTATION] = {"Fragmentation", "enough was free, but not in a shape that fitted",
                              LEDGER_FREE_FRAGMENTATION},
    [REASON_ORDER] = {"Queue order", "it fitted, but stood behind another job or a reservation",
                      LEDGER_FREE_ORDER},
};

double causes_waste(const double *rows)
{
    double waste = 0;
    for (int row = 0; row < ALLOCATED_ROWS; row++)
        waste += CAUSES[row].waste ? rows[row] : 0;
    return waste;
}
