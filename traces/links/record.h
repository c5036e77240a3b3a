/* Links against the recorded times. */
#ifndef TRACES_LINKS_RECORD_H
#define TRACES_LINKS_RECORD_H

#include "traces/trace.h"

/* Once all jobs are in: refuses a ring, and sets each job's `follows_links`. */
bool links_settle(struct trace *trace, fsim_error *error);

/* For a reader that has only what was asked at submission: drops a dependency, and raises a
 * throttle, where the recorded times show that it was changed afterwards. */
void links_follow_record(struct trace *trace);

#endif
