/* An SWF log counts seconds from a start of its own, which its header places in the calendar. */
#ifndef TRACES_FORMATS_SWF_CLOCK_H
#define TRACES_FORMATS_SWF_CLOCK_H

#include "base/zone.h"

struct swf_clock {
    fsim_time start;         /* in Unix time; 0 if the log does not say */
    const struct zone *zone; /* the site's; or NULL */
    const char *zone_name;
};

/* False, and nothing changes, if there is no such zone here. */
bool swf_clock_set_zone(struct arena *arena, struct swf_clock *clock, const char *name);

/* As the native trace has it: "843480031 Europe/Stockholm", or the start alone. */
const char *swf_clock_format(struct arena *arena, const struct swf_clock *clock);
struct swf_clock *swf_clock_parse(struct arena *arena, const char *text, fsim_error *error);

/* What the site's clocks read at `time`, as if they were UTC. `clock` may be NULL. */
fsim_time swf_local_time(const struct swf_clock *clock, fsim_time time);

#endif
