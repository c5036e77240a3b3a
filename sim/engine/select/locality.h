/* How widely a job is spread, against how widely it need be. */
#ifndef ENGINE_SELECT_LOCALITY_H
#define ENGINE_SELECT_LOCALITY_H

#include "engine/select/select.h"

/* Fills in the spans of an option that fits the empty cluster. */
void span_measure_option(struct selector *selector, const struct task *task, struct option *option,
                         bool insists);

bool span_is_tight_enough(const fsim_view *placing);

/* The largest of the cluster's slowdown factors that apply; 1 if none does. */
double span_slowdown(struct selector *selector, const struct placement *placement);

/* The same for where the trace says that the job ran; 1 if it names nodes that are not here. */
double span_recorded_slowdown(struct selector *selector, const struct task *task);

/* For an option that insists, before any piece is placed: false if no placement could be tight
 * enough. This costs far less than the placer's attempts. */
bool span_may_be_tight_enough(fsim_view *placing);

#endif
