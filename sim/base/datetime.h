/* Instants as files spell them: 2026-03-01T08:00:00.5+01:00, 2026/3/1 8:00, 01.03.2026 08:00,
 * 3/1/26 8:00 AM, 1-Mar-2026, "Sun Mar  1 08:00:00 UTC 2026", 20260301T080000Z, or seconds. */
#ifndef BASE_DATETIME_H
#define BASE_DATETIME_H

#include "base/input.h"
#include "base/settings.h"
#include "base/zone.h"

#define WEEK (7 * FSIM_DAY)

enum date_order { ORDER_UNSETTLED, ORDER_DAY_FIRST, ORDER_MONTH_FIRST };

/* How dates are read, and what was met on the way. All zeroes reads them as UTC. */
struct calendar {
    const struct zone *zone; /* for times that state none */
    enum date_order order;   /* of 03/04/2026 */
    struct input *ahead;     /* or NULL; its unread dates may settle the order */
    size_t dates, zoneless, ambiguous;
};

/* From --timezone and --date-order. */
bool calendar_setup(struct arena *arena, const settings *given, struct calendar *calendar,
                    fsim_error *error);

/* A date and time as Unix time, or a number as that many seconds. The error quotes the text. */
bool calendar_read(struct calendar *calendar, const char *text, fsim_time *time, fsim_error *error);

/* Adds what the user should know: that UTC was assumed, or that a clock change was met. */
void calendar_report(struct arena *arena, const struct calendar *calendar, text_list *warnings);

#endif
