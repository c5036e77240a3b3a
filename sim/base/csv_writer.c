#include "base/csv_writer.h"

#include "base/digits.h"
#include "base/number.h"
#include "base/text.h"

#include <csv.h>
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FLUSH_AT = 1 << 16, GUARD = '\'' };

struct csv_writer {
    struct arena *arena;
    struct output *output;
    text_buffer pending; /* each cell is followed by a comma, which the row's end replaces */
};

struct csv_writer *csv_writer_create(struct arena *arena, struct output *output)
{
    struct csv_writer *writer = NEW(arena, struct csv_writer);
    *writer = (struct csv_writer){.arena = arena, .output = output};
    return writer;
}

static char *room_for(struct csv_writer *writer, size_t length)
{
    RESERVE(writer->arena, writer->pending, writer->pending.count + length + 1);
    return writer->pending.items + writer->pending.count;
}

static void end_cell(struct csv_writer *writer, char *end)
{
    *end = ',';
    writer->pending.count = (size_t)(end + 1 - writer->pending.items);
}

static bool begins_like_formula(const char *text)
{
    double number;
    text += strspn(text, " ");
    return *text && strchr("=+-@", *text) && !number_parse(text, &number);
}

static bool is_escape(const char *at)
{
    return at[0] == '\\' && at[1] == 'x' && isxdigit((unsigned char)at[2]) &&
           isxdigit((unsigned char)at[3]) && (at[2] != '0' || at[3] != '0');
}

/* Any other leading apostrophe is the user's own. */
static bool looks_guarded(const char *cell)
{
    if (*cell != GUARD)
        return false;
    for (const char *at = cell; *at; at++)
        if (is_escape(at))
            return true;
    return begins_like_formula(cell + strspn(cell, "'"));
}

static const char *guarded(struct arena *arena, const char *text)
{
    if (!begins_like_formula(text) && !looks_guarded(text) && text_printable(arena, text) == text)
        return text;
    text_buffer cell = {0};
    text_append(arena, &cell, "%c", GUARD);
    for (const char *at = text; *at; at++)
        text_append_n(arena, &cell, is_escape(at) ? "\\x5c" : at, is_escape(at) ? 4 : 1);
    return text_printable(arena, cell.items);
}

char *csv_unguard(char *cell)
{
    if (!looks_guarded(cell))
        return cell;
    char *out = cell;
    for (const char *at = cell + 1; *at; at += is_escape(at) ? 4 : 1) {
        char letter = *at;
        if (is_escape(at))
            letter = (char)strtol((char[]){at[2], at[3], '\0'}, NULL, 16);
        *out++ = letter;
    }
    *out = '\0';
    return cell;
}

/* Other separators are quoted too, for spreadsheets that split on them. */
static bool is_plain(unsigned char letter)
{
    return letter >= ' ' && letter <= '~' && letter != ',' && letter != '"' && letter != ';';
}

static bool needs_no_care(const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if (!is_plain((unsigned char)text[i]))
            return false;
    return (isalnum((unsigned char)*text) || !strchr("=+-@'# ", *text)) && text[length - 1] != ' ';
}

static const char *quoted(struct arena *arena, const char *text)
{
    const char *cell = guarded(arena, text);
    size_t most = 2 * strlen(cell) + 2;
    char *bytes = NEW_ARRAY(arena, char, most + 1);
    csv_write(bytes, most, cell, strlen(cell));
    return bytes;
}

struct csv_cell csv_cell_create(struct arena *arena, const char *text)
{
    if (*text && !needs_no_care(text, strlen(text)))
        text = quoted(arena, text);
    struct csv_cell cell = {.length = strlen(text)};
    if (cell.length > sizeof cell.short_text)
        cell.long_text = arena_text(arena, text);
    else
        memcpy(cell.short_text, text, cell.length);
    return cell;
}

const struct csv_cell *csv_cells_create(struct arena *arena, const char *const *texts, size_t count)
{
    struct csv_cell *cells = NEW_ARRAY(arena, struct csv_cell, count);
    for (size_t i = 0; i < count; i++)
        cells[i] = csv_cell_create(arena, texts[i]);
    return cells;
}

