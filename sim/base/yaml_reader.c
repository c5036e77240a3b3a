#include "base/yaml_reader.h"

#include "base/error.h"
#include "base/guard.h"
#include "base/limits.h"
#include "base/names.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <yaml.h>

struct builder {
    struct arena *scratch;
    const char *text;
    yaml_parser_t parser;
    yaml_event_t event;
    struct json_reader document;
    cJSON *owner; /* of the documents, and of the values of << */
    struct names *anchors;
    VECTOR(const cJSON *) anchored;
    size_t copied_bytes;
};

/* Where a value goes. */
struct slot {
    cJSON *parent;
    const char *key; /* NULL in a list */
    int depth;
};

static void release(void *resource)
{
    struct builder *builder = resource;
    yaml_event_delete(&builder->event);
    yaml_parser_delete(&builder->parser);
}

static long line_of(const struct builder *builder)
{
    return (long)builder->event.start_mark.line + 1;
}

static bool locate(const struct builder *builder)
{
    return error_locate(builder->document.error, builder->document.path, line_of(builder));
}

static bool advance(struct builder *builder)
{
    const yaml_parser_t *parser = &builder->parser;
    yaml_event_delete(&builder->event);
    if (yaml_parser_parse(&builder->parser, &builder->event))
        return true;
    if (parser->error == YAML_MEMORY_ERROR || !parser->problem)
        guard_abandon("out of memory");
    builder->event.start_mark = parser->problem_mark;
    for (size_t i = 0; parser->error == YAML_READER_ERROR && i < parser->problem_offset; i++)
        builder->event.start_mark.line += builder->text[i] == '\n';
    error_input(builder->document.error, "this is not valid YAML: %s", parser->problem);
    if (parser->context)
        error_remedy(builder->document.error, "that was %s that begins on line %zu",
                     parser->context, parser->context_mark.line + 1);
    return locate(builder);
}

static cJSON *placed(struct builder *builder, struct slot slot)
{
    cJSON *item = slot.parent->child->prev; /* the last */
    PUSH(builder->document.arena, builder->document.places,
         (struct json_place){item, line_of(builder)});
    return item;
}

/* An empty list or mapping; NULL if it lies too deep. */
static cJSON *add_container(struct builder *builder, struct slot slot, bool is_list)
{
    if (slot.depth >= MAX_NESTING) {
        error_input(builder->document.error, "the YAML passes the limit of %d levels of nesting",
                    MAX_NESTING);
        locate(builder);
        return NULL;
    }
    (is_list ? json_add_array : json_add_object)(slot.parent, slot.key);
    return placed(builder, slot);
}

static bool is_among(const char *text, const char *lower, const char *title, const char *upper)
{
    return !strcmp(text, lower) || !strcmp(text, title) || !strcmp(text, upper);
}

/* NAN if it is none. 007 is more likely a name than 7. */
static double number_in(const char *text)
{
    const char *digits = text + (*text == '-');
    size_t whole = strspn(digits, "0123456789");
    if (!whole || (whole > 1 && *digits == '0') || digits[strspn(digits, "0123456789.eE+-")])
        return NAN;
    char *end;
    double number = strtod(text, &end);
    return *end ? NAN : number;
}

/* Slurm's own YAML states every type, as in !!int "4". */
static bool may_be_typed(const yaml_event_t *event)
{
    const char *tag = (const char *)event->data.scalar.tag;
    if (!tag)
        return event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    return !strcmp(tag, YAML_NULL_TAG) || !strcmp(tag, YAML_BOOL_TAG) ||
           !strcmp(tag, YAML_INT_TAG) || !strcmp(tag, YAML_FLOAT_TAG);
}

/* NULL if the event has none. */
static const char *scalar_text(const struct builder *builder)
{
    const yaml_event_t *event = &builder->event;
    if (event->type != YAML_SCALAR_EVENT)
        error_input(builder->document.error, "a key is a list, a mapping or an alias, not text");
    else if (strlen((const char *)event->data.scalar.value) < event->data.scalar.length)
        error_input(builder->document.error, "a text holds a NUL");
    else
        return (const char *)event->data.scalar.value;
    locate(builder);
    return NULL;
}

