/* A json_reader's file, and the places in it. json_fields.c reads the values. */
#include "base/json_reader.h"

#include "base/error.h"
#include "base/guard.h"
#include "base/limits.h"

#include <errno.h>
#include <string.h>

static const char BLANKS[] = " \t\n";

static const char *past_string(const char *at)
{
    for (at++; *at && *at != '"'; at++)
        at += *at == '\\' && at[1];
    return at + (*at != '\0');
}

static long lines_between(const char *from, const char *to)
{
    long lines = 0;
    for (; from < to; from++)
        lines += *from == '\n';
    return lines;
}

/* cJSON keeps no positions, so this notes the line of each value, in the order of the text. */
static bool note_lines(struct json_reader *reader, const char *text)
{
    long line = 1;
    int depth = 0;
    for (const char *at = text, *end; *at; line += lines_between(at, end), at = end) {
        size_t word = strcspn(at, "\"[]{},: \t\n");
        end = *at == '"' ? past_string(at) : at + (word ? word : 1);
        depth += (*at == '[' || *at == '{') - (*at == ']' || *at == '}');
        if (depth > MAX_NESTING) {
            error_input(reader->error, "passes the limit of %d levels of nesting", MAX_NESTING);
            return error_locate(reader->error, reader->path, line);
        }
        if (*at == '"' ? end[strspn(end, BLANKS)] != ':' : word || *at == '[' || *at == '{')
            PUSH(reader->arena, reader->places, (struct json_place){.line = line});
    }
    return true;
}

static void note_items(struct json_reader *reader, const cJSON *item, size_t *next)
{
    if (*next < reader->places.count)
        reader->places.items[(*next)++].item = item;
    for (const cJSON *child = item->child; child; child = child->next)
        note_items(reader, child, next);
}

/* cJSON stops at the fault or just after it. */
static bool refuse_syntax(const struct json_reader *reader, const char *text, const char *stop)
{
    if (!text[strspn(text, BLANKS)]) {
        error_input(reader->error, "the file is empty");
        return error_locate(reader->error, reader->path, 0);
    }
    if (!stop[strspn(stop, BLANKS)] &&
        !text_ends_with(text_trim(arena_text(reader->arena, text)), "}")) {
        error_input(reader->error, "the JSON ends too soon");
        error_remedy(reader->error, "close every quote and bracket");
        return error_locate(reader->error, reader->path, 1 + lines_between(text, stop));
    }
    const char *from = stop;
    while (from > text && from[-1] != '\n' && stop - from < 30)
        from--;
    error_input(reader->error, "this is not valid JSON, near: %.60s",
                text_trim(arena_text_n(reader->arena, from, strcspn(from, "\n"))));
    error_remedy(reader->error, "look for a missing comma or bracket; JSON has straight double "
                                "quotes, no comments, and no comma before ] or }");
    return error_locate(reader->error, reader->path, 1 + lines_between(text, stop));
}

static bool parse(struct json_reader *reader, const char *text)
{
    if (!note_lines(reader, text))
        return false;
    const char *stop = text;
    errno = 0;
    cJSON *root = cJSON_ParseWithOpts(text, &stop, true);
    if (!root && errno != ENOMEM)
        return refuse_syntax(reader, text, stop);
    reader->root = json_own(reader->arena, root);
    note_items(reader, reader->root, &(size_t){0});
    return true;
}

bool json_reader_read(struct json_reader *reader, struct input *input)
{
    const char *text = input_all(input, MAX_DOCUMENT_BYTES, reader->error);
    if (!text)
        return false;
    reader->path = arena_text(reader->arena, input_name(input));
    reader->checksum = arena_text(reader->arena, input_checksum(input));
    return parse(reader, text);
}

bool json_reader_load(struct json_reader *reader, const char *path)
{
    struct arena *scratch = arena_child(reader->arena);
    struct input *input = input_open(scratch, path, reader->error);
    bool loaded = input && json_reader_read(reader, input);
    arena_destroy(scratch);
    return loaded;
}

/* Such as ".nodes[2].gpus"; NULL if `item` is not within `from`. */
static const char *path_to(struct arena *arena, const cJSON *from, const cJSON *item)
{
    if (from == item)
        return "";
    size_t index = 0;
    for (const cJSON *child = from->child; child; child = child->next, index++) {
        const char *rest = path_to(arena, child, item);
        if (rest && child->string)
            return arena_format(arena, ".%.100s%s", child->string, rest);
        if (rest)
            return arena_format(arena, "[%zu]%s", index, rest);
    }
    return NULL;
}

bool json_blame(const struct json_reader *reader, const cJSON *item)
{
    const char *path = path_to(reader->arena, reader->root, item);
    ENSURE(path);
    error_prefix(reader->error, "%s: ", *path ? path + (*path == '.') : "the document");
    for (size_t i = 0; i < reader->places.count; i++)
        if (reader->places.items[i].item == item)
            return error_locate(reader->error, reader->path, reader->places.items[i].line);
    return false;
}

bool json_refuse(const struct json_reader *reader, const cJSON *item, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *cause = arena_vformat(reader->arena, format, arguments);
    va_end(arguments);
    error_input(reader->error, "%s", cause);
    return json_blame(reader, item);
}
