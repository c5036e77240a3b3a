/* Some hours of the week. */
#ifndef POLICIES_LIMITS_WEEK_H
#define POLICIES_LIMITS_WEEK_H

#include "fleetsim/policy.h"

enum { WEEK_HOURS = 7 * 24 };

struct week {
    bool has[WEEK_HOURS]; /* from Monday's first */
    int count;
};

/* Spans joined by '/': "sat-sun" is whole days, and "fri18-mon06" ends as that hour begins. */
bool week_parse(const char *text, struct week *week);

/* `time` is on the trace's clock. */
bool week_has(const fsim_host *host, const struct week *week, fsim_time time);

/* When week_has next changes. The week must have some hours, and not all. */
fsim_time week_next_change(const fsim_host *host, const struct week *week, fsim_time time);

#endif
