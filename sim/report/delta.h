/* A policy's figure beside the baseline's, as a table shows it. */
#ifndef REPORT_DELTA_H
#define REPORT_DELTA_H

#include "report/format.h"
#include "study/results/typed.h"

struct versus_text {
    const char *text;    /* as "−1.2 h ± 20.5 min"; "" for the baseline itself */
    const char *verdict; /* of results.json; "" if there is none */
    double difference;
};

struct versus_text versus_text(struct arena *arena, struct change change, enum unit unit);

/* The figure to show. A share or a wait is the mean over the replicas, if there are any, so that it
 * differs from the baseline's by the change beside it. Hours, counts and the longest wait are those
 * of the unshaken replay, as the ledger is. */
double versus_figure(const struct policy_result *policy, enum headline figure);

/* That, in its own unit. */
struct number_text headline_text(const struct policy_result *policy, enum headline figure);

/* The parts of the mean wait that is shown, in seconds a job: of one group, by the workload's
 * number for it, or of all the jobs if `by` is DIMENSIONS. */
void versus_reasons(const struct comparison *comparison, size_t stack, enum dimension by,
                    size_t number, double means[REASON_COUNT]);

/* Another of the group's waits, such as a percentile, on the same basis. */
double versus_group_figure(const struct comparison *comparison, size_t stack, enum dimension by,
                           size_t number, enum headline figure);

/* As "3 of 4": the weeks in which the change in its mean wait holds. "" with one week, or no
 * change. */
const char *versus_weeks(struct arena *arena, const struct policy_result *policy);

/* Whether the figure is above 0 under some policy, and so worth a column. */
bool versus_any_has(const struct results *results, const struct figure_row *figure);

/* Adds the costs among `figures` that have a label, and are worth a column. */
void versus_add_columns(struct arena *arena, const struct results *results,
                        const figure_list *figures, figure_list *columns);

/* Whether enough was held with no measurement to show beside the busy share. */
bool versus_partly_measured(const struct policy_result *policy);

/* What stands before its busy or its idle time: "≥ " where part was not measured, or else "". */
const char *versus_bound(const struct policy_result *policy);

/* The policy's busy share, as a lower bound where part was not measured. */
const char *versus_busy_text(struct arena *arena, const struct policy_result *policy);

#endif
