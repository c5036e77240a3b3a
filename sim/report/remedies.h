/* What a comparison's replays say about a row of its baseline's ledger, or a reason for waiting.
 * The size of a row is no measure of what a change would save, so nothing here is reckoned from it.
 */
#ifndef REPORT_REMEDIES_H
#define REPORT_REMEDIES_H

#include "study/results/typed.h"

/* Whole sentences: what each change that aims at it did, or that it was not tried. Perhaps "". */
const char *remedies_of_row(struct arena *arena, const struct results *results,
                            enum ledger_row row);
const char *remedies_of_reason(struct arena *arena, const struct results *results,
                               enum reason reason);

/* The options of compare that replay a change which those sentences name, with CHANGE for it. */
const char *remedies_options(struct arena *arena, const struct results *results);

/* As "24.7 of 512". */
const char *kept_free_text(struct arena *arena, const struct policy_result *policy, double gpus);

#endif
