/* Every installed GPU-second falls in exactly one row. Amounts are GPU-hours. */
#ifndef METRICS_LEDGER_H
#define METRICS_LEDGER_H

#include "engine/replay.h"

enum ledger_row {
    LEDGER_BUSY,
    LEDGER_IDLE_INTERACTIVE,
    LEDGER_IDLE_SERVING,
    LEDGER_IDLE_UNUSED_GPUS,
    LEDGER_IDLE_DATA_WAIT,
    LEDGER_IDLE_OTHER,
    LEDGER_UNMEASURED,
    LEDGER_OVERHEAD,
    LEDGER_LOST,
    LEDGER_DOWN,
    LEDGER_FREE_FRAGMENTATION,
    LEDGER_FREE_ORDER,
    LEDGER_FREE_RESTRICTED,
    LEDGER_FREE_QUOTA,
    LEDGER_FREE_CAPACITY,
    LEDGER_FREE_NO_DEMAND,
    LEDGER_ROWS
};

/* The first rows are those that a job holds. */
enum { ALLOCATED_ROWS = LEDGER_DOWN };

extern const char *const LEDGER_NAMES[LEDGER_ROWS];
extern const char *const REASON_NAMES[REASON_COUNT];

/* The row of what stands free while jobs wait for that reason. */
extern const enum ledger_row REASON_ROWS[REASON_COUNT];

/* Adds the part of the stretch that lies in the window to the allocated rows. */
void ledger_book_stretch(double *rows, const struct workload *workload,
                         const struct stretch *stretch, fsim_span window);

/* Adds to the other rows, for a fleet that stood so for that long. */
void ledger_book_fleet(double *rows, const struct fleet *fleet, fsim_gpus installed,
                       fsim_time length);

double ledger_allocated(const double *rows);

/* The GPUs that stood free while jobs waited for that reason, on average over the ledger's hours.
 */
static inline double ledger_kept_free(const double *rows, enum reason reason, double hours)
{
    return hours > 0 ? rows[REASON_ROWS[reason]] / hours : (double)NAN;
}

static inline fsim_span span_overlap(fsim_span a, fsim_span b)
{
    fsim_time from = time_max(a.from, b.from);
    return (fsim_span){from, time_max(from, time_min(a.to, b.to))};
}

#endif
