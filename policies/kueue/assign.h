/* Choosing a pending workload's flavors, and whom it would evict to have them. */
#ifndef POLICIES_KUEUE_ASSIGN_H
#define POLICIES_KUEUE_ASSIGN_H

#include "policies/kueue/victims.h"

/* Rising from the worst. */
enum outlook {
    NO_FIT,
    NO_VICTIMS, /* its queue's own quota would hold it, but nobody may be evicted */
    PREEMPT,    /* it fits once victims are gone, some of them of its own queue */
    RECLAIM,    /* all of them of other queues */
    FIT
};

struct assignment {
    struct demand demand;
    enum outlook outlook;
    int flavor;    /* of its nodes, or NO_FLAVOR */
    int borrowing; /* the height of the node whose quota it would use; 0 for its queue's own */
    size_t first_target, target_count;
};

/* Finds the flavors on whose nodes the job could run. Gives why none could ever take it, or NULL.
 */
const char *assign_size(struct kueue *kueue, struct workload *workload);

/* Of a workload that is sized. Its victims are appended to `targets`. */
struct assignment assign_flavors(struct kueue *kueue, const struct workload *workload);

#endif
