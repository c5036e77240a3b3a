/* Pods and their owners, from the series of kube-state-metrics. */
#ifndef TRACES_FORMATS_KUBE_FROM_SERIES_H
#define TRACES_FORMATS_KUBE_FROM_SERIES_H

#include "traces/formats/kube/pods.h"

struct scrapes;

struct scrapes *scrapes_create(struct pods *pods);

bool scrapes_read(struct scrapes *scrapes, struct input *input, fsim_error *error);

/* kube-state-metrics writes the label example.com/costCenter as label_example_com_cost_center. */
const char *series_spelling(struct arena *arena, const char *prefix, const char *key);

#endif
