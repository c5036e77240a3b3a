/* Whom Kueue would evict so that a pending workload gets its quota. */
#ifndef POLICIES_KUEUE_VICTIMS_H
#define POLICIES_KUEUE_VICTIMS_H

#include "policies/kueue/state.h"

struct demand {
    const struct workload *workload;
    struct usage usage;
    struct usage lacking;  /* the part of it for which there is no quota */
    const uint64_t *nodes; /* on which it must find a place too; or NULL */
};

/* The order of a queue's holders: those that are evicted already, then by priority, and then the
 * last admitted. */
bool victims_go_before(const struct workload *first, const struct workload *second);

/* Whether it has a place on its nodes, once the `targets` from that one on have left them. */
bool victims_leave_room(struct kueue *kueue, const struct demand *demand, size_t first);

/* Appends to `targets` workloads without which it would fit, and gives how many. 0 if no choice
 * would do. Everything else is left as it was. */
size_t victims_find(struct kueue *kueue, const struct demand *demand);

/* Takes the quota of some `targets` off the books, or with a `sign` of 1 puts it back. */
void victims_charge(const struct kueue *kueue, size_t first, size_t count, int sign);

#endif