void csv_put_cell(struct csv_writer *writer, const struct csv_cell *cell)
{
    char *out = room_for(writer, cell->length + sizeof cell->short_text);
    if (cell->long_text)
        memcpy(out, cell->long_text, cell->length);
    else
        memcpy(out, cell->short_text, sizeof cell->short_text); /* a fixed size needs no call */
    end_cell(writer, out + cell->length);
}

static void put_with_care(struct csv_writer *writer, const char *text)
{
    struct arena *scratch = arena_child(writer->arena);
    const char *cell = quoted(scratch, text);
    end_cell(writer, stpcpy(room_for(writer, strlen(cell)), cell));
    arena_destroy(scratch);
}

void csv_put_text(struct csv_writer *writer, const char *text)
{
    size_t length = text ? strlen(text) : 0;
    if (!length)
        csv_put_empty(writer);
    else if (needs_no_care(text, length))
        end_cell(writer, mempcpy(room_for(writer, length), text, length));
    else
        put_with_care(writer, text);
}

static void put_formatted(struct csv_writer *writer, struct number_text number)
{
    end_cell(writer, stpcpy(room_for(writer, sizeof number.text), number.text));
}

static void put_count(struct csv_writer *writer, uint64_t count)
{
    end_cell(writer, digits_write(room_for(writer, DIGITS_ROOM), count));
}

void csv_put_number(struct csv_writer *writer, double value)
{
    if (value >= 0 && value <= UINT32_MAX && value == (uint32_t)value)
        put_count(writer, (uint32_t)value);
    else if (isfinite(value))
        put_formatted(writer, number_format(value));
    else
        csv_put_empty(writer);
}

void csv_put_rounded(struct csv_writer *writer, double value)
{
    double millionths = value * 1e6;
    if (millionths >= 100 && millionths < 1e15)
        end_cell(writer, digits_write_scaled(room_for(writer, DIGITS_ROOM),
                                             (uint64_t)(int64_t)(millionths + 0.5), 6));
    else
        csv_put_number(writer, value == 0 ? 0 : round(millionths) / 1e6);
}

void csv_put_time(struct csv_writer *writer, fsim_time time)
{
    if (time == FSIM_NEVER || time == TIME_UNKNOWN)
        csv_put_empty(writer);
    else if (time < 0)
        put_formatted(writer, time_format(time));
    else if (!time)
        put_count(writer, 0);
    else
        end_cell(writer, digits_write_scaled(room_for(writer, DIGITS_ROOM), (uint64_t)time, 3));
}

void csv_put_integer(struct csv_writer *writer, int64_t value)
{
    char *out = room_for(writer, 1 + DIGITS_ROOM);
    *out = '-';
    end_cell(writer,
             digits_write(out + (value < 0), value < 0 ? -(uint64_t)value : (uint64_t)value));
}

void csv_put_indexes(struct csv_writer *writer, const int *indexes, size_t count)
{
    char *out = room_for(writer, count * DIGITS_ROOM);
    for (size_t i = 0; i < count; i++) {
        *out = ' ';
        out = digits_write(out + (i > 0), (uint64_t)indexes[i]);
    }
    end_cell(writer, out);
}

void csv_put_empty(struct csv_writer *writer)
{
    end_cell(writer, room_for(writer, 0));
}

static void flush(struct csv_writer *writer)
{
    output_write(writer->output, writer->pending.items, writer->pending.count);
    writer->pending.count = 0;
}

void csv_end_row(struct csv_writer *writer)
{
    if (!writer->pending.count || writer->pending.items[writer->pending.count - 1] != ',')
        csv_put_empty(writer);
    writer->pending.items[writer->pending.count - 1] = '\n';
    if (writer->pending.count >= FLUSH_AT)
        flush(writer);
}

void csv_put_row(struct csv_writer *writer, const char *const *texts)
{
    for (; *texts; texts++)
        csv_put_text(writer, *texts);
    csv_end_row(writer);
}

bool csv_writer_close(struct csv_writer *writer, fsim_error *error)
{
    flush(writer);
    return output_close(writer->output, error);
}
