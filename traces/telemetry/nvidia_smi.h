/* The columns of `nvidia-smi --query-gpu=... --format=csv`, and of `nvidia-smi dmon`. */
#ifndef TRACES_TELEMETRY_NVIDIA_SMI_H
#define TRACES_TELEMETRY_NVIDIA_SMI_H

#include "traces/formats/csv/fields.h"
#include "traces/telemetry/column_map.h"

/* As heading_read, for nvidia-smi's names of measurements. */
struct heading smi_heading(const char *name);

/* [N/A], [GPU is lost], ERR! and the like, in place of a value. */
bool smi_is_excuse(const char *cell);

/* Names for the columns of a log with no header, from the units in one row; "" for one that is not
 * to be read. None if the row is not of such a log. */
text_list smi_guess_columns(struct arena *arena, const text_list *row);

/* Whether dmon gives a measurement under this name. */
bool dmon_knows(const char *name);

bool dmon_is_header(const text_list *names);

/* Whether a row with this for its time is the second line of the header. */
bool dmon_is_units(const char *time);

/* The user's renaming, and after it the meanings of dmon's names. */
const renaming *dmon_renaming(struct arena *arena, const renaming *given);

#endif
