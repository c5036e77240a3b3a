/* What is replayed where the user names nothing. No other code of the study or the reports may go
 * by a module's name, and .ci/lint checks that: modules state their traits. */
#ifndef STUDY_POLICY_DEFAULTS_H
#define STUDY_POLICY_DEFAULTS_H

#define DEFAULT_ORDER "fifo"
#define DEFAULT_PLACER "firstfit"

/* The default comparison adds each of these to the baseline, unless that has it already. */
static const struct headline_policy {
    const char *module;
    /* Or it turns this parameter on, where the baseline has it off. */
    const char *parameter, *off, *on;
} HEADLINE_POLICIES[] = {
    {"backfill"}, {"fairshare"},
    {"topology"}, {"mig"},
    {"expiry"},   {"lend", "reclaim", "never", "10m"}, /* Kueue lends without reclaim by default */
};

#endif
