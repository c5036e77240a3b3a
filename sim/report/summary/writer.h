/* What the parts of an answer share. */
#ifndef REPORT_SUMMARY_WRITER_H
#define REPORT_SUMMARY_WRITER_H

#include "report/format.h"
#include "report/summary/summary.h"

/* A smaller share of the installed time is not worth a sentence. */
#define NOTABLE 0.005

struct answer_writer {
    struct arena *arena;
    const struct preamble *about;
    const char *unit;
    const struct results *results; /* of a comparison, as is the ranking */
    struct ranking ranking;
    struct answer answer;
};

/* With the cautions that the inputs call for. */
struct answer_writer answer_begin(struct arena *arena, const struct preamble *about);

/* Adds a sentence under `topic`. */
void answer_say(struct answer_writer *writer, const char *topic, const char *format, ...)
    FSIM_PRINTF(3, 4);

/* As "28.0 d", or as "2023-02-07 to 2023-06-01". */
const char *answer_period(struct arena *arena, struct window_result window);

/* A policy's label in quotation marks, since it may be any word. */
const char *answer_label(struct arena *arena, const struct policy_result *policy);

/* Says how much of the trace the figures of use rest on. */
void answer_coverage(struct answer_writer *writer, const char *topic);

/* The action as a headline gives it. If it is long, this counts its rules, and the answer's
 * `actions` list them. */
const char *answer_order(struct answer_writer *writer, const char *action);

/* As "keep the mean wait within 1.0 h". */
const char *answer_targets(const struct answer_writer *writer, const text_list *typed);

const char *answer_headline(struct answer_writer *writer);

/* Says what to change, what not to, and who pays. */
void answer_changes(struct answer_writer *writer);

/* Says what the policy costs beyond the baseline, and who bears it. */
void answer_payers(struct answer_writer *writer, const struct policy_result *policy);

/* What stands under "How sure": all of it, or all but chance. */
void answer_caveats(struct answer_writer *writer);
void answer_model_caveats(struct answer_writer *writer);

/* What was replayed, on what. */
const char *answer_setting(const struct answer_writer *writer);

#endif
