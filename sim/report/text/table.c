#include "report/text/table.h"

#include "base/number.h"
#include "report/format.h"

#include <math.h>
#include <string.h>
#include <unistr.h>
#include <uniwidth.h>

enum { GAP = 2, NARROWEST_CUT = 12 };

static const char ELLIPSIS[] = "...";

struct text_table {
    struct arena *arena;
    const char *layout;
    size_t columns;
    text_list cells;
};

/* Steps over one character, and gives the columns that it takes. wcwidth would need a UTF-8 locale.
 */
static int step(const char **text)
{
    ucs4_t code;
    *text += u8_mbtouc(&code, (const uint8_t *)*text, strnlen(*text, 4));
    int width = code < 0x80 ? 1 : uc_width(code, "UTF-8");
    return width < 0 ? 0 : width;
}

static int width_of(const char *text)
{
    int width = 0;
    while (*text)
        width += step(&text);
    return width;
}

/* The bytes of the longest beginning that fits in `room` columns. */
static size_t fitting_length(const char *text, int room)
{
    const char *end = text;
    for (const char *next = text; *next && (room -= step(&next)) >= 0;)
        end = next;
    return (size_t)(end - text);
}

struct text_table *text_table_create(struct arena *arena, const char *layout)
{
    struct text_table *table = NEW(arena, struct text_table);
    *table = (struct text_table){arena, arena_text(arena, layout), strlen(layout)};
    return table;
}

void text_table_cell(struct text_table *table, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vformat(table->arena, format, arguments);
    va_end(arguments);
    PUSH(table->arena, table->cells, text_printable(table->arena, text));
}

void text_table_headings(struct text_table *table, const char *headings)
{
    text_list parts = text_split(table->arena, headings, '|');
    for (size_t i = 0; i < parts.count; i++)
        text_table_cell(table, "%s", parts.items[i]);
}

void text_table_number(struct text_table *table, double value, int decimals)
{
    text_table_cell(table, "%s", isnan(value) ? "-" : number_grouped(value, decimals).text);
}

void text_table_share(struct text_table *table, double share)
{
    text_table_cell(table, "%s", isnan(share) ? "-" : quantity_text(UNIT_SHARE, share).text);
}

void text_table_duration(struct text_table *table, double seconds)
{
    text_table_cell(table, "%s", isnan(seconds) ? "-" : duration_rounded(seconds).text);
}

/* The widest column of text that can still give way, or NULL. An 'L' loses nothing, so it is first.
 */
static int *widest_text(const struct text_table *table, int *widths)
{
    int *widest = NULL;
    if (*table->layout == 'L' && *widths > NARROWEST_CUT)
        return widths;
    for (size_t i = 0; i < table->columns; i++)
        if (table->layout[i] != 'r' && widths[i] > (widest ? *widest : NARROWEST_CUT))
            widest = &widths[i];
    return !widest && *table->layout == 'L' && *widths ? widths : widest;
}

static const int *column_widths(const struct text_table *table, int room)
{
    int *widths = NEW_ARRAY(table->arena, int, table->columns);
    room -= GAP * ((int)table->columns - 1);
    for (size_t i = 0; i < table->cells.count; i++) {
        const char *cell = table->cells.items[i];
        int width =
            cell[fitting_length(cell, TERMINAL_COLUMNS)] ? TERMINAL_COLUMNS : width_of(cell);
        int *column = &widths[i % table->columns];
        if (width > *column) {
            room -= width - *column;
            *column = width;
        }
    }
    for (int *widest; room < 0 && (widest = widest_text(table, widths)); room++)
        --*widest;
    return widths;
}

static const char *cut_to(struct arena *arena, const char *text, int width)
{
    if (!text[fitting_length(text, width)])
        return text;
    int kept = (int)fitting_length(text, width - (int)strlen(ELLIPSIS));
    return arena_format(arena, "%.*s%s", kept, text, ELLIPSIS);
}

/* What stays of a cell in its column. */
static const char *fit_cell(const struct text_table *table, size_t index, int width, int indent,
                            text_buffer *out)
{
    const char *cell = table->cells.items[index];
    if (table->layout[index % table->columns] != 'L' || !cell[fitting_length(cell, width)])
        return cut_to(table->arena, cell, width);
    text_append(table->arena, out, "%*s%s\n", indent, "",
                cut_to(table->arena, cell, TERMINAL_COLUMNS - indent));
    return "";
}

void text_table_print(const struct text_table *table, int indent, text_buffer *out)
{
    const int *widths = column_widths(table, TERMINAL_COLUMNS - indent);
    int spaces = indent; /* written only before text, so that no line ends in them */
    for (size_t i = 0; i < table->cells.count; i++) {
        size_t column = i % table->columns;
        const char *cell = fit_cell(table, i, widths[column], indent, out);
        int padding = widths[column] - width_of(cell);
        int before = table->layout[column] == 'r' ? padding : 0;
        if (*cell)
            text_append(table->arena, out, "%*s%s", spaces + before, "", cell);
        spaces = (*cell ? padding - before : spaces + padding) + GAP;
        if (column + 1 == table->columns || i + 1 == table->cells.count) {
            text_append(table->arena, out, "\n");
            spaces = indent;
        }
    }
}

/* A word that is longer than a line stays whole: it may be a path or a command. */
static size_t line_length(const char *text, int room)
{
    size_t length = fitting_length(text, room);
    if (!text[length])
        return length;
    const char *space = memrchr(text, ' ', length + 1);
    return space ? (size_t)(space - text) : strcspn(text, " ");
}

void text_paragraph(struct arena *arena, text_buffer *out, const char *lead, const char *text)
{
    int indent = width_of(lead);
    text = text_printable(arena, text);
    do {
        size_t length = line_length(text, TERMINAL_COLUMNS - indent);
        text_append(arena, out, "%*s%.*s\n", indent, lead, (int)length, text);
        text += length + strspn(text + length, " ");
        lead = "";
    } while (*text);
}
