/* What the sections of report.html share. */
#ifndef REPORT_HTML_SECTIONS_SECTIONS_H
#define REPORT_HTML_SECTIONS_SECTIONS_H

#include "report/html/report.h"
#include "report/html/widgets/table.h"
#include "report/labels.h"
#include "report/summary/ranking.h"
#include "study/results/figures.h"

struct shown_policy {
    const struct policy_result *result;
    const char *label, *colour;
    const struct totals *totals;
    const struct record *record;
};

struct report {
    struct arena *arena;
    struct html *page;
    const struct preamble *about;
    const cJSON *document; /* of `inspect` */
    const cJSON *use;      /* see inspect_use */
    const char *unit;      /* "GPU" */
    const char *hours;     /* "GPU-hours" */
    struct report_origin origin;

    /* An inspection has no policies. The first is the baseline. */
    const struct comparison *comparison;
    const struct results *results;
    VECTOR(struct shown_policy) policies;
    struct ranking ranking;
};

#define EACH_SHOWN(report, policy)                                                                 \
    for (const struct shown_policy *(policy) = (report)->policies.items;                           \
         (policy) < (report)->policies.items + (report)->policies.count; (policy)++)

void section_policies(const struct report *report);
void section_ledger(const struct report *report);
void section_outcomes(const struct report *report);
void section_waits(const struct report *report);
void section_recorded_waits(const struct report *report);
void section_wait_split(const struct report *report, const struct wait_split *split);
void section_time(const struct report *report);
void section_groups(const struct report *report);
void section_teams(const struct report *report);
void section_use(const struct report *report);
void section_trust(const struct report *report);
void section_repeat(const struct report *report);

/* One of `by_team` and the like. */
struct grouping {
    const char *key, *name;
    bool first; /* its tab is the one that shows */
};

enum { MOST_GROUPS = 20 };

typedef VECTOR(const cJSON *) group_list;

/* The groups with the most GPU-hours, largest first; those of `by_size` keep their order. */
group_list groups_largest(struct arena *arena, const cJSON *groups);

/* Says so, if only `shown` of the groups are in the table. */
void groups_note_rest(const struct report *report, const cJSON *groups, size_t shown);

/* Whether the trace names any of these groups. */
bool groups_named(const cJSON *groups);

static inline const char *group_name(const char *name)
{
    return *name ? name : "(not stated)";
}

/* A tab with a row for each group, and each policy's change in its mean wait. */
void groups_put_waits(const struct report *report, enum dimension by, const char *title,
                      bool first);

/* Whether the trace of a comparison names any team. */
bool groups_has_teams(const struct report *report);

static inline void report_figure(const struct report *report, enum unit unit, const cJSON *object,
                                 const char *path)
{
    html_table_figure(report->page, unit, figure_number(object, path));
}

static inline bool report_has_replicas(const struct report *report)
{
    return report->about->replicas > 0;
}

#endif
