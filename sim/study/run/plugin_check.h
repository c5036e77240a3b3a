/* Before a comparison: checks each plug-in's module in each stack, as alike_check.h describes. */
#ifndef STUDY_RUN_PLUGIN_CHECK_H
#define STUDY_RUN_PLUGIN_CHECK_H

#include "study/run/compare.h"

/* Of the comparison it needs only the study, the policy set, the workload and the window. */
bool plugin_check(struct arena *arena, const struct comparison *comparison,
                  struct arrivals arrivals, fsim_error *error);

#endif
