/* The recorded wait, split by what the record shows of the cluster while each job waited. Nothing
 * is replayed. docs/validate.md has the method. */
#ifndef STUDY_VALIDATE_WAIT_SPLIT_H
#define STUDY_VALIDATE_WAIT_SPLIT_H

#include "base/json.h"
#include "cluster/cluster.h"
#include "traces/trace.h"

enum wait_part { WAIT_DOWN, WAIT_NO_ROOM, WAIT_BRIEF_ROOM, WAIT_ROOM, WAIT_PARTS };

extern const struct wait_part_name {
    const char *key, *heading;
    const char *meaning; /* it follows "while" */
} WAIT_PART_NAMES[WAIT_PARTS];

/* Of some jobs. In seconds, summed over them. */
struct waiting {
    const char *name;
    double jobs, total, parts[WAIT_PARTS];
};

/* Those that waited, most first. */
typedef VECTOR(struct waiting) waiting_list;

struct wait_split {
    struct waiting all; /* it has no jobs if the record does not show the cluster's use */
    waiting_list by_user, by_partition;
    bool rests_on_inference; /* of the cluster's size, or of outages */
    double unstated_down;    /* the seconds of WAIT_DOWN in which the cluster has no outage */
};

#define SPLIT_IS_NO_SAVING                                                                         \
    "These shares say what the cluster had, not what a change would save: that takes a replay."

#define SPLIT_INFERRED                                                                             \
    "The cluster's size or its outages, on which this rests, were inferred from the trace."

/* Of the jobs that were submitted in `window`. `cluster` may be NULL. */
struct wait_split wait_split_make(struct arena *arena, const struct trace *trace,
                                  const struct cluster *cluster, fsim_span window);

static inline double waiting_share(const struct waiting *waiting, enum wait_part part)
{
    return waiting->total > 0 ? waiting->parts[part] / waiting->total : (double)NAN;
}

/* False if one group has all the jobs. */
static inline bool waiting_is_divided(const waiting_list *groups, const struct waiting *all)
{
    return groups->count > 1 || (groups->count && groups->items->jobs < all->jobs);
}

/* Adds `wait_split`. */
void wait_split_put(const struct wait_split *split, cJSON *document);

#endif
