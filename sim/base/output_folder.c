#include "base/output_folder.h"

#include "base/error.h"
#include "base/folder.h"
#include "base/input.h"
#include "base/names.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

enum { BLOCK = 1 << 16, CHECKSUM_DIGITS = 16 };

struct move {
    const char *from, *to;
};

struct output_folder {
    struct arena *arena;
    const char *path, *main_file, *manifest;
    const char *staging, *fresh;  /* the second lies in the first, and holds the new files */
    const char *kept, *discarded; /* all the earlier files, during the renaming and after it */
    struct names *earlier;        /* the files of the manifest that are still as written */
    text_buffer earlier_lines;
    VECTOR(struct move) moves;
    text_list made; /* folders to remove again if they stay empty */
    int lock;
};

/* The checksum and the name of the file now at `path`. NULL if that is no plain, readable file. */
static const char *manifest_line(struct arena *arena, const char *path, const char *name)
{
    struct stat status;
    int file =
        !lstat(path, &status) && S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0)
        return NULL;
    char block[BLOCK];
    unsigned long long checksum = 0;
    ssize_t size;
    while ((size = read(file, block, sizeof block)) > 0)
        checksum = XXH3_64bits_withSeed(block, (size_t)size, checksum);
    close(file);
    return size ? NULL : arena_format(arena, "%0*llx %s", CHECKSUM_DIGITS, checksum, name);
}

static bool stays_inside(struct arena *arena, const struct output_folder *folder, const char *name)
{
    if (!*name || strchr("./", *name) || strstr(name, "/.") || strstr(name, "//") ||
        text_ends_with(name, "/") || strpbrk(name, "\r\n"))
        return false;
    text_list parents =
        folder_parents(arena, folder_path(arena, folder->path, name), strlen(folder->path));
    struct stat status;
    for (size_t i = 0; i < parents.count; i++)
        if (!lstat(parents.items[i], &status) && S_ISLNK(status.st_mode))
            return false;
    return true;
}

/* With no manifest that can be read, no file is taken for fleetsim's. */
static void read_manifest(struct output_folder *folder)
{
    struct arena *scratch = arena_child(folder->arena);
    struct input *input = input_open(scratch, folder->manifest, &(fsim_error){0});
    folder->earlier = names_create(folder->arena);
    folder->earlier_lines = (text_buffer){0};
    text_append_n(folder->arena, &folder->earlier_lines, "", 0);
    for (const char *line; input && (line = input_line(input, NULL));) {
        const char *name = line + strnlen(line, CHECKSUM_DIGITS + 1);
        const char *now =
            stays_inside(scratch, folder, name)
                ? manifest_line(scratch, folder_path(scratch, folder->path, name), name)
                : NULL;
        if (now && !strcmp(now, line)) {
            names_add(folder->earlier, name);
            text_append(folder->arena, &folder->earlier_lines, "%s\n", line);
        }
    }
    arena_destroy(scratch);
}

static bool may_write(struct arena *arena, const struct output_folder *folder, const char *name,
                      fsim_error *error)
{
    if (!stays_inside(arena, folder, name))
        return error_input(error, "'%s' does not name a plain file within %s", name, folder->path);
    const char *path = folder_path(arena, folder->path, name);
    if (lstat(path, &(struct stat){0}))
        return errno == ENOENT || output_refuse(error, path, errno);
    if (names_find(folder->earlier, name) >= 0)
        return true;
    error_input(error, "%s is in the way, and is not as an earlier run like this one left it",
                path);
    return error_remedy(error, "move it, or give -o another folder");
}

/* The names of the files in `home`. The main file comes last. */
static bool list_set(const struct output_folder *folder, const char *home, text_list *names,
                     fsim_error *error)
{
    text_list paths = {0};
    if (!folder_list_deep(folder->arena, home, &paths, error))
        return false;
    for (size_t i = 0; i < paths.count; i++)
        if (strcmp(paths.items[i] + strlen(home) + 1, folder->main_file) != 0)
            PUSH(folder->arena, *names, paths.items[i] + strlen(home) + 1);
    PUSH(folder->arena, *names, folder->main_file);
    return true;
}

