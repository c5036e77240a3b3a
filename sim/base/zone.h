/* Time zones, read here because the C library has only one for the whole process, set through the
 * environment, which a library must leave alone. Read-only once loaded. */
#ifndef BASE_ZONE_H
#define BASE_ZONE_H

#include "base/arena.h"

struct zone;

/* An IANA name (Europe/Oslo), "local", an offset east of Greenwich (+05:30, UTC-8), or a POSIX TZ
 * rule (CET-1CEST,M3.5.0,M10.5.0/3). */
const struct zone *zone_load(struct arena *arena, const char *name, fsim_error *error);

/* Seconds east of Greenwich, at that Unix time. */
int64_t zone_offset(const struct zone *zone, int64_t utc);

/* Unix seconds for a reading of the zone's clocks, given as if it were UTC. One that a clock change
 * repeats or skips is `ambiguous`, and takes the offset from before the change. */
int64_t zone_to_utc(const struct zone *zone, int64_t local, bool *ambiguous);

/* Days from 1970-01-01. `month` is 1 to 13, where 13 is the next January. */
int64_t days_from_date(int year, int month, int day);

#endif
