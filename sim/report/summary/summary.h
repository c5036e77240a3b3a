/* The answer in plain sentences, made from the figures. It is plain text, yet to be escaped. */
#ifndef REPORT_SUMMARY_SUMMARY_H
#define REPORT_SUMMARY_SUMMARY_H

#include "report/summary/ranking.h"
#include "study/inspect/inspect.h"

struct answer_part {
    const char *topic;
    text_buffer text;
    text_list points; /* the same, in pieces that can stand as a list */
};

struct answer {
    const char *headline;
    text_list actions;   /* where the headline only counts them */
    const char *lead;    /* what else bears on the decision; or NULL */
    const char *setting; /* what was replayed, on what */
    text_list cautions;  /* to be read before any figure */
    VECTOR(struct answer_part) parts;
};

/* The topics that a page puts on its first screen. */
extern const char ANSWER_PAYERS[], ANSWER_SURE[];

/* Those that describe the site, and do not bear on the choice among the policies. */
extern const char ANSWER_NOW[], ANSWER_BEYOND[];

struct answer answer_of_comparison(struct arena *arena, const struct results *results);
struct answer answer_of_inspection(struct arena *arena, const struct inspected *found);

/* A policy's action as it labels a chart: cut short if it has many rules, and with the policy's
 * label if another's would read the same. */
const char *answer_option(struct arena *arena, const struct results *results,
                          const struct policy_result *policy);

/* The GPUs that the policy's jobs no longer hold, rounded as they are shown; 0 if that is not clear
 * or not worth a mention. */
double answer_no_longer_held(const struct policy_result *policy);

/* A sentence on the baseline's match with the record. */
const char *answer_validation_verdict(const char *verdict);

#endif