static bool link_into(struct arena *arena, const char *from, const char *to, const char *name,
                      fsim_error *error)
{
    const char *path = folder_path(arena, to, name);
    return output_make_parents(arena, path, &(text_list){0}, error) &&
           (folder_link(folder_path(arena, from, name), path) || output_refuse(error, path, errno));
}

static void plan_removal(struct output_folder *folder, int index)
{
    struct arena *arena = folder->arena;
    const char *path = folder_path(arena, folder->path, names_text(folder->earlier, index));
    PUSH(arena, folder->moves,
         (struct move){path, arena_format(arena, "%s/%d", folder->staging, index)});
    text_list parents = folder_parents(arena, path, strlen(folder->path));
    for (size_t i = 0; i < parents.count; i++)
        PUSH(arena, folder->made, parents.items[i]);
}

/* No system call replaces several files at once, and kill -9 cannot be held back. So the first move
 * gives a whole earlier set a second home, and its main file is the first to leave. */
static bool plan_departures(struct output_folder *folder, fsim_error *error)
{
    int main_index = names_find(folder->earlier, folder->main_file);
    const char *links = folder_path(folder->arena, folder->staging, "earlier");
    if (main_index >= 0) {
        PUSH(folder->arena, folder->moves, (struct move){links, folder->kept});
        plan_removal(folder, main_index);
    }
    for (int i = 0; i < names_count(folder->earlier); i++) {
        const char *name = names_text(folder->earlier, i);
        if (main_index >= 0 && !link_into(folder->arena, folder->path, links, name, error))
            return false;
        if (i != main_index)
            plan_removal(folder, i);
    }
    return true;
}

/* Until the last move the manifest lists both sets, in case the process is killed. */
static bool plan_arrivals(struct output_folder *folder, fsim_error *error)
{
    struct arena *arena = folder->arena;
    text_list names = {0};
    text_buffer lines = {0};
    if (!list_set(folder, folder->fresh, &names, error))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        struct move move = {folder_path(arena, folder->fresh, names.items[i]),
                            folder_path(arena, folder->path, names.items[i])};
        const char *line = manifest_line(arena, move.from, names.items[i]);
        if (!line)
            return output_refuse(error, move.to, errno);
        if (!may_write(arena, folder, names.items[i], error) ||
            !output_make_parents(arena, move.to, &folder->made, error))
            return false;
        text_append(arena, &lines, "%s\n", line);
        PUSH(arena, folder->moves, move);
    }
    const char *staged = folder_path(arena, folder->staging, "manifest");
    const char *both = arena_format(arena, "%s%s", lines.items, folder->earlier_lines.items);
    PUSH(arena, folder->moves, (struct move){staged, folder->manifest});
    return output_save(arena, staged, lines.items, error) &&
           output_save(arena, folder->manifest, both, error);
}

/* Signals are held back meanwhile. If a move fails, those before it are undone. */
static bool replace_set(struct output_folder *folder, fsim_error *error)
{
    folder->moves.count = 0;
    if (!plan_departures(folder, error) || !plan_arrivals(folder, error))
        return false;
    const struct move *moves = folder->moves.items;
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    size_t done = 0;
    while (done < folder->moves.count && !rename(moves[done].from, moves[done].to))
        done++;
    bool moved = done == folder->moves.count || output_refuse(error, moves[done].to, errno);
    /* Stopping at a second failure leaves things as a kill would have. */
    while (!moved && done && !rename(moves[done - 1].to, moves[done - 1].from))
        done--;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return moved;
}

static bool put_back(struct output_folder *folder, fsim_error *error)
{
    text_list names = {0};
    bool linked = list_set(folder, folder->kept, &names, error);
    for (size_t i = 0; linked && i < names.count; i++)
        linked = link_into(folder->arena, folder->kept, folder->fresh, names.items[i], error);
    return linked && replace_set(folder, error);
}

