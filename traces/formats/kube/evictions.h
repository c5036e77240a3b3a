/* An evicted job's pods are deleted, and others are made when it is admitted again. Each such gang
 * is an attempt of the one job. */
#ifndef TRACES_FORMATS_KUBE_EVICTIONS_H
#define TRACES_FORMATS_KUBE_EVICTIONS_H

#include "traces/formats/kube/gangs.h"

/* For the gangs of one family, which are those from `first` on. It ties the attempts together, and
 * adds those that only a Workload remembers. */
void evictions_find(struct arena *arena, gang_list *gangs, size_t first, struct trace *trace);

#endif
