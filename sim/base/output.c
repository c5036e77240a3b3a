#include "base/output.h"

#include "base/error.h"
#include "base/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

struct output {
    FILE *stream;
    const char *name;          /* for errors */
    const char *draft, *final; /* NULL where it is written in place */
    int lock;                  /* on the draft, held until that is renamed; or -1 */
    int failure;               /* the first errno */
};

bool output_refuse(fsim_error *error, const char *path, int number)
{
    bool wrong_path = number == ENOENT || number == ENOTDIR || number == EISDIR ||
                      number == EEXIST || number == ENAMETOOLONG || number == ELOOP;
    (wrong_path ? error_input : error_failure)(error, "cannot write %s: %s", path,
                                               strerror(number));
    if (number == ENOSPC || number == EDQUOT)
        error_remedy(error, "make room, or write elsewhere");
    return false;
}

bool output_lock(int descriptor, const char *path, fsim_error *error)
{
    /* Some network file systems have no locks, and must still be written. */
    if (!flock(descriptor, LOCK_EX | LOCK_NB) || errno != EWOULDBLOCK)
        return true;
    error_failure(error, "another fleetsim is writing %s", path);
    return error_remedy(error, "wait for it, or write elsewhere");
}

bool output_make_parents(struct arena *arena, const char *path, text_list *made, fsim_error *error)
{
    text_list parents = folder_parents(arena, path, 0);
    for (size_t i = 0; i < parents.count; i++) {
        if (!access(parents.items[i], F_OK))
            continue;
        PUSH(arena, *made, parents.items[i]);
        if (mkdir(parents.items[i], 0777) && errno != EEXIST)
            return output_refuse(error, parents.items[i], errno);
    }
    return true;
}

static void release(void *resource)
{
    struct output *output = resource;
    if (output->stream && output->stream != stdout)
        fclose(output->stream);
    if (output->draft)
        unlink(output->draft);
    if (output->lock >= 0)
        close(output->lock);
    *output = (struct output){.lock = -1};
}

static const char *draft_path(struct arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    return arena_format(arena, "%.*s.%.200s.partial", (int)(name - path), path, name);
}

/* The draft's name is fixed, so that the next run clears away what a killed one left. */
static bool open_draft(struct arena *arena, struct output *output, const struct stat *earlier,
                       fsim_error *error)
{
    char resolved[PATH_MAX];
    output->final =
        earlier && realpath(output->name, resolved) ? arena_text(arena, resolved) : output->name;
    const char *draft = draft_path(arena, output->final);
    output->lock = open(draft, O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
    if (output->lock < 0)
        return output_refuse(error, output->name, errno);
    if (!output_lock(output->lock, output->name, error))
        return false;
    output->draft = draft;
    output->stream = fopen(draft, "we");
    if (!output->stream)
        return output_refuse(error, output->name, errno);
    if (earlier)
        fchmod(output->lock, earlier->st_mode & ACCESSPERMS);
    return true;
}

static bool is_standard_output(const struct stat *file)
{
    struct stat standard;
    return !fstat(STDOUT_FILENO, &standard) && standard.st_dev == file->st_dev &&
           standard.st_ino == file->st_ino;
}

struct output *output_open(struct arena *arena, const char *path, fsim_error *error)
{
    struct output *output = NEW(arena, struct output);
    *output = (struct output){.stream = stdout, .name = "to standard output", .lock = -1};
    if (!path || !strcmp(path, "-"))
        return output;
    struct stat earlier;
    bool exists = !stat(path, &earlier);
    if (exists && is_standard_output(&earlier))
        return output;
    output->name = arena_text(arena, path);
    arena_defer(arena, release, output);
    if (*path && (!exists || S_ISREG(earlier.st_mode)))
        return open_draft(arena, output, exists ? &earlier : NULL, error) ? output : NULL;
    output->stream = fopen(path, "we");
    if (output->stream)
        return output;
    output_refuse(error, path, errno);
    return NULL;
}

void output_call(struct output *output, const char *path)
{
    output->name = path;
}

static void check(struct output *output, bool succeeded)
{
    if (!succeeded && !output->failure)
        output->failure = errno ? errno : EIO;
}

void output_write(struct output *output, const void *bytes, size_t length)
{
    if (length && !output->failure)
        check(output, fwrite(bytes, 1, length, output->stream) == length);
}

void output_text(struct output *output, const char *text)
{
    output_write(output, text, strlen(text));
}

void output_format(struct output *output, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    check(output, vfprintf(output->stream, format, arguments) >= 0);
    va_end(arguments);
}

bool output_failed(const struct output *output)
{
    return output->failure;
}

bool output_close(struct output *output, fsim_error *error)
{
    check(output, !(output->stream == stdout ? fflush(stdout) : fclose(output->stream)));
    output->stream = NULL;
    if (output->draft && !output->failure)
        check(output, !rename(output->draft, output->final));
    if (!output->failure)
        output->draft = NULL;
    bool written = !output->failure || output_refuse(error, output->name, output->failure);
    release(output);
    return written;
}

bool output_save(struct arena *arena, const char *path, const char *text, fsim_error *error)
{
    struct output *output = output_open(arena, path, error);
    if (!output)
        return false;
    output_text(output, text);
    return output_close(output, error);
}