/* Clears away what a killed run left, and puts back a set that it had taken apart. */
static bool begin(struct output_folder *folder, fsim_error *error)
{
    if (!folder_remove(folder->staging) || mkdir(folder->staging, 0777))
        return output_refuse(error, folder->path, errno);
    read_manifest(folder);
    struct stat kept;
    if (lstat(folder->kept, &kept))
        return true;
    bool is_whole = names_find(folder->earlier, folder->main_file) >= 0;
    if (S_ISDIR(kept.st_mode) && !is_whole && !put_back(folder, error))
        return false;
    /* By a rename, so that no part of a set is ever found under that name. */
    return rename(folder->kept, folder->discarded) ? output_refuse(error, folder->kept, errno)
                                                   : begin(folder, error);
}

static void release(void *resource)
{
    struct output_folder *folder = resource;
    if (folder->staging)
        folder_remove(folder->staging);
    for (size_t i = folder->made.count; i--;)
        rmdir(folder->made.items[i]);
    if (folder->lock >= 0)
        close(folder->lock);
    *folder = (struct output_folder){.lock = -1};
}

static bool claim(struct output_folder *folder, fsim_error *error)
{
    struct arena *arena = folder->arena;
    if (!*folder->path)
        return error_input(error, "the name of the output folder is empty");
    if (!strcmp(folder->path, "-"))
        return error_input(error, "-o names a folder here, and '-' is none: write ./- to mean one");
    if (!output_make_parents(arena, folder->manifest, &folder->made, error))
        return false;
    folder->lock = open(folder->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder->lock < 0)
        return output_refuse(error, folder->path, errno);
    if (!output_lock(folder->lock, folder->path, error))
        return false;
    folder->staging = folder_path(arena, folder->path, ".fleetsim-partial");
    folder->fresh = folder_path(arena, folder->staging, "new");
    folder->discarded = folder_path(arena, folder->staging, "discarded");
    return begin(folder, error) && may_write(arena, folder, folder->main_file, error);
}

struct output_folder *output_folder_open(struct arena *arena, const char *path,
                                         const char *main_file, fsim_error *error)
{
    struct output_folder *folder = NEW(arena, struct output_folder);
    *folder = (struct output_folder){
        .arena = arena,
        .path = arena_text(arena, path),
        .main_file = arena_text(arena, main_file),
        .manifest = folder_path(arena, path, arena_format(arena, ".%s.manifest", main_file)),
        .kept = folder_path(arena, path, arena_format(arena, ".%s.earlier", main_file)),
        .lock = -1,
    };
    arena_defer(arena, release, folder);
    if (claim(folder, error))
        return folder;
    release(folder);
    return NULL;
}

struct output *output_folder_file(struct arena *arena, const struct output_folder *folder,
                                  const char *name, fsim_error *error)
{
    const char *staged = folder_path(arena, folder->fresh, name);
    if (!may_write(arena, folder, name, error) ||
        !output_make_parents(arena, staged, &(text_list){0}, error))
        return NULL;
    struct output *output = output_open(arena, staged, error);
    if (output)
        output_call(output, folder_path(arena, folder->path, name));
    return output;
}

bool output_folder_save(struct arena *arena, const struct output_folder *folder, const char *name,
                        const char *text, fsim_error *error)
{
    struct output *output = output_folder_file(arena, folder, name, error);
    if (!output)
        return false;
    output_text(output, text);
    return output_close(output, error);
}

bool output_folder_make(struct arena *arena, const char *path, fsim_error *error)
{
    return output_make_parents(arena, folder_path(arena, path, ""), &(text_list){0}, error);
}

bool output_folder_commit(struct output_folder *folder, fsim_error *error)
{
    read_manifest(folder); /* again: somebody may have edited a file during the run */
    if (!replace_set(folder, error))
        return false;
    rename(folder->kept, folder->discarded); /* or the next run does */
    release(folder);
    return true;
}
