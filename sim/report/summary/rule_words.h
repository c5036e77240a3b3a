/* Targets and guardrails in words, for a reader who knows no figure's path. */
#ifndef REPORT_SUMMARY_RULE_WORDS_H
#define REPORT_SUMMARY_RULE_WORDS_H

#include "study/results/target.h"

/* As "the mean wait of team “vision”". A figure that has no words goes by its path. */
const char *words_of_figure(struct arena *arena, const figure_list *modules, const char *path);

/* As "keep the mean wait within 1.0 h". */
const char *words_of_target(struct arena *arena, const figure_list *modules, const char *typed);

#endif
