/* The rows that modules add to the table of figures. Each policy of results.json carries its own,
 * so a reader needs no plug-in to know their units. */
#ifndef STUDY_RESULTS_MODULE_FIGURES_H
#define STUDY_RESULTS_MODULE_FIGURES_H

#include "base/json_reader.h"
#include "study/results/figure_table.h"

#define MODULE_FIGURES_KEY "module_figures"

void module_figures_write(struct arena *arena, const struct findings *findings, cJSON *policy);

/* Refuses a stored policy whose rows are damaged. */
bool module_figures_check(const struct json_reader *reader, const cJSON *policy);

/* Each adds copies of the rows whose paths the list lacks: of a policy, and of all policies. */
void module_figures_add(struct arena *arena, const cJSON *policy, figure_list *modules);
void module_figures_add_all(struct arena *arena, const cJSON *results, figure_list *modules);

figure_list module_figures_of(struct arena *arena, const cJSON *results);

/* The sum of the policy's costs in that unit. NAN if one is unknown. */
double module_costs_in(const cJSON *policy, enum unit unit);

#endif
