/* Which of a table's columns gives each field: by --map, or else by its name. */
#ifndef TRACES_FORMATS_CSV_MAPPING_H
#define TRACES_FORMATS_CSV_MAPPING_H

#include "traces/formats/csv/fields.h"
#include "traces/table/dialect.h"

enum { NO_COLUMN = -1 };

/* column * factor_column * times / over. With no column it is a constant. */
struct source {
    bool present;
    bool mapped; /* by name, so that no heading may claim the field */
    int column, factor_column;
    double times, over;
    bool unit_stated; /* by the heading, or by a scale */
};

struct mapping {
    struct source sources[FIELD_COUNT];
};

/* "gpus=Nodes*8", as a field and what follows the sign. */
struct map_entry {
    enum field field;
    const char *expression;
};

typedef VECTOR(struct map_entry) map_entries;

/* Appends those of FIELD=EXPRESSION,... A later entry for a field replaces an earlier one. */
bool mapping_parse(struct arena *arena, const char *text, map_entries *entries, fsim_error *error);

/* For dialect_hint, with map_entries as the context. */
bool mapping_knows(const char *name, const void *entries);

/* False if the table lacks what a job needs, or is ambiguous. */
bool mapping_bind(struct arena *arena, const map_entries *entries, const struct dialect *dialect,
                  struct mapping *mapping, fsim_error *error);

/* "duration (times 60)"; NULL for a column that gives no field. */
const char *mapping_describe(struct arena *arena, const struct mapping *mapping, int column);

#endif
