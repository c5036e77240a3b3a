/* The changes that aim at each row of the ledger. defaults.c lists them. Only a replay tells
 * whether one helps. */
#ifndef STUDY_POLICY_REMEDIES_H
#define STUDY_POLICY_REMEDIES_H

#include "metrics/ledger.h"

struct remedy {
    enum ledger_row row;
    const char *module;
    const char *action; /* for people; it follows "tries" */
    bool removes;       /* the module, in place of adding it */
    const char *with;   /* it is only for a baseline that has this module; or NULL */
};

/* They end with one that has no module. */
extern const struct remedy REMEDIES[];

#endif
