#include "traces/telemetry/column_map.h"

#include "base/error.h"
#include "base/number.h"
#include "traces/table/dialect.h"

#include <string.h>

static bool read_entry(char *text, struct meaning *entry)
{
    char *equals = strchr(text, '=');
    if (!equals || equals == text)
        return false;
    *equals = '\0';
    char *star = strrchr(equals + 1, '*');
    if (star)
        *star = '\0';
    *entry = (struct meaning){text_trim(text), text_trim(equals + 1)};
    return !star || (number_parse(text_trim(star + 1), &entry->factor) && entry->factor > 0);
}

bool renaming_read(struct arena *arena, const settings *given, renaming *entries, fsim_error *error)
{
    text_list options = settings_all(arena, given, "usage-map");
    text_list parts = text_split(arena, text_join(arena, &options, ","), ',');
    *entries = (renaming){0};
    for (size_t i = 0; options.count && i < parts.count; i++) {
        struct meaning entry;
        if (!read_entry(arena_text(arena, parts.items[i]), &entry)) {
            error_input(error, "--usage-map: '%.100s' cannot be read", parts.items[i]);
            return error_remedy(error, "write as in time=when,gpu_util=busy*100");
        }
        PUSH(arena, *entries, entry);
    }
    return true;
}

struct meaning renaming_apply(const renaming *entries, const char *column)
{
    struct meaning meaning = {column, column};
    for (size_t i = 0; i < entries->count; i++) {
        const struct meaning *entry = &entries->items[i];
        if (*entry->column && column_names_match(entry->column, column))
            return (struct meaning){entry->name, column, entry->factor};
        if (column_names_match(entry->name, column))
            meaning.name = "";
    }
    return meaning;
}
