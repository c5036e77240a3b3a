#include "traces/table/dialect.h"

#include "base/delimited.h"

#include <ctype.h>
#include <string.h>

enum {
    HEADER_WITHIN_LINES = 100,
    LINES_TO_BE_SURE = 4,
    LONGEST_KNOWN_NAME = 200,
    SAMPLE_BYTES = 1 << 15
};

/* A known name counts for more than any width. */
enum { KNOWN_NAME = 1 << 20, TELLING_NAMES = 3, TELLING_SCORE = TELLING_NAMES * KNOWN_NAME };

/* In a tie the earlier wins. */
static const char *const SEPARATORS[] = {",", ";", "\t", "|", " ", NULL};

static bool is_name_letter(char letter)
{
    return isalnum((unsigned char)letter) || (unsigned char)letter >= 0x80;
}

/* A no-break space is none. */
static const char *next_name_letter(const char *at)
{
    while (*at && (!is_name_letter(*at) || (at[0] == '\xc2' && at[1] == '\xa0')))
        at += is_name_letter(*at) ? 2 : 1;
    return at;
}

bool column_names_match(const char *a, const char *b)
{
    for (;; a++, b++) {
        a = next_name_letter(a);
        b = next_name_letter(b);
        if (!*a || tolower((unsigned char)*a) != tolower((unsigned char)*b))
            return !*a && !*b;
    }
}

int dialect_column(const struct dialect *dialect, const char *name)
{
    int found = -1;
    for (size_t i = 0; i < dialect->names.count; i++) {
        if (!strcmp(dialect->names.items[i], name))
            return (int)i;
        if (found < 0 && column_names_match(dialect->names.items[i], name))
            found = (int)i;
    }
    return found;
}

static const char *next_line(const char *line)
{
    line += strcspn(line, "\n");
    return line + (*line == '\n');
}

/* Of lines that need not be CSV at all, so a quote that nothing closes is text. Moves `line` past
 * the record. The cells last until the next call. */
static text_list split_record(struct delimited *record, const char **line, const char *separator)
{
    const char *start = *line;
    const char *first_end = strchrnul(start, '\n');
    const char *end = first_end;
    record->delimiter = separator;
    if (delimited_split(record, start, (size_t)(end - start)) == QUOTES_OPEN) {
        for (bool open = true; open && *end;) {
            const char *next = end + 1;
            end = strchrnul(next, '\n');
            open = delimited_stays_open(record, next, (size_t)(end - next));
        }
        if (delimited_split(record, start, (size_t)(end - start)) != QUOTES_SOUND) {
            end = first_end;
            delimited_split(record, start, (size_t)(end - start));
        }
    }
    *line = end + (*end == '\n');
    for (size_t i = 0; i < record->cells.count; i++)
        record->cells.items[i] = text_trim(record->cells.items[i]);
    return (text_list){(const char **)record->cells.items, record->cells.count};
}

static size_t count_filled(const text_list *cells)
{
    size_t filled = 0;
    for (size_t i = 0; i < cells->count; i++)
        filled += *cells->items[i] != '\0';
    return filled;
}

static size_t count_known(const text_list *cells, const struct dialect_hint *hint)
{
    size_t known = 0;
    for (size_t i = 0; hint->is_known && i < cells->count; i++)
        known += *cells->items[i] && strlen(cells->items[i]) < LONGEST_KNOWN_NAME &&
                 hint->is_known(cells->items[i], hint->context);
    return known;
}

struct candidate {
    const char *line;
    const char *separator;
    size_t score;
};

/* Prose has spaces too, so they part only a header with as many words as the line below it. */
static size_t score_header(struct delimited *record, const char *line, const char *separator,
                           const struct dialect_hint *hint)
{
    bool commented = *line == '#';
    text_list cells = split_record(record, &line, separator);
    size_t known = cells.count > 1 ? count_known(&cells, hint) : 0;
    if (*separator == ' ')
        return known >= TELLING_NAMES && split_record(record, &line, separator).count == cells.count
                   ? known * KNOWN_NAME
                   : 0;
    size_t filled = count_filled(&cells);
    if (known > 1)
        return known * KNOWN_NAME + !commented + 1;
    return commented ? 0 : filled;
}

