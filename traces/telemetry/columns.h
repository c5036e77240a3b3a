/* What the columns of a telemetry table hold: a log of nvidia-smi, any samples, or per-job figures.
 */
#ifndef TRACES_TELEMETRY_COLUMNS_H
#define TRACES_TELEMETRY_COLUMNS_H

#include "traces/reader.h"
#include "traces/table/table.h"
#include "traces/telemetry/column_map.h"
#include "traces/telemetry/samples.h"

enum key {
    KEY_TIME,
    KEY_DATE, /* beside a time; alone, it is the KEY_TIME */
    KEY_JOB,
    KEY_HOST,
    KEY_INDEX,
    KEY_UUID,
    KEY_BUS,
    KEY_SLICE,
    /* Only of a table of jobs */
    KEY_IDLE,
    KEY_JOBSTATS,
    KEY_COUNT
};

struct value_column {
    size_t column;
    enum metric metric; /* in a table of samples, else METRIC_COUNT */
    enum figure figure; /* in a table of jobs, else FIGURE_COUNT */
    enum measure measure;
    double unit;          /* of a bare number */
    bool unit_is_assumed; /* neither the header nor a cell has stated one */
    bool cells_have_unit;
    double largest;
    size_t fractions; /* values between 0 and 1 */
};

struct usage_table {
    struct reading *reading;
    const renaming *map;
    struct input *input;
    struct table *table;
    int keys[KEY_COUNT]; /* columns, or -1 */
    VECTOR(struct value_column) values;
    bool from_nvidia_smi;
};

/* Whether a file that begins so has a header with a measurement, or is a log with no header. */
bool usage_table_detect(struct reading *reading, const renaming *map, const char *head);

bool usage_table_open(struct reading *reading, const renaming *map, struct input *input,
                      struct usage_table *table, fsim_error *error);

/* Refuses a --usage-map that names what no table can hold. */
bool usage_map_check(const renaming *map, fsim_error *error);

/* "" if the table or the row lacks it. */
const char *usage_table_key(const struct usage_table *table, enum key key);

/* In percent, GB or GPUs; NAN if it is missing. */
bool usage_table_value(struct usage_table *table, struct value_column *column, double *value,
                       fsim_error *error);

/* Once all rows were read: asks whether percentages are fractions, and warns of other doubts. */
bool usage_table_review(const struct usage_table *table, fsim_error *error);

#endif
