/* Writing CSV, a cell at a time, so that users' text stays text in a spreadsheet or a terminal.
 *
 * Text that begins like a formula, with one of = + - @ (other than a plain number), gets an
 * apostrophe in front. So does text with a control character or a byte that is not UTF-8, and
 * those become \xNN. csv_unguard gives the text back exactly. */
#ifndef BASE_CSV_WRITER_H
#define BASE_CSV_WRITER_H

#include "base/output.h"

struct csv_writer;

struct csv_writer *csv_writer_create(struct arena *arena, struct output *output);

void csv_put_text(struct csv_writer *writer, const char *text); /* NULL is empty */
void csv_put_number(struct csv_writer *writer, double value);   /* NAN is empty */
void csv_put_time(struct csv_writer *writer, fsim_time time);   /* never or unknown is empty */
void csv_put_integer(struct csv_writer *writer, int64_t value);
void csv_put_rounded(struct csv_writer *writer, double value); /* to six decimals */
void csv_put_indexes(struct csv_writer *writer, const int *indexes, size_t count); /* as 0 1 5 */
void csv_put_empty(struct csv_writer *writer);
void csv_end_row(struct csv_writer *writer);

/* Text that is guarded and quoted once, to be put in many rows. */
struct csv_cell {
    char short_text[16];
    const char *long_text; /* where that has no room */
    size_t length;
};

struct csv_cell csv_cell_create(struct arena *arena, const char *text);
const struct csv_cell *csv_cells_create(struct arena *arena, const char *const *texts,
                                        size_t count);
void csv_put_cell(struct csv_writer *writer, const struct csv_cell *cell);

/* A whole row of text, such as the header. `texts` ends with NULL. */
void csv_put_row(struct csv_writer *writer, const char *const *texts);

/* Closes the output too, and reports any write that failed. */
bool csv_writer_close(struct csv_writer *writer, fsim_error *error);

/* The text that a cell was written from. Changes `cell` in place, and returns it. */
char *csv_unguard(char *cell);

#endif
