/* What a change costs, and who bears it, in words. */
#ifndef REPORT_SUMMARY_WHO_PAYS_H
#define REPORT_SUMMARY_WHO_PAYS_H

#include "study/results/typed.h"

/* A sentence for each kind of cost against the baseline, with the team and the user that it hits
 * hardest; or one that says that there is none. */
text_list who_pays_sentences(struct arena *arena, const struct results *results,
                             const struct policy_result *policy);

/* Each kind of cost at its worst under any of `count` changes, the gravest first, as "874
 * evictions, most of all for team “a” (326)"; or words that say that nobody pays. */
const char *who_pays_in_short(struct arena *arena, const struct results *results,
                              const struct payers *changes, size_t count);

/* The same where the totals stand beside it, as "team “a” (326 evictions)". */
const char *who_pays_most(struct arena *arena, const struct results *results,
                          const struct payers *payers);

/* All that one team or user pays but for its mean wait, as "552 interruptions". Perhaps nothing. */
text_list who_pays_costs_of(struct arena *arena, const struct results *results,
                            const payer_list *payers, const char *name);

#endif
