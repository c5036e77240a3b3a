/* How widely a job is spread, against how widely it need be. */
#ifndef ENGINE_SELECT_LOCALITY_H
#define ENGINE_SELECT_LOCALITY_H

#include "engine/select/select.h"

/* Fills in the spans of an option that fits the empty cluster. */
void locality_measure_option(struct selector *selector, const struct job_record *job,
                             struct option *option, bool insists);

bool locality_is_tight_enough(const fsim_view *question);

/* The largest of the cluster's slowdown factors that apply; 1 if none does. */
double locality_slowdown(struct selector *selector, const struct placement *placement);

/* The same for where the trace says that the job ran; 1 if it names nodes that are not here. */
double locality_recorded_slowdown(struct selector *selector, const struct job_record *job);

/* For an option that insists, before any piece is placed: false if no placement could be tight
 * enough. This costs far less than the placer's attempts. */
bool locality_may_be_tight_enough(fsim_view *question);

#endif
