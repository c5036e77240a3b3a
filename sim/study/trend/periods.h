/* Cutting time into a calendar's months, or into weeks or other runs of days. */
#ifndef STUDY_TREND_PERIODS_H
#define STUDY_TREND_PERIODS_H

#include "base/zone.h"

enum period_kind { BY_MONTH, BY_WEEK, BY_DAYS };

struct period_rule {
    enum period_kind kind;
    bool has_dates;          /* without, time 0 begins a week, and a month is four of them */
    fsim_time epoch;         /* the Unix time of the trace's time 0 */
    const struct zone *zone; /* whose midnights count; NULL for UTC */
    int64_t days;            /* of BY_DAYS, which counts from the day of `origin` */
    fsim_time origin;
};

/* The one that holds that time. It leaves out its `to`. */
fsim_span period_around(const struct period_rule *rule, fsim_time time);

/* "month", "week" or "period". */
const char *period_noun(const struct period_rule *rule);

/* "2026-03" for a month, or else the first day's date. With no dates, "week-3" for `number` 3. */
const char *period_label(struct arena *arena, const struct period_rule *rule, fsim_time from,
                         size_t number);

#endif
