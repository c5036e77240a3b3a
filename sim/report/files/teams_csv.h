/* teams.csv: a row for each team under each policy. docs/costs.md lists the columns. */
#ifndef REPORT_FILES_TEAMS_CSV_H
#define REPORT_FILES_TEAMS_CSV_H

#include "report/showback.h"

/* `currency` may be NULL. */
bool teams_csv_write(struct arena *arena, const struct output_folder *folder,
                     const showback_list *showbacks, const char *currency, fsim_error *error);

#endif
