/* The ledger's rows and the reasons for waiting, in a reader's words. */
#ifndef REPORT_LABELS_H
#define REPORT_LABELS_H

#include "metrics/ledger.h"

struct cause {
    const char *name, *meaning;
    bool waste; /* held by a job, and measured to be idle for no purpose */
};

extern const struct cause CAUSES[LEDGER_ROWS];

struct wait_cause {
    const char *name, *meaning;
};

extern const struct wait_cause WAIT_CAUSES[REASON_COUNT];

/* A sentence, for wherever reasons are shown. */
extern const char REASONS_ARE_NOT_CAUSES[];

double reasons_total(const double waited[REASON_COUNT]);

double causes_waste(const double *rows);

#endif
