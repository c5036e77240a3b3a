/* Pods and their owners, from the objects that kubectl prints. */
#ifndef TRACES_FORMATS_KUBE_FROM_OBJECTS_H
#define TRACES_FORMATS_KUBE_FROM_OBJECTS_H

#include "traces/formats/kube/pods.h"

struct snapshots;

struct snapshots *snapshots_create(struct pods *pods);

/* Of an object that is in several files, the latest state counts. */
bool snapshots_read(struct snapshots *snapshots, struct input *input, fsim_error *error);

/* After the last file. Ends what was still running or waiting when it was last seen. */
void snapshots_finish(struct snapshots *snapshots);

#endif
