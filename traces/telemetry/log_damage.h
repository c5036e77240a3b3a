/* The lines that are no samples, in a log that ran for weeks: the tool's complaints, and rows that
 * were cut when it was killed. They are counted and passed over. Other bad rows are errors. */
#ifndef TRACES_TELEMETRY_LOG_DAMAGE_H
#define TRACES_TELEMETRY_LOG_DAMAGE_H

#include "traces/telemetry/columns.h"

/* For a row of the right width: whether it ends the file, and has lost the unit of its last cell,
 * as "80 %" that was cut to "8". */
bool log_row_is_cut(const struct usage_table *table);

/* For a bad row. `after_sample`: no other bad row lies between it and the last good one. */
enum log_damage { DAMAGE_NONE, DAMAGE_COMPLAINT, DAMAGE_CUT_ROW };
enum log_damage log_damage_of(const struct usage_table *table, bool after_sample);

#endif
