/* Kueue's objects, from the cluster file's teams and flavors. */
#ifndef POLICIES_KUEUE_SITE_H
#define POLICIES_KUEUE_SITE_H

#include "policies/kueue/state.h"

/* Fills in the flavors, the trees and each team's queue. The queues' rules are the file's. */
void kueue_build_site(struct kueue *kueue);

#endif
