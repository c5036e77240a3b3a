/* The time of which the exports hold a record. What lies outside it is unknown, and never quiet. */
#ifndef STUDY_TREND_RECORD_H
#define STUDY_TREND_RECORD_H

#include "base/settings.h"
#include "cluster/cluster.h"
#include "study/trend/periods.h"
#include "traces/trace.h"

typedef VECTOR(fsim_span) span_list;

struct site_record {
    span_list spans; /* in order and apart; each leaves out its `to` */
    fsim_time lull;  /* for so long, the site may just have had no submits */
    fsim_span most;  /* no lull reaches beyond this */
};

/* It reads each of the trace's files again, on its own, since only that shows where each export
 * begins and ends. The trace must have jobs. */
bool record_find(struct arena *arena, const struct trace *trace, const settings *given,
                 const struct cluster *cluster, struct site_record *record, fsim_error *error);

/* Its spans within `window`. One that ends within a lull of a period's edge reaches that edge. */
span_list record_spans(struct arena *arena, const struct site_record *record,
                       const struct period_rule *rule, fsim_span window);

#endif
