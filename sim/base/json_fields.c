/* The values of a json_reader's document. */
#include "base/json_reader.h"

#include "base/error.h"
#include "base/names.h"
#include "base/number.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

static const char *shown(struct arena *arena, const cJSON *item)
{
    if (cJSON_IsString(item))
        return arena_format(arena, "'%.200s'", item->valuestring);
    if (cJSON_IsNumber(item))
        return arena_text(arena, number_format(item->valuedouble).text);
    if (cJSON_IsBool(item))
        return cJSON_IsTrue(item) ? "true" : "false";
    if (cJSON_IsNull(item))
        return "null";
    return cJSON_IsArray(item) ? "a list" : "an object";
}

static bool wrong_value(const struct json_reader *reader, const cJSON *item, const char *wanted)
{
    json_refuse(reader, item, "cannot be %s", shown(reader->arena, item));
    return error_remedy(reader->error, "give %s", wanted);
}

static bool same_key(const char *typed, const char *key)
{
    for (; *typed && *key; typed++, key++)
        if (tolower((unsigned char)*typed) != *key && !(*key == '_' && strchr(" -", *typed)))
            return false;
    return *typed == *key;
}

static bool respell_key(const struct json_reader *reader, cJSON *member, const char *const *keys)
{
    for (const char *const *key = keys; *key; key++) {
        if (same_key(member->string, *key)) {
            memcpy(member->string, *key, strlen(*key) + 1);
            return true;
        }
    }
    text_list known = {0};
    for (; *keys; keys++)
        PUSH(reader->arena, known, *keys);
    text_unknown(reader->error, "key", member->string, &known);
    return json_blame(reader, member);
}

static const char *lowered(struct arena *arena, const char *text)
{
    char *copy = arena_text(arena, text);
    for (char *at = copy; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return copy;
}

static const cJSON *repeated_member(struct arena *arena, const cJSON *object, bool caseless)
{
    struct arena *scratch = arena_child(arena);
    struct names *seen = names_create(scratch);
    const cJSON *member = object->child;
    for (int count = 0; member; count++, member = member->next)
        if (names_add(seen, caseless ? lowered(scratch, member->string) : member->string) != count)
            break;
    arena_destroy(scratch);
    return member;
}

static void drop_nulls(cJSON *object)
{
    for (cJSON *member = object->child, *next; member; member = next) {
        next = member->next;
        if (cJSON_IsNull(member))
            cJSON_Delete(cJSON_DetachItemViaPointer(object, member));
    }
}

static bool read_map(const struct json_reader *reader, cJSON *item, bool caseless)
{
    if (!item)
        return true;
    if (!cJSON_IsObject(item))
        return wrong_value(reader, item, "an object, in { }");
    const cJSON *repeated = repeated_member(reader->arena, item, caseless);
    if (repeated) {
        json_refuse(reader, repeated, "the key is given twice");
        return error_remedy(reader->error, "keep one");
    }
    drop_nulls(item);
    return true;
}

bool json_read_map(const struct json_reader *reader, cJSON *item)
{
    return read_map(reader, item, false);
}

bool json_read_caseless_map(const struct json_reader *reader, cJSON *item)
{
    return read_map(reader, item, true);
}

bool json_read_object(const struct json_reader *reader, cJSON *item, const char *const *keys,
                      int required)
{
    for (cJSON *member = cJSON_IsObject(item) ? item->child : NULL; member; member = member->next)
        if (!respell_key(reader, member, keys))
            return false;
    if (!json_read_map(reader, item))
        return false;
    for (int i = 0; item && i < required; i++)
        if (!json_get(item, keys[i]))
            return json_refuse(reader, item, "the key '%s' is missing", keys[i]);
    return true;
}

bool json_read_array(const struct json_reader *reader, const cJSON *item)
{
    return !item || cJSON_IsArray(item) || wrong_value(reader, item, "a list, in [ ]");
}

bool json_read_bool(const struct json_reader *reader, const cJSON *item, bool *value)
{
    const char *text = cJSON_IsString(item) ? item->valuestring : "";
    if (cJSON_IsTrue(item) || !strcasecmp(text, "true"))
        *value = true;
    else if (cJSON_IsFalse(item) || !strcasecmp(text, "false"))
        *value = false;
    else if (item)
        return wrong_value(reader, item, "true or false");
    return true;
}

static bool number_within(cJSON *item, double least, double most)
{
    double quoted;
    if (cJSON_IsString(item) && number_parse(text_trim(item->valuestring), &quoted)) {
        item->type = cJSON_Number;
        cJSON_SetNumberHelper(item, quoted);
    }
    return cJSON_IsNumber(item) && item->valuedouble >= least && item->valuedouble <= most;
}

static bool wrong_number(const struct json_reader *reader, const cJSON *item, const char *kind,
                         double least, double most)
{
    return wrong_value(reader, item,
                       arena_format(reader->arena, "a %s from %s to %s", kind,
                                    number_format(least).text, number_format(most).text));
}

bool json_read_number(const struct json_reader *reader, cJSON *item, double least, double most,
                      double *value)
{
    if (!item)
        return true;
    if (!number_within(item, least, most))
        return wrong_number(reader, item, "number", least, most);
    *value = item->valuedouble;
    return true;
}

bool json_read_integer(const struct json_reader *reader, cJSON *item, int least, int most,
                       int *value)
{
    if (!item)
        return true;
    if (!number_within(item, least, most) || item->valuedouble != floor(item->valuedouble))
        return wrong_number(reader, item, "whole number", least, most);
    *value = (int)item->valuedouble;
    return true;
}

static const char *text_of(struct arena *arena, const cJSON *item)
{
    if (cJSON_IsNumber(item))
        return arena_text(arena, item->valuestring ? item->valuestring /* from YAML */
                                                   : number_format(item->valuedouble).text);
    return cJSON_IsString(item) ? text_trim(arena_text(arena, item->valuestring)) : "";
}

bool json_read_timer(const struct json_reader *reader, const cJSON *item, fsim_time *value)
{
    return !item || duration_parse(text_of(reader->arena, item), value) ||
           wrong_value(reader, item, "seconds, a length of time such as \"10m\", or \"never\"");
}

bool json_read_duration(const struct json_reader *reader, const cJSON *item, fsim_time *value)
{
    return !item || (duration_parse(text_of(reader->arena, item), value) && *value != FSIM_NEVER) ||
           wrong_value(reader, item, "seconds, or a length of time such as \"10m\" or \"2h\"");
}

bool json_read_text(const struct json_reader *reader, const cJSON *item, const char **value)
{
    if (!item)
        return true;
    *value = text_of(reader->arena, item);
    return **value || wrong_value(reader, item, "some text, in double quotes");
}

bool json_read_texts(const struct json_reader *reader, const cJSON *item, text_list *values)
{
    bool listed = cJSON_IsArray(item);
    for (item = listed ? item->child : item; item; item = listed ? item->next : NULL) {
        const char *text = NULL;
        if (!json_read_text(reader, item, &text))
            return false;
        PUSH(reader->arena, *values, text);
    }
    return true;
}
