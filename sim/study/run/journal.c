/* The file has the terms on its first line, and then a line for each entry: a key's digest, and
 * JSON. A line that a crash cut short does not parse, and its replay is made again. */
#include "study/run/journal.h"

#include "base/guard.h"
#include "base/names.h"
#include "base/output.h"
#include "study/sweep/digest.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct journal_line {
    const char *text;
    struct journal_line *next;
};

struct journal {
    struct arena *arena;
    const char *path;
    FILE *file; /* or NULL */
    struct names *digests;
    VECTOR(const cJSON *) entries;      /* numbered as `digests` */
    struct journal_line *_Atomic fresh; /* added, and not yet among the entries */
    atomic_size_t added;
    char *buffer; /* getline's */
};

static void close_journal(void *context)
{
    struct journal *journal = context;
    free(journal->buffer);
    fclose(journal->file);
}

static void take_line(struct journal *journal, const char *line)
{
    size_t length = strcspn(line, " ");
    errno = 0;
    cJSON *entry = guard_unless_short(cJSON_ParseWithOpts(line + length, NULL, true));
    if (!entry)
        return;
    json_own(journal->arena, entry);
    if ((size_t)names_add_n(journal->digests, line, length) == journal->entries.count)
        PUSH(journal->arena, journal->entries, entry);
}

/* Unbuffered and at the end, so that the lines of two threads do not mix. */
static bool append(const struct journal *journal, const char *text, fsim_error *error)
{
    errno = ENOSPC; /* what a short write means */
    return write(fileno(journal->file), text, strlen(text)) == (ssize_t)strlen(text) ||
           output_refuse(error, journal->path, errno);
}

static bool read_or_begin(struct journal *journal, const char *heading, fsim_error *error)
{
    size_t size = 0;
    if (getline(&journal->buffer, &size, journal->file) < 0 ||
        strcmp(journal->buffer, heading) != 0)
        return (!ftruncate(fileno(journal->file), 0) ||
                output_refuse(error, journal->path, errno)) &&
               append(journal, heading, error);
    bool is_whole = true;
    while (getline(&journal->buffer, &size, journal->file) > 0) {
        is_whole = text_ends_with(journal->buffer, "\n");
        take_line(journal, journal->buffer);
    }
    return is_whole || append(journal, "\n", error);
}

struct journal *journal_open(struct arena *arena, const char *path, const char *terms,
                             fsim_error *error)
{
    struct journal *journal = NEW(arena, struct journal);
    *journal = (struct journal){arena, path, .digests = names_create(arena)};
    if (!path)
        return journal;
    if (!(journal->file = guard_unless_short(fopen(path, "a+e")))) {
        output_refuse(error, path, errno);
        return NULL;
    }
    arena_defer(arena, close_journal, journal);
    return output_lock(fileno(journal->file), path, error) &&
                   read_or_begin(journal, arena_format(arena, "%s\n", terms), error)
               ? journal
               : NULL;
}

const cJSON *journal_find(struct arena *arena, struct journal *journal, const char *key)
{
    for (; journal->fresh; journal->fresh = journal->fresh->next)
        take_line(journal, journal->fresh->text);
    int number = names_find(journal->digests, digest_texts(arena, &(text_list){&key, 1}));
    return number < 0 ? NULL : journal->entries.items[number];
}

bool journal_add(struct arena *arena, struct journal *journal, const char *key, const cJSON *entry,
                 fsim_error *error)
{
    char *json = guard_allocated(cJSON_PrintUnformatted(entry));
    arena_defer(arena, cJSON_free, json);
    struct journal_line *line = NEW(arena, struct journal_line);
    line->text = arena_format(arena, "%s %s\n", digest_texts(arena, &(text_list){&key, 1}), json);
    line->next = atomic_exchange(&journal->fresh, line);
    atomic_fetch_add(&journal->added, 1);
    return !journal->file || append(journal, line->text, error);
}

size_t journal_added(const struct journal *journal)
{
    return atomic_load(&journal->added);
}
