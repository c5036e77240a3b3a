#include "base/replacement.h"

#include "base/error.h"
#include "base/folder.h"
#include "base/manifest.h"
#include "base/moves.h"
#include "base/output.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static bool stays_inside(struct arena *arena, const struct output_folder *folder, const char *name)
{
    if (!*name || strchr("./", *name) || strstr(name, "/.") || strstr(name, "//") ||
        text_ends_with(name, "/") || strchr(name, '\n'))
        return false;
    text_list parents =
        folder_parents(arena, folder_path(arena, folder->path, name), strlen(folder->path));
    struct stat status;
    for (size_t i = 0; i < parents.count; i++)
        if (!lstat(parents.items[i], &status) && S_ISLNK(status.st_mode))
            return false;
    return true;
}

static void read_manifest(struct output_folder *folder)
{
    struct arena *arena = folder->arena;
    text_list lines = manifest_read(arena, folder->manifest);
    folder->earlier = names_create(arena);
    folder->earlier_lines.count = 0;
    for (size_t i = 0; i < lines.count; i++) {
        const char *name = manifest_name(lines.items[i]);
        if (!stays_inside(arena, folder, name))
            continue;
        const char *now = manifest_line(arena, folder_path(arena, folder->path, name), name);
        if (now && !strcmp(now, lines.items[i])) {
            names_add(folder->earlier, name);
            PUSH(arena, folder->earlier_lines, now);
        }
    }
}

bool replacement_allows(struct arena *arena, const struct output_folder *folder, const char *name,
                        fsim_error *error)
{
    if (!stays_inside(arena, folder, name))
        return error_input(error, "'%s' does not name a plain file within %s", name, folder->path);
    const char *path = folder_path(arena, folder->path, name);
    struct stat status;
    if (lstat(path, &status))
        return errno == ENOENT || output_refuse(error, path, errno);
    if (names_find(folder->earlier, name) >= 0)
        return true;
    error_input(error, "%s is in the way, and is not as an earlier run like this one left it",
                path);
    return error_remedy(error, "move it, or give -o another folder");
}

const char *replacement_staged(struct arena *arena, const struct output_folder *folder,
                               const char *name)
{
    return arena_format(arena, "%s/new/%s", folder->staging, name);
}

/* The names of the files in `home`. The main file comes last. */
static bool list_set(const struct output_folder *folder, const char *home, text_list *names,
                     fsim_error *error)
{
    struct arena *arena = folder->arena;
    const char *root = folder_path(arena, home, "");
    text_list paths = {0};
    if (!folder_list_deep(arena, root, &paths, error))
        return false;
    for (size_t i = 0; i < paths.count; i++)
        if (strcmp(paths.items[i] + strlen(root), folder->main_file) != 0)
            PUSH(arena, *names, paths.items[i] + strlen(root));
    PUSH(arena, *names, folder->main_file);
    return true;
}

static void plan_removal(struct output_folder *folder, int index, move_list *moves)
{
    struct arena *arena = folder->arena;
    const char *path = folder_path(arena, folder->path, names_text(folder->earlier, index));
    PUSH(arena, *moves, (struct move){path, arena_format(arena, "%s/%d", folder->staging, index)});
    text_list parents = folder_parents(arena, path, strlen(folder->path));
    for (size_t i = 0; i < parents.count; i++)
        PUSH(arena, folder->made, parents.items[i]);
}

/* The earlier main file leaves first, and the new one arrives last. */
static bool plan_moves(struct output_folder *folder, const text_list *names, move_list *moves,
                       fsim_error *error)
{
    struct arena *arena = folder->arena;
    int main_index = names_find(folder->earlier, folder->main_file);
    if (main_index >= 0)
        plan_removal(folder, main_index, moves);
    for (int i = 0; i < names_count(folder->earlier); i++)
        if (i != main_index)
            plan_removal(folder, i, moves);
    for (size_t i = 0; i < names->count; i++) {
        const char *path = folder_path(arena, folder->path, names->items[i]);
        if (!replacement_allows(arena, folder, names->items[i], error) ||
            !output_make_parents(arena, path, &folder->made, error))
            return false;
        PUSH(arena, *moves,
             (struct move){replacement_staged(arena, folder, names->items[i]), path});
    }
    return true;
}

