/* A line with the progress and the time left, on standard error, if that is a terminal. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include "cli/command.h"
#include "study/run/compare.h"

/* NULL in a pipe, and under --quiet. */
const struct progress *progress_begin(const struct invocation *invocation, const char *activity);

/* Clears the line. */
void progress_end(const struct progress *progress);

#endif
