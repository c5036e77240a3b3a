/* libcsv reads the quoted cells. It cannot cut the record itself: sacct's delimiter may be of
 * several bytes, and its rows are mended by where each cell began. */
#include "base/delimited.h"

#include "base/guard.h"

#include <csv.h>
#include <string.h>

enum { PARSER_GROWTH = 1 << 16 };

static const char BLANKS[] = " \t";

struct cutter {
    struct delimited record;
    struct arena *arena;
    text_buffer text; /* a copy, which is cut in place */
    enum quoting quoting;
    struct csv_parser parser;
    char *quoted; /* the cell that the parser is in; NULL once it has ended */
};

static void free_parser(void *parser)
{
    csv_free(parser);
}

static int is_space(unsigned char letter)
{
    return letter == ' ';
}

static int ends_no_row(unsigned char letter)
{
    (void)letter;
    return false;
}

struct delimited *delimited_create(struct arena *arena, const char *delimiter)
{
    struct cutter *cutter = NEW(arena, struct cutter);
    *cutter = (struct cutter){{delimiter}, arena};
    csv_init(&cutter->parser, CSV_STRICT);
    csv_set_space_func(&cutter->parser, is_space);
    csv_set_term_func(&cutter->parser, ends_no_row);
    csv_set_blk_size(&cutter->parser, PARSER_GROWTH);
    arena_defer(arena, free_parser, &cutter->parser);
    return &cutter->record;
}

/* The next delimiter, or the end of the text. */
static inline char *find_end(char *at, const char *delimiter)
{
    if (*delimiter == ' ' && !delimiter[1])
        return at + strcspn(at, BLANKS);
    char *found = delimiter[1] ? strstr(at, delimiter) : NULL;
    return found ? found : strchrnul(at, delimiter[1] ? '\0' : *delimiter);
}

static void keep_unquoted(void *text, size_t length, void *context)
{
    struct cutter *cutter = context;
    *(char *)mempcpy(cutter->quoted, text, length) = '\0';
    cutter->quoted = NULL;
}

static bool feed(struct cutter *cutter, const char *text, size_t length, char delimiter)
{
    csv_set_delim(&cutter->parser, (unsigned char)delimiter);
    if (csv_parse(&cutter->parser, text, length, keep_unquoted, NULL, cutter) == length)
        return true;
    if (csv_error(&cutter->parser) != CSV_EPARSE)
        guard_abandon("out of memory");
    return false;
}

/* Offers the parser each delimiter in turn, until it takes one for the cell's end. NULL if it
 * takes none, and the cell is then as it was. */
static char *unquote(struct cutter *cutter, char *cell, char *end)
{
    enum quoting fault = QUOTES_STRAY;
    cutter->quoted = cell;
    for (char *at = cell; feed(cutter, at, (size_t)(end - at), '\0') && feed(cutter, end, 1, *end);
         at = end + 1, end = find_end(at, cutter->record.delimiter)) {
        if (!cutter->quoted)
            return end;
        if (!*end) {
            fault = QUOTES_OPEN;
            break;
        }
    }
    csv_fini(&cutter->parser, NULL, NULL, NULL);
    if (cutter->quoting == QUOTES_SOUND)
        cutter->quoting = fault;
    return NULL;
}

/* Of a cell that may have quotes or white space around it. Moves `end` if the quotes hold it. */
static char *bare_cell(struct cutter *cutter, char *cell, char **end)
{
    while (cell < *end && (*cell == ' ' || *cell == '\t'))
        cell++;
    bool quoted = *cell == '"' && cell < *end && !cutter->record.quotes_are_text;
    if (quoted && strchr(cell + 1, '"') == *end - 1) { /* as some programs write every cell */
        (*end)[-1] = '\0';
        return cell + 1;
    }
    char *closed = quoted ? unquote(cutter, cell, *end) : NULL;
    if (closed)
        *end = closed;
    **end = '\0';
    return closed ? cell : text_trim(cell);
}

static enum quoting cut(struct cutter *cutter)
{
    struct delimited *record = &cutter->record;
    const char *delimiter = record->delimiter;
    char *text = cutter->text.items;
    const char *last = text + cutter->text.count;
    size_t width = strlen(delimiter);
    bool at_blanks = !strcmp(delimiter, " ");
    size_t count = 0;
    cutter->quoting = QUOTES_SOUND;
    for (char *at = text, *end; at <= last; at = end + width, count++) {
        if (at_blanks && (at += strspn(at, BLANKS)) == last)
            break;
        if (count == record->starts.capacity) {
            RESERVE(cutter->arena, record->starts, count + 1);
            RESERVE(cutter->arena, record->cells, record->starts.capacity);
        }
        record->starts.items[count] = (size_t)(at - text);
        end = find_end(at, delimiter);
        if (end > at && ((unsigned char)*at <= '"' || (unsigned char)end[-1] <= ' '))
            at = bare_cell(cutter, at, &end);
        *end = '\0';
        record->cells.items[count] = at;
    }
    record->cells.count = record->starts.count = count;
    return cutter->quoting;
}

enum quoting delimited_split(struct delimited *record, const char *text, size_t length)
{
    struct cutter *cutter = (struct cutter *)record;
    cutter->text.count = 0;
    text_append_n(cutter->arena, &cutter->text, text, length);
    return cut(cutter);
}

bool delimited_stays_open(struct delimited *record, const char *line, size_t length)
{
    struct cutter *cutter = (struct cutter *)record;
    cutter->text.count = 0;
    text_append_n(cutter->arena, &cutter->text, "\"", 1);
    text_append_n(cutter->arena, &cutter->text, line, length);
    return cut(cutter) == QUOTES_OPEN;
}
