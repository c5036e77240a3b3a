/* The answer in plain sentences, made from the figures. It is plain text, yet to be escaped. */
#ifndef REPORT_SUMMARY_SUMMARY_H
#define REPORT_SUMMARY_SUMMARY_H

#include "report/summary/ranking.h"
#include "study/inspect/inspect.h"

struct answer_part {
    const char *topic;
    text_buffer text;
};

struct answer {
    const char *headline;
    const char *setting; /* what was replayed, on what */
    text_list cautions;  /* to be read before any figure */
    VECTOR(struct answer_part) parts;
};

struct answer answer_of_comparison(struct arena *arena, const struct results *results);
struct answer answer_of_inspection(struct arena *arena, const struct inspected *found);

/* As "3 more evictions": each cost among `figures` that the policy has beyond the baseline, or at
 * all if that is NULL. */
text_list answer_costs(struct arena *arena, const figure_list *figures,
                       const struct policy_result *policy, const struct policy_result *baseline,
                       const char *currency);

/* A sentence on the baseline's match with the record. */
const char *answer_validation_verdict(const char *verdict);

#endif
