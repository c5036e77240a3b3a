#include "traces/cluster/slurm/record.h"

#include "base/error.h"
#include "base/number.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#define LARGEST_NUMBER 1e15

void record_add_all(struct arena *arena, struct record *record, const struct record *more)
{
    for (size_t i = 0; i < more->fields.count; i++)
        PUSH(arena, record->fields, more->fields.items[i]);
}

static bool is_among(const char *word, const char *list, const char *separator)
{
    for (const char *at = list; *at; at += *at == *separator) {
        size_t length = strcspn(at, separator);
        if (length == strlen(word) && !strncasecmp(at, word, length))
            return true;
        at += length;
    }
    return false;
}

bool is_spelt(const char *word, const char *spellings)
{
    return is_among(word, spellings, strchr(spellings, '|') ? "|" : "/");
}

static const struct field *find(const struct record *record, const char *keys)
{
    for (; record; record = record->under)
        for (size_t i = record->fields.count; i--;)
            if (is_spelt(record->fields.items[i].key, keys))
                return &record->fields.items[i];
    return NULL;
}

const struct field *record_field(const struct record *record, const char *keys)
{
    const struct field *field = find(record, keys);
    bool says_nothing =
        !field || !*field->value || is_spelt(field->value, "(null)|N/A|NONE|UNLIMITED|INFINITE|-1");
    return says_nothing ? NULL : field;
}

const char *record_text(const struct record *record, const char *keys)
{
    const struct field *field = find(record, keys);
    return field && !is_spelt(field->value, "(null)|N/A") ? field->value : "";
}

bool record_has_word(const struct record *record, const char *keys, const char *word)
{
    return is_among(word, record_text(record, keys), ",");
}

struct record field_parts(struct arena *arena, const struct field *field)
{
    struct record record = {0};
    text_list parts = text_split(arena, field ? field->value : "", ',');
    for (size_t i = 0; field && i < parts.count; i++) {
        char *value = arena_text(arena, parts.items[i]);
        const char *key = text_trim(strsep(&value, "="));
        if (*key)
            PUSH(arena, record.fields,
                 (struct field){key, value ? text_trim(value) : "yes", field->path, field->line});
    }
    return record;
}

bool field_blame(const struct field *field, fsim_error *error)
{
    error_prefix(error, "%s: ", field->key);
    return error_locate(error, field->path, field->line);
}

static bool refuse(const struct field *field, const char *kind, const char *remedy,
                   fsim_error *error)
{
    error_input(error, "'%s' is not %s", field->value, kind);
    error_remedy(error, "%s", remedy);
    return field_blame(field, error);
}

static bool amount_parse(const char *text, double *value)
{
    return number_parse(text, value) && *value >= 0 && *value <= LARGEST_NUMBER;
}

bool field_number(const struct field *field, double *value, fsim_error *error)
{
    return !field || amount_parse(field->value, value) ||
           refuse(field, "a number of 0 or more", "write it in digits alone", error);
}

bool field_duration(const struct field *field, fsim_time unit, fsim_time *value, fsim_error *error)
{
    double count;
    if (!field)
        return true;
    bool read = amount_parse(field->value, &count)
                    ? time_from_seconds(count * time_in_seconds(unit), value)
                    : strpbrk(field->value, ":-") && duration_parse(field->value, value);
    return read || refuse(field, "a length of time",
                          unit == FSIM_MINUTE ? "write minutes, or [DAYS-]HH:MM:SS"
                                              : "write seconds, or [DAYS-]HH:MM:SS",
                          error);
}

bool field_gigabytes(const struct field *field, double *value, fsim_error *error)
{
    static const char SUFFIXES[] = "KMGTP";
    char digits[40] = "";
    size_t length = field ? strlen(field->value) : 0;
    if (!length)
        return true;
    const char *suffix = strchr(SUFFIXES, toupper((unsigned char)field->value[length - 1]));
    if (length < sizeof digits)
        memcpy(digits, field->value, length - (suffix != NULL));
    if (!amount_parse(digits, value))
        return refuse(field, "an amount of memory", "write MiB, or as in 512G", error);
    *value *= pow(1024, suffix ? (double)(suffix - SUFFIXES) - 2 : -1);
    return true;
}
