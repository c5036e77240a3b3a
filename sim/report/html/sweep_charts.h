/* The charts of a sweep's report. Each function gives how many it drew. */
#ifndef REPORT_HTML_SWEEP_CHARTS_H
#define REPORT_HTML_SWEEP_CHARTS_H

#include "report/html/widgets/chart.h"
#include "study/sweep/pareto.h"

/* The first objective against that parameter, and each other figure that clearly moves with it. */
size_t sweep_draw_curves(struct html *page, const struct pareto *pareto,
                         const struct scenario *scenario, size_t parameter);

/* The first objective against each of the others, with a point for each setting. */
size_t sweep_draw_trade_offs(struct html *page, const struct pareto *pareto,
                             const struct scenario *scenario);

/* The first objective against the load, for the trace and cluster of `first`, at its first load. */
size_t sweep_draw_loads(struct html *page, const struct pareto *pareto,
                        const struct scenario *first);

#endif
