/* What a sweep found, in plain sentences. It is plain text, yet to be escaped. */
#ifndef REPORT_SUMMARY_SWEEP_FINDING_H
#define REPORT_SUMMARY_SWEEP_FINDING_H

#include "study/sweep/pareto.h"

struct sweep_finding {
    const char *headline;
    text_list cautions;          /* to be read before any figure */
    VECTOR(struct remark) parts; /* each is a topic, and whole sentences */
};

struct sweep_finding sweep_finding(struct arena *arena, const struct pareto *pareto);

/* Whole sentences on how the first objective moves with that parameter; "" if it has one value. */
const char *finding_of_parameter(struct arena *arena, const struct pareto *pareto,
                                 const struct scenario *scenario, size_t parameter);

#endif
