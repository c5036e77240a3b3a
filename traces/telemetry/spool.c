#include "traces/telemetry/spool.h"

#include "base/guard.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct spool {
    struct arena *arena;
    size_t most_in_memory;
    text_buffer latest, fetched;
    const char *folder; /* NULL until there is a file */
    int file;
    uint64_t file_size;
};

struct spool *spool_create(struct arena *arena, size_t most_in_memory)
{
    struct spool *spool = NEW(arena, struct spool);
    *spool = (struct spool){.arena = arena, .most_in_memory = most_in_memory};
    return spool;
}

uint64_t spool_size(const struct spool *spool)
{
    return spool->file_size + spool->latest.count;
}

static _Noreturn void abandon(const struct spool *spool)
{
    guard_abandon("cannot keep the samples in %s: %s; set TMPDIR to a folder with room",
                  spool->folder, strerror(errno));
}

static void close_file(void *spool)
{
    close(((struct spool *)spool)->file);
}

static void open_file(struct spool *spool)
{
    const char *folder = getenv("TMPDIR");
    spool->folder = folder && *folder ? folder : "/tmp";
    char *path = arena_format(spool->arena, "%s/fleetsim-XXXXXX", spool->folder);
    spool->file = mkostemp(path, O_CLOEXEC);
    if (spool->file < 0)
        abandon(spool);
    unlink(path);
    arena_defer(spool->arena, close_file, spool);
}

static void spill(struct spool *spool)
{
    if (!spool->folder)
        open_file(spool);
    for (size_t done = 0; done < spool->latest.count;) {
        ssize_t written =
            write(spool->file, spool->latest.items + done, spool->latest.count - done);
        if (written < 0 && errno != EINTR)
            abandon(spool);
        done += written > 0 ? (size_t)written : 0;
    }
    spool->file_size += spool->latest.count;
    spool->latest.count = 0;
}

void spool_append(struct spool *spool, const void *bytes, size_t length)
{
    if (spool->latest.count + length > spool->most_in_memory)
        spill(spool);
    text_append_n(spool->arena, &spool->latest, bytes, length);
}

const unsigned char *spool_read(struct spool *spool, uint64_t offset, size_t length)
{
    if (offset >= spool->file_size)
        return (const unsigned char *)spool->latest.items + (offset - spool->file_size);
    RESERVE(spool->arena, spool->fetched, length);
    if (pread(spool->file, spool->fetched.items, length, (off_t)offset) != (ssize_t)length)
        abandon(spool);
    return (const unsigned char *)spool->fetched.items;
}