/* Until the last move the manifest lists both sets, in case the process is killed. */
static bool plan_manifest(const struct output_folder *folder, const text_list *names,
                          move_list *moves, fsim_error *error)
{
    struct arena *arena = folder->arena;
    text_buffer listing = {0};
    for (size_t i = 0; i < names->count; i++) {
        const char *name = names->items[i];
        const char *line = manifest_line(arena, replacement_staged(arena, folder, name), name);
        if (!line)
            return output_refuse(error, folder_path(arena, folder->path, name), errno);
        text_append(arena, &listing, "%s\n", line);
    }
    const char *staged = folder_path(arena, folder->staging, "manifest");
    const char *earlier = text_join(arena, &folder->earlier_lines, "\n");
    PUSH(arena, *moves, (struct move){staged, folder->manifest});
    return output_save(arena, staged, listing.items, error) &&
           output_save(arena, folder->manifest,
                       arena_format(arena, "%s%s\n", listing.items, earlier), error);
}

static bool link_into(struct arena *arena, const char *from, const char *to, const char *name,
                      fsim_error *error)
{
    const char *path = folder_path(arena, to, name);
    return output_make_parents(arena, path, &(text_list){0}, error) &&
           (folder_link(folder_path(arena, from, name), path) || output_refuse(error, path, errno));
}

static bool has_earlier_set(const struct output_folder *folder)
{
    return names_find(folder->earlier, folder->main_file) >= 0;
}

/* No system call replaces several files at once, and kill -9 cannot be held back. So the first move
 * gives the whole earlier set a second home. */
static bool plan_keeping(const struct output_folder *folder, move_list *moves, fsim_error *error)
{
    if (!has_earlier_set(folder))
        return true;
    const char *staged = folder_path(folder->arena, folder->staging, "earlier");
    for (int i = 0; i < names_count(folder->earlier); i++)
        if (!link_into(folder->arena, folder->path, staged, names_text(folder->earlier, i), error))
            return false;
    PUSH(folder->arena, *moves, (struct move){staged, folder->kept});
    return true;
}

static bool install_staged(struct output_folder *folder, fsim_error *error)
{
    text_list names = {0};
    move_list moves = {0};
    return list_set(folder, replacement_staged(folder->arena, folder, ""), &names, error) &&
           plan_keeping(folder, &moves, error) && plan_moves(folder, &names, &moves, error) &&
           plan_manifest(folder, &names, &moves, error) && moves_make(&moves, error);
}

/* By a rename, so that no part of a set is ever found under that name. */
static bool discard_kept(const struct output_folder *folder)
{
    char discarded[PATH_MAX];
    snprintf(discarded, sizeof discarded, "%s/discarded", folder->staging);
    return !rename(folder->kept, discarded) || errno == ENOENT;
}

static bool restore_kept(struct output_folder *folder, fsim_error *error)
{
    struct arena *arena = folder->arena;
    text_list names = {0};
    if (!list_set(folder, folder->kept, &names, error))
        return false;
    for (size_t i = 0; i < names.count; i++)
        if (!link_into(arena, folder->kept, replacement_staged(arena, folder, ""), names.items[i],
                       error))
            return false;
    return install_staged(folder, error);
}

static bool begin_staging(struct output_folder *folder, fsim_error *error)
{
    folder_remove(folder->staging);
    if (mkdir(folder->staging, 0777))
        return output_refuse(error, folder->path, errno);
    read_manifest(folder);
    return true;
}

/* After a run that was killed during its commit. */
static bool recover(struct output_folder *folder, fsim_error *error)
{
    struct stat status;
    if (lstat(folder->kept, &status))
        return true;
    if (S_ISDIR(status.st_mode) && !has_earlier_set(folder) && !restore_kept(folder, error))
        return false;
    return discard_kept(folder) ? begin_staging(folder, error)
                                : output_refuse(error, folder->kept, errno);
}

bool replacement_begin(struct output_folder *folder, fsim_error *error)
{
    return begin_staging(folder, error) && recover(folder, error);
}

bool replacement_commit(struct output_folder *folder, fsim_error *error)
{
    read_manifest(folder); /* again: somebody may have edited a file during the run */
    if (!install_staged(folder, error))
        return false;
    discard_kept(folder); /* or the next run does */
    return true;
}
