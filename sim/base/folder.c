#include "base/folder.h"

#include "base/error.h"
#include "base/guard.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FOLDERS_KEPT_OPEN = 8 };

bool folder_exists(const char *path)
{
    struct stat status;
    return strcmp(path, "-") != 0 && !stat(path, &status) && S_ISDIR(status.st_mode);
}

const char *folder_path(struct arena *arena, const char *folder, const char *name)
{
    return arena_format(arena, "%s%s%s", folder, text_ends_with(folder, "/") ? "" : "/", name);
}

text_list folder_parents(struct arena *arena, const char *path, size_t skip)
{
    text_list parents = {0};
    for (size_t i = skip + 1; i < strlen(path); i++)
        if (path[i] == '/')
            PUSH(arena, parents, arena_text_n(arena, path, i));
    return parents;
}

static void close_folder(void *folder)
{
    closedir(folder);
}

/* A failure to read is no end: files would be missed. */
static bool read_names(struct arena *arena, const char *path, text_list *names, fsim_error *error)
{
    struct arena *scratch = arena_child(arena);
    DIR *folder = guard_unless_short(opendir(path));
    if (folder)
        arena_defer(scratch, close_folder, folder);
    for (const struct dirent *entry; folder && (errno = 0, entry = readdir(folder));)
        if (entry->d_name[0] != '.')
            PUSH(arena, *names, arena_text(arena, entry->d_name));
    bool read = !errno || error_input(error, "cannot %s it: %m", folder ? "read" : "open") ||
                error_locate(error, path, 0);
    arena_destroy(scratch);
    return read;
}

static bool list(struct arena *arena, const char *path, bool deep, text_list *files,
                 fsim_error *error)
{
    text_list names = {0};
    if (!read_names(arena, path, &names, error))
        return false;
    if (names.count)
        qsort((void *)names.items, names.count, sizeof *names.items, text_compare_numbered);
    for (size_t i = 0; i < names.count; i++) {
        const char *file = folder_path(arena, path, names.items[i]);
        if (!folder_exists(file))
            PUSH(arena, *files, file);
        else if (deep && !list(arena, file, deep, files, error))
            return false;
    }
    return true;
}

bool folder_list(struct arena *arena, const char *path, text_list *files, fsim_error *error)
{
    return list(arena, path, false, files, error);
}

bool folder_list_deep(struct arena *arena, const char *path, text_list *files, fsim_error *error)
{
    return list(arena, path, true, files, error);
}

static bool copy_from(int source, const char *to)
{
    struct stat status;
    if (fstat(source, &status))
        return false;
    int copy = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, status.st_mode & ACCESSPERMS);
    if (copy < 0)
        return false;
    ssize_t sent;
    while ((sent = sendfile(copy, source, NULL, 1 << 30)) > 0)
        continue;
    return !close(copy) && !sent;
}

bool folder_link(const char *from, const char *to)
{
    if (!link(from, to))
        return true;
    int source = open(from, O_RDONLY | O_CLOEXEC);
    if (source < 0)
        return false;
    bool copied = copy_from(source, to);
    close(source);
    return copied;
}

static int remove_one(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

bool folder_remove(const char *path)
{
    return !nftw(path, remove_one, FOLDERS_KEPT_OPEN, FTW_DEPTH | FTW_PHYS) || errno == ENOENT;
}
