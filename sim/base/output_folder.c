#include "base/output_folder.h"

#include "base/error.h"
#include "base/folder.h"
#include "base/replacement.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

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

bool output_folder_make(struct arena *arena, const char *path, fsim_error *error)
{
    return output_make_parents(arena, folder_path(arena, path, ""), &(text_list){0}, error);
}

struct output *output_folder_file(struct arena *arena, const struct output_folder *folder,
                                  const char *name, fsim_error *error)
{
    const char *staged = replacement_staged(arena, folder, name);
    text_list made = {0};
    if (!replacement_allows(arena, folder, name, error) ||
        !output_make_parents(arena, staged, &made, error))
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

bool output_folder_commit(struct output_folder *folder, fsim_error *error)
{
    if (!replacement_commit(folder, error))
        return false;
    release(folder);
    return true;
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
    return replacement_begin(folder, error) &&
           replacement_allows(arena, folder, folder->main_file, error);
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
