#include "cli/collect/collector.h"

#include "base/folder.h"
#include "base/output_folder.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

void collector_tell(const struct collector *collector, const char *format, ...)
{
    if (settings_switch(collector->given, "quiet"))
        return;
    va_list arguments;
    va_start(arguments, format);
    const char *line = arena_vformat(collector->arena, format, arguments);
    va_end(arguments);
    fprintf(stderr, "%s\n", text_printable(collector->arena, line));
}

void collector_fail(struct collector *collector, const char *what, const char *why)
{
    text_note(collector->arena, &collector->failures, "%s: %s", what, why);
    collector_tell(collector, "%s: failed: %s", what, why);
}

const char *collector_folder(const struct collector *collector, const char *name, fsim_error *error)
{
    const char *path = folder_path(collector->arena, collector->collection->path, name);
    return output_folder_make(collector->arena, path, error) ? path : NULL;
}

const char *collector_dump_path(const struct collector *collector, const char *file)
{
    return folder_path(collector->arena, collector->collection->path,
                       folder_path(collector->arena, COLLECTION_SITE, file));
}

bool collector_store_dump(const struct collector *collector, const char *file, const char *what,
                          const char *text, fsim_error *error)
{
    const char *path = collector_dump_path(collector, file);
    if (!text && access(path, F_OK))
        text_note(collector->arena, &collector->collection->missing,
                  "%s, which could not be collected", what);
    if (!text)
        return true;
    if (!*text)
        return folder_remove(path) || output_refuse(error, path, errno);
    return collector_folder(collector, COLLECTION_SITE, error) &&
           output_save(collector->arena, path, text, error);
}
