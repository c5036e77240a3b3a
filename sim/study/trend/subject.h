/* From a command's operands and options to what a trend is made of. */
#ifndef STUDY_TREND_SUBJECT_H
#define STUDY_TREND_SUBJECT_H

#include "study/trend/trend.h"

/* -c, --by, --window, --price and --currency. It takes TRACE_OPTIONS and SIGNAL_OPTIONS too. */
extern const struct option_spec TREND_OPTIONS[];

bool trend_load(struct arena *arena, const text_list *paths, const settings *given,
                struct trend_subject *subject, fsim_error *error);

#endif
