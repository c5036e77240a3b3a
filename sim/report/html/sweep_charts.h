/* The charts of a sweep's report. Each function gives how many it drew. */
#ifndef REPORT_HTML_SWEEP_CHARTS_H
#define REPORT_HTML_SWEEP_CHARTS_H

#include "report/html/widgets/chart.h"
#include "study/sweep/pareto.h"

/* For each parameter of each policy, each figure that moves with it. */
size_t sweep_draw_curves(struct html *page, const struct pareto *pareto,
                         const struct scenario *scenario);

/* The first objective against each of the others, with a point for each setting. */
size_t sweep_draw_trade_offs(struct html *page, const struct pareto *pareto,
                             const struct scenario *scenario);

/* The first objective against the load, for the trace and cluster of `first`, at its first load. */
size_t sweep_draw_loads(struct html *page, const struct pareto *pareto,
                        const struct scenario *first);

/* A mean of counts has decimals. */
enum unit sweep_unit(const struct figure_row *figure);

#endif
