/* --usage-map: what the columns of a telemetry table mean, where their own names do not say. */
#ifndef TRACES_TELEMETRY_COLUMN_MAP_H
#define TRACES_TELEMETRY_COLUMN_MAP_H

#include "base/settings.h"

struct meaning {
    const char *name;   /* "" for a column that is not to be read */
    const char *column; /* as the table spells it */
    double factor;      /* 0 if unstated */
};

typedef VECTOR(struct meaning) renaming;

/* From NAME=COLUMN, NAME=COLUMN*FACTOR and NAME=, with commas between. */
bool renaming_read(struct arena *arena, const settings *given, renaming *entries,
                   fsim_error *error);

/* A column gives way to one that takes its name. */
struct meaning renaming_apply(const renaming *entries, const char *column);

#endif
