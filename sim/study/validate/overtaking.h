/* Whether the recorded queue let later jobs go first. */
#ifndef STUDY_VALIDATE_OVERTAKING_H
#define STUDY_VALIDATE_OVERTAKING_H

#include "traces/trace.h"

/* Holds and limits let a few be passed in a strict queue too. */
#define MOST_OVERTAKEN_IF_STRICT 0.1

/* Of the jobs that waited: the share that a later arrival in their partition started before. With
 * `by_team`, only a job of their own team counts, since a floor holds back one team alone. */
double overtaken_share(struct arena *arena, const struct trace *trace, bool by_team);

#endif
