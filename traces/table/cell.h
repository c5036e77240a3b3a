/* The value in a cell, as people and spreadsheets write it. An error quotes the cell. */
#ifndef TRACES_TABLE_CELL_H
#define TRACES_TABLE_CELL_H

#include "fleetsim/types.h"

/* It matters only for the likes of 1,234 and 1.234: other numbers show their own. */
enum decimal_mark { DECIMAL_UNKNOWN, DECIMAL_LIKELY_POINT, DECIMAL_POINT, DECIMAL_COMMA };

enum measure { MEASURE_COUNT, MEASURE_SECONDS, MEASURE_GB, MEASURE_PERCENT };

struct quantity {
    double value;
    bool has_unit; /* and was converted from it */
};

/* Empty, N/A, -, null, NaN, None and the like. */
bool cell_is_missing(const char *cell);

/* Of an id or a name, less the ".0" that pandas gives the whole numbers of a column with blanks. */
size_t cell_id_length(const char *cell);

/* Cuts that off, in place. */
char *cell_id(char *cell);

/* Total, Sum and the like, as a row of totals begins. */
bool cell_labels_totals(const char *cell);

/* The mark that the cell shows, if it is a number that can be read only one way. */
enum decimal_mark cell_decimal_mark(const char *cell);

/* 12, 1.5e3, 1,5, 1 234.5; and by its measure 37 %, 16 GiB, 10m, 01:30:00, "2 days 03:00:00" or
 * PT1H30M. It may be negative. */
bool cell_quantity(const char *cell, enum decimal_mark mark, enum measure measure,
                   struct quantity *quantity, fsim_error *error);

/* true, yes, 1 and their opposites. */
bool cell_truth(const char *cell, bool *truth, fsim_error *error);

/* How many seconds, GB or percent the unit stands for; 0 if it is not one of that measure. */
double unit_size(enum measure measure, const char *unit);

#endif
