/* Tables and paragraphs for a terminal of 100 columns. Any text may be a user's: what could steer
 * the terminal is shown as \xNN. */
#ifndef REPORT_TEXT_TABLE_H
#define REPORT_TEXT_TABLE_H

#include "base/text.h"

enum { TERMINAL_COLUMNS = 100 };

struct text_table;

/* `layout` has a letter for each column: 'l' for text, aligned left, and cut short where the table
 * would be too wide; 'L' for a first column of text that is then given a line of its own instead;
 * 'r' for figures, aligned right and never cut. A heading is a row like any. */
struct text_table *text_table_create(struct arena *arena, const char *layout);

/* The next cell. After a row's last one, the next row begins. */
void text_table_cell(struct text_table *table, const char *format, ...) FSIM_PRINTF(2, 3);

/* A cell for each part of `headings` between bars: "team|jobs|GPU-hours". */
void text_table_headings(struct text_table *table, const char *headings);

/* Cells of figures. NAN is shown as "-". */
void text_table_number(struct text_table *table, double value, int decimals);
void text_table_share(struct text_table *table, double share); /* 0.5 as 50.0% */
void text_table_duration(struct text_table *table, double seconds);

/* Appends the rows, each behind `indent` spaces. */
void text_table_print(const struct text_table *table, int indent, text_buffer *out);

/* Appends `lead` (such as "  - ") and then `text`, folded at spaces and hanging under its start. */
void text_paragraph(struct arena *arena, text_buffer *out, const char *lead, const char *text);

/* A paragraph from a format, for any struct that has an `arena` and an `out`. */
#define TEXT_SAY(page, lead, ...)                                                                  \
    text_paragraph((page)->arena, &(page)->out, lead, arena_format((page)->arena, __VA_ARGS__))

#endif
