/* Kueue's scheduler. A cycle takes the head of each queue, and admits, evicts for or sets aside
 * each in turn. */
#ifndef POLICIES_KUEUE_CYCLE_H
#define POLICIES_KUEUE_CYCLE_H

#include "policies/kueue/state.h"

void cycles_prepare(struct kueue *kueue);

/* Runs cycles in the trees that are stirred, until one changes nothing. */
void cycles_run(struct kueue *kueue);

#endif
