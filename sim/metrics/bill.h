/* The ledger in money: each job's hours at the price of the model that it ran on. */
#ifndef METRICS_BILL_H
#define METRICS_BILL_H

#include "metrics/ledger.h"

struct bill {
    const struct workload *workload;
    fsim_span window;
    double *node_prices;
    double installed;                  /* the whole fleet, for the whole window */
    double (*by_team)[ALLOCATED_ROWS]; /* by the workload's teams */
};

/* NULL unless every GPU has a price. `price` replaces the models', and may be NULL. */
struct bill *bill_create(struct arena *arena, const struct workload *workload,
                         const struct site *site, fsim_span window, const double *price);
void bill_add_stretch(struct bill *bill, const struct stretch *stretch);

/* What no job held is shared among the other rows by their `hours`. */
void bill_ledger(const struct bill *bill, const double hours[LEDGER_ROWS],
                 double money[LEDGER_ROWS]);

#endif