static bool has_number(struct delimited *record, const char *line, const char *separator)
{
    text_list cells = split_record(record, &line, separator);
    for (size_t i = 0; i < cells.count; i++)
        if (isdigit((unsigned char)*cells.items[i]))
            return true;
    return false;
}

static bool is_row_under(struct delimited *record, struct candidate header, const char *line)
{
    return has_number(record, line, header.separator) &&
           split_record(record, &line, header.separator).count ==
               split_record(record, &header.line, header.separator).count;
}

/* Once a telling header has a row under it, a better one further down would lose that row. */
static struct candidate find_header(struct delimited *record, const char *head,
                                    const struct dialect_hint *hint)
{
    struct candidate best = {head, ",", 0};
    const char *line = head;
    int lines_since = 0;
    for (int i = 0; i < HEADER_WITHIN_LINES && *line; line = next_line(line)) {
        i += *line != '\n';
        if (best.score >= TELLING_SCORE && is_row_under(record, best, line))
            break;
        for (const char *const *separator = SEPARATORS; *separator; separator++) {
            size_t score = score_header(record, line, *separator, hint);
            if (score > best.score)
                best = (struct candidate){line, *separator, score};
        }
        if (best.score >= TELLING_SCORE &&
            (++lines_since > LINES_TO_BE_SURE ||
             (line != best.line && has_number(record, line, best.separator))))
            break;
    }
    return best;
}

/* The separator that most often gives `width` cells, and the first line that is no title. */
static struct candidate find_first_row(struct delimited *record, const char *head, size_t width)
{
    struct candidate best = {head, ",", 0};
    for (const char *const *separator = SEPARATORS; *separator; separator++) {
        struct candidate trial = {NULL, *separator, 0};
        const char *next = head;
        for (int i = 0; i < HEADER_WITHIN_LINES && *next; i++) {
            const char *line = next;
            text_list cells = split_record(record, &next, *separator);
            if (!trial.line && (count_filled(&cells) > 1 || width == 1))
                trial.line = line;
            bool closed = cells.count == width + 1 && !*cells.items[width];
            trial.score +=
                cells.count == width || closed ? 4 : cells.count > 1 && **separator != ' ';
        }
        if (trial.line && trial.score > best.score)
            best = trial;
    }
    return best;
}

static enum decimal_mark find_decimal_mark(struct delimited *record, const char *rows,
                                           const char *separator)
{
    bool seen[DECIMAL_COMMA + 1] = {false};
    const char *start = rows;
    for (const char *end = rows + strnlen(rows, SAMPLE_BYTES); rows < end;) {
        text_list cells = split_record(record, &rows, separator);
        bool cut_short = rows >= end && end - start == SAMPLE_BYTES;
        for (size_t i = 0; !cut_short && i < cells.count; i++)
            seen[cell_decimal_mark(cells.items[i])] = true;
    }
    if (seen[DECIMAL_POINT] != seen[DECIMAL_COMMA])
        return seen[DECIMAL_POINT] ? DECIMAL_POINT : DECIMAL_COMMA;
    return *separator == ';' ? DECIMAL_UNKNOWN : DECIMAL_LIKELY_POINT;
}

struct dialect dialect_detect(struct arena *arena, const char *head,
                              const struct dialect_hint *hint)
{
    struct arena *scratch = arena_child(arena);
    struct delimited *record = delimited_create(scratch, ",");
    struct candidate first = hint->columns.count ? find_first_row(record, head, hint->columns.count)
                                                 : find_header(record, head, hint);
    struct dialect dialect = {.separator = *first.separator, .names = hint->columns};
    const char *rows = first.line;
    if (!hint->columns.count && first.score) {
        text_list header = split_record(record, &rows, first.separator);
        for (size_t i = 0; i < header.count; i++)
            PUSH(arena, dialect.names, arena_text(arena, header.items[i]));
    }
    for (const char *line = head; line < rows; line = next_line(line))
        dialect.lines_before++;
    dialect.decimal = find_decimal_mark(record, rows, first.separator);
    arena_destroy(scratch);
    return dialect;
}
