/* What a record shows of nodes that were out of service. See docs/inferred-cluster.md. */
#ifndef TRACES_CLUSTER_INFER_OUTAGES_H
#define TRACES_CLUSTER_INFER_OUTAGES_H

#include "traces/cluster/infer/room.h"

#define SHORTEST_OUTAGE FSIM_HOUR

typedef VECTOR(struct outage) outage_list;

enum outage_search { FIND_DOWNTIME, FIND_LOST_CAPACITY_TOO };

/* On a cluster that has no outages of its own. */
outage_list outages_find(struct arena *arena, const struct trace *trace,
                         const struct cluster *cluster, enum outage_search search);

/* Its two steps. Each appends what lies in `period`, in order of time. */

/* When the whole machine was down. */
void find_downtime(struct arena *arena, const struct room_record *record, fsim_span period,
                   outage_list *found);

/* When a part of it was. `found` holds the downtime, which is no evidence of that. */
void find_lost_capacity(struct arena *arena, const struct room_record *record, fsim_span period,
                        outage_list *found);

#endif
