#include "study/sweep/digest.h"

#include "base/error.h"
#include "base/folder.h"
#include "base/guard.h"
#include "study/sweep/spec.h"
#include "traces/collection.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <xxhash.h>

enum { BLOCK_BYTES = 1 << 16 };

static void free_state(void *state)
{
    XXH3_freeState(state);
}

static XXH3_state_t *begin(struct arena *scratch)
{
    XXH3_state_t *state = guard_allocated(XXH3_createState());
    arena_defer(scratch, free_state, state);
    XXH3_128bits_reset(state);
    return state;
}

static const char *finish(struct arena *arena, const XXH3_state_t *state)
{
    XXH128_hash_t hash = XXH3_128bits_digest(state);
    return arena_format(arena, "%016llx%016llx", (unsigned long long)hash.high64,
                        (unsigned long long)hash.low64);
}

const char *digest_texts(struct arena *arena, const text_list *texts)
{
    struct arena *scratch = arena_child(arena);
    XXH3_state_t *state = begin(scratch);
    for (size_t i = 0; i < texts->count; i++)
        XXH3_128bits_update(state, texts->items[i], strlen(texts->items[i]) + 1);
    const char *digest = finish(arena, state);
    arena_destroy(scratch);
    return digest;
}

static bool feed(struct arena *scratch, XXH3_state_t *state, const char *path, fsim_error *error)
{
    struct stat status;
    if (!stat(path, &status) && !S_ISREG(status.st_mode))
        return error_input(error, "a sweep reads its inputs more than once, so they must be files");
    char *block = NEW_ARRAY(scratch, char, BLOCK_BYTES);
    FILE *stream = guard_unless_short(fopen(path, "rbe"));
    if (!stream)
        return error_input(error, "cannot read it: %s", strerror(errno));
    for (size_t count; (count = fread(block, 1, BLOCK_BYTES, stream));)
        XXH3_128bits_update(state, block, count);
    bool read = !ferror(stream) || error_failure(error, "cannot read it: %s", strerror(errno));
    fclose(stream);
    return read;
}

const char *digest_file(struct arena *arena, const char *path, fsim_error *error)
{
    struct arena *scratch = arena_child(arena);
    XXH3_state_t *state = begin(scratch);
    bool read = feed(scratch, state, path, error) || error_locate(error, path, 0);
    const char *digest = read ? finish(arena, state) : NULL;
    arena_destroy(scratch);
    return digest;
}

/* A file's name counts, since a reader may go by it. */
static bool add_path(struct arena *arena, const char *path, text_list *parts, fsim_error *error)
{
    text_list files = {0};
    if (!folder_exists(path))
        PUSH(arena, files, path);
    else if (!(collection_is_at(arena, path) ? collection_files : folder_list)(arena, path, &files,
                                                                               error))
        return false;
    for (size_t i = 0; i < files.count; i++) {
        const char *digest = digest_file(arena, files.items[i], error);
        const char *slash = strrchr(files.items[i], '/');
        if (!digest)
            return false;
        PUSH(arena, *parts, slash ? slash + 1 : files.items[i]);
        PUSH(arena, *parts, digest);
    }
    return true;
}

const char *digest_inputs(struct arena *arena, const text_list *paths, const settings *options,
                          fsim_error *error)
{
    text_list parts = {0};
    for (size_t i = 0; i < paths->count; i++)
        if (!add_path(arena, paths->items[i], &parts, error))
            return NULL;
    for (size_t i = 0; i < options->count; i++) {
        const struct setting *option = &options->items[i];
        PUSH(arena, parts, option->name);
        if (!design_option_is_path(option->name))
            PUSH(arena, parts, option->value);
        else if (!add_path(arena, option->value, &parts, error))
            return NULL;
    }
    return digest_texts(arena, &parts);
}
