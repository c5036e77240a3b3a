/* What the sections of report.html share. */
#ifndef REPORT_HTML_SECTIONS_SECTIONS_H
#define REPORT_HTML_SECTIONS_SECTIONS_H

#include "report/html/report.h"
#include "report/html/widgets/table.h"
#include "report/labels.h"
#include "report/showback.h"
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
    const struct recorded_use *use;
    showback_list showbacks;   /* one for each policy, or that of the record */
    answerable_list can_judge; /* of an inspection */
    const char *unit;          /* "GPU" */
    const char *hours;         /* "GPU-hours" */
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

void section_advice_steps(const struct report *report, const struct advice *advice);
void section_advice_options(const struct report *report, const struct advice *advice);
void section_policies(const struct report *report);
void section_payers(const struct report *report);
void section_ledger(const struct report *report);
void section_outcomes(const struct report *report);
void section_waits(const struct report *report);
void section_recorded_waits(const struct report *report);
void section_wait_split(const struct report *report, const struct wait_split *split);
void section_time(const struct report *report);
void section_backlog(const struct report *report, const struct record *record);
void section_groups(const struct report *report);
void section_teams(const struct report *report);
void section_showback(const struct report *report, struct window_result period);
void section_reconciliation(const struct report *report);
void section_use(const struct report *report);
void section_trend(const struct report *report, const struct trend *trend);
void section_trust(const struct report *report);
void section_repeat(const struct report *report);

enum { MOST_GROUPS = 20 };

/* The recorded jobs by one dimension, as a tab. */
struct grouping {
    enum dimension by;
    const char *name;
    bool first; /* its tab is the one that shows */
};

/* How many groups its table shows; 0 if the trace names none. */
size_t grouping_rows(const struct report *report, struct grouping grouping);

/* Says so, if that is not all of them. */
void grouping_note_rest(const struct report *report, struct grouping grouping);

static inline const char *group_name(const char *name)
{
    return *name ? name : "(not stated)";
}

/* A tab with a row for each group, and each policy's change in its mean wait. */
void groups_put_waits(const struct report *report, enum dimension by, const char *title,
                      bool first);

/* A group's wait by reason, from versus_reasons, beside the GPUs that each reason kept free in the
 * whole cluster. */
void reasons_put_table(const struct report *report, const struct policy_result *policy,
                       const double means[REASON_COUNT]);

/* A note on how to replay a change that a table calls untried. */
void reasons_put_how_to_try(const struct report *report);

/* Around a table of that many rows. A long one scrolls within a frame. */
void groups_begin_rows(const struct report *report, size_t rows);
void groups_end_rows(const struct report *report, size_t rows);

/* Begins a group's row. A team's name leads to its view. */
void groups_put_row(const struct report *report, enum dimension by, const char *name);

/* A cell with the mean wait and its change; `in_full`, with its interval. `group` may be NULL. */
void groups_put_wait(const struct report *report, const struct group_result *group, bool in_full);

/* Sentences on how to read such cells. */
void groups_explain_waits(const struct report *report);

/* Whether any job names a team. */
bool groups_has_teams(const struct report *report);

/* The team's name, as a link to its view. */
void teams_put_link(const struct report *report, const char *name);

/* A table of idle jobs: those of one team, or with a NULL `team` those of all. */
void usage_put_holders(const struct report *report, const idle_holders *holders, const char *team);

/* A note on how to read it. */
void usage_explain_holders(const struct report *report);

/* A sentence on which jobs and hours the recorded figures cover, with a link to the reconciliation
 * if the ledger has another total. */
void reconcile_put_basis(const struct report *report);

static inline bool report_has_replicas(const struct report *report)
{
    return report->about->replicas > 0;
}

#endif
