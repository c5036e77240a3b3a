/* Advice in plain sentences and one table, for a terminal, Markdown or a page. */
#ifndef REPORT_SUMMARY_ADVICE_H
#define REPORT_SUMMARY_ADVICE_H

#include "report/summary/summary.h"
#include "study/advise/advice.h"

/* That of its comparison, with no other leader than what is advised. */
struct ranking advice_ranking(struct arena *arena, const struct advice *advice);

/* `lead` follows the headline where there is only text: the actions that it counts, what they are
 * worth, and the answer's own lead. */
struct answer answer_of_advice(struct arena *arena, const struct advice *advice, const char **lead);

struct advice_step {
    const struct proposal *proposal;
    const char *action; /* a sentence */
    const char *gain, *who_pays;
};

typedef VECTOR(struct advice_step) advice_steps;

/* Of what is advised; or where that is to change nothing, of the best that costs nothing. */
advice_steps advice_steps_of(struct arena *arena, const struct advice *advice);

/* "Steps", or words that say that they are not needed. */
const char *advice_steps_title(const struct advice *advice);

struct advice_row {
    const struct proposal *proposal; /* NULL for the headings */
    text_list cells;                 /* the first and the last are words, the others figures */
    const char *who_pays;            /* against today; a further column, where there is room */
};

typedef VECTOR(struct advice_row) advice_rows;

/* The headings, what is advised, and then the other options by falling worth. */
advice_rows advice_table(struct arena *arena, const struct advice *advice);

/* How to read the table, perhaps the guardrails, and what was not tried. */
text_list advice_notes(struct arena *arena, const struct advice *advice, bool with_guardrails);

/* As "64 (48 to 80)", or with a unit as "64 GPUs (48 to 80)". */
const char *advice_worth_text(struct arena *arena, struct range worth, enum worth_limit limit,
                              const char *unit);

/* As "March 2027", or where the trace has no dates as "month 6". */
const char *advice_month_text(struct arena *arena, const struct advice *advice, double months);

/* As "the mean wait would be 2.4 h, against a bound of 1.0 h". */
const char *advice_breach_text(struct arena *arena, const struct advice *advice,
                               const struct breach *breach);

/* What the option spares a year, or below 0 what it costs. NAN if there is no price. */
double advice_money(const struct advice *advice, const struct proposal *proposal);

/* Whether the table has the option. */
bool advice_shows(const struct advice *advice, const struct proposal *proposal);

/* Whether jobs wait without the option's purchase, and wait no less with it. */
bool advice_buys_no_relief(const struct advice *advice, const struct proposal *proposal);

/* Whether raising the floors with a purchase gives much other waits than sharing its nodes. */
bool advice_twin_matters(const struct proposal *twin);

#endif
