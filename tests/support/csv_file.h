/* A whole CSV text in memory, read by libcsv alone, for tests to look at the program's output. */
#ifndef TESTS_SUPPORT_CSV_FILE_H
#define TESTS_SUPPORT_CSV_FILE_H

#include "base/text.h"

struct csv_file {
    text_list header;
    VECTOR(text_list) rows;
};

struct csv_file parse_csv(const char *text);

bool csv_has_column(const struct csv_file *file, const char *column);

/* The row and the column must exist, so that a misspelt name does not pass for an empty cell. */
const char *csv_cell(const struct csv_file *file, size_t row, const char *column);

/* NAN if it is empty. */
double csv_number(const struct csv_file *file, size_t row, const char *column);

#endif