static cJSON *read_scalar(struct builder *builder, struct slot slot)
{
    const char *text = scalar_text(builder);
    if (!text)
        return NULL;
    bool typed = may_be_typed(&builder->event);
    bool is_null = !*text || !strcmp(text, "~") || is_among(text, "null", "Null", "NULL");
    bool is_true = is_among(text, "true", "True", "TRUE");
    if (typed && (is_true || is_among(text, "false", "False", "FALSE")))
        json_add_bool(slot.parent, slot.key, is_true);
    else
        json_add_text(slot.parent, slot.key, typed && is_null ? NULL : text);
    cJSON *item = placed(builder, slot);
    if (typed && isfinite(number_in(text))) {
        item->type = cJSON_Number;
        cJSON_SetNumberHelper(item, number_in(text));
    }
    return item;
}

/* Ten lines of aliases can stand for a billion values, so each copy is counted. */
static cJSON *copy(struct builder *builder, struct slot slot, const cJSON *item)
{
    builder->copied_bytes += sizeof *item + (slot.key ? strlen(slot.key) : 0) +
                             (item->valuestring ? strlen(item->valuestring) : 0);
    if (builder->copied_bytes > MAX_RECORD_BYTES) {
        error_input(builder->document.error, "the aliases pass the limit of expanding to %d MiB",
                    MAX_RECORD_BYTES >> 20);
        locate(builder);
        return NULL;
    }
    if (!cJSON_IsArray(item) && !cJSON_IsObject(item)) {
        json_add_copy(slot.parent, slot.key, item);
        return placed(builder, slot);
    }
    cJSON *twin = add_container(builder, slot, cJSON_IsArray(item));
    for (const cJSON *child = item->child; twin && child; child = child->next)
        if (!copy(builder, (struct slot){twin, child->string, slot.depth + 1}, child))
            return NULL;
    return twin;
}

static cJSON *read_alias(struct builder *builder, struct slot slot)
{
    const char *name = (const char *)builder->event.data.alias.anchor;
    int anchor = names_find(builder->anchors, name);
    if (anchor >= 0)
        return copy(builder, slot, builder->anchored.items[anchor]);
    error_input(builder->document.error, "no value before *%.100s is marked &%.100s", name, name);
    error_remedy(builder->document.error, "if it is text, put it in quotes");
    locate(builder);
    return NULL;
}

static cJSON *read_value(struct builder *builder, struct slot slot);

static bool read_list(struct builder *builder, struct slot inside)
{
    while (advance(builder)) {
        if (builder->event.type == YAML_SEQUENCE_END_EVENT)
            return true;
        if (!read_value(builder, inside))
            return false;
    }
    return false;
}

/* `from` is the value of <<: a mapping, or a list of them. A key that is there already stays. */
static bool merge(struct builder *builder, struct slot inside, struct names *keys,
                  const cJSON *from)
{
    if (!cJSON_IsObject(from) && !cJSON_IsArray(from))
        return error_input(builder->document.error, "<< takes a mapping, or a list of mappings") ||
               locate(builder);
    for (const cJSON *child = from->child; child; child = child->next) {
        int known = names_count(keys);
        inside.key = child->string;
        if (cJSON_IsArray(from)
                ? !merge(builder, inside, keys, child)
                : names_add(keys, inside.key) == known && !copy(builder, inside, child))
            return false;
    }
    return true;
}

static bool read_members(struct builder *builder, struct slot inside, struct names *keys)
{
    const cJSON *merged = NULL;
    while (advance(builder)) {
        if (builder->event.type == YAML_MAPPING_END_EVENT)
            return !merged || merge(builder, inside, keys, merged);
        const char *key = scalar_text(builder);
        if (!key)
            return false;
        int number = names_count(keys);
        if (names_add(keys, key) != number)
            return error_input(builder->document.error, "the key '%.100s' is there twice", key) ||
                   error_remedy(builder->document.error, "keep one, or part documents with ---") ||
                   locate(builder);
        bool merges = !strcmp(key, "<<") && may_be_typed(&builder->event);
        struct slot slot = {merges ? builder->owner : inside.parent,
                            merges ? NULL : names_text(keys, number), inside.depth};
        const cJSON *value = advance(builder) ? read_value(builder, slot) : NULL;
        if (!value)
            return false;
        merged = merges ? value : merged;
    }
    return false;
}

static cJSON *read_container(struct builder *builder, struct slot slot)
{
    bool is_list = builder->event.type == YAML_SEQUENCE_START_EVENT;
    struct slot inside = {add_container(builder, slot, is_list), NULL, slot.depth + 1};
    if (!inside.parent)
        return NULL;
    struct arena *scratch = arena_child(builder->scratch);
    bool read =
        is_list ? read_list(builder, inside) : read_members(builder, inside, names_create(scratch));
    arena_destroy(scratch);
    return read ? inside.parent : NULL;
}

/* An anchor counts once its value is whole, so that no value can hold itself. */
static cJSON *read_value(struct builder *builder, struct slot slot)
{
    const yaml_event_t *event = &builder->event;
    if (event->type == YAML_ALIAS_EVENT)
        return read_alias(builder, slot);
    bool is_scalar = event->type == YAML_SCALAR_EVENT;
    const yaml_char_t *anchor = is_scalar ? event->data.scalar.anchor
                                : event->type == YAML_SEQUENCE_START_EVENT
                                    ? event->data.sequence_start.anchor
                                    : event->data.mapping_start.anchor;
    const char *name = anchor ? arena_text(builder->scratch, (const char *)anchor) : NULL;
    cJSON *item = is_scalar ? read_scalar(builder, slot) : read_container(builder, slot);
    if (item && name) {
        size_t number = (size_t)names_add(builder->anchors, name);
        RESERVE(builder->scratch, builder->anchored, number + 1);
        builder->anchored.items[number] = item;
    }
    return item;
}

static bool read_documents(struct builder *builder, yaml_documents *documents)
{
    const struct json_reader blank = builder->document;
    while (advance(builder)) {
        if (builder->event.type == YAML_STREAM_END_EVENT)
            return true;
        if (builder->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        builder->document = blank;
        if (names_count(builder->anchors))
            builder->anchors = names_create(builder->scratch);
        cJSON *root = advance(builder) ? read_value(builder, (struct slot){builder->owner}) : NULL;
        if (!root)
            return false;
        builder->document.root = root;
        if (!cJSON_IsNull(root))
            PUSH(blank.arena, *documents, builder->document);
    }
    return false;
}

bool yaml_reader_read(struct arena *arena, struct input *input, yaml_documents *documents,
                      fsim_error *error)
{
    const char *text = input_all(input, MAX_DOCUMENT_BYTES, error);
    if (!text)
        return false;
    struct arena *scratch = arena_child(arena);
    struct builder *builder = NEW(scratch, struct builder);
    *builder = (struct builder){
        .scratch = scratch,
        .text = text_valid(scratch, text), /* libyaml would refuse a comment in Latin-1 */
        .document = {arena, error, NULL, arena_text(arena, input_name(input)),
                     arena_text(arena, input_checksum(input))},
        .owner = json_own(arena, cJSON_CreateArray()),
        .anchors = names_create(scratch),
    };
    if (!yaml_parser_initialize(&builder->parser))
        guard_abandon("out of memory");
    arena_defer(scratch, release, builder);
    yaml_parser_set_input_string(&builder->parser, (const unsigned char *)builder->text,
                                 strlen(builder->text));
    bool read = read_documents(builder, documents);
    arena_destroy(scratch);
    return read;
}

bool yaml_or_json_read(struct arena *arena, struct input *input, yaml_documents *documents,
                       fsim_error *error)
{
    const char *head = input_peek(input, INPUT_HEAD_BYTES);
    head += strspn(head, " \t\n");
    if (*head != '{' && *head != '[')
        return yaml_reader_read(arena, input, documents, error);
    struct json_reader document = {arena, error};
    if (!json_reader_read(&document, input))
        return false;
    PUSH(arena, *documents, document);
    return true;
}
