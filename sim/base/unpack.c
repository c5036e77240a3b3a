#include "base/unpack.h"

#include "base/error.h"
#include "base/guard.h"
#include "base/limits.h"
#include "base/wrapping.h"

#include <stdio.h>
#include <string.h>
#include <xxhash.h>

/* As in .csv.gz.tar.xz. An archive can be made to hold itself. */
enum { MOST_WRAPPINGS = 3 };

struct unpacker {
    struct arena *arena;
    FILE *file;
    XXH3_state_t *checksum;
    uint64_t file_bytes;
    struct wrapping *inner; /* the data itself, once its first block has shown it to be that */
};

static void close_file(void *file)
{
    fclose(file);
}

static void free_checksum(void *state)
{
    XXH3_freeState(state);
}

static bool read_file(struct unpacker *unpacker, void *bytes, size_t *size, fsim_error *error)
{
    *size = fread(bytes, 1, *size, unpacker->file);
    if (ferror(unpacker->file))
        return error_input(error, "cannot read it: %m");
    XXH3_64bits_update(unpacker->checksum, bytes, *size);
    unpacker->file_bytes += *size;
    return true;
}

static bool check_growth(const struct wrapping *wrapping, fsim_error *error)
{
    if (wrapping->given <= MAX_RECORD_BYTES + MAX_UNPACK_RATIO * wrapping->unpacker->file_bytes)
        return true;
    error_input(error, "it passes the limit of unpacking to %d times its size", MAX_UNPACK_RATIO);
    return error_remedy(error, "if it is meant to, unpack it first");
}

static bool read_within(struct wrapping *wrapping, void *bytes, size_t *size, fsim_error *error)
{
    size_t filled = 0;
    while (filled < *size && !wrapping->ended) {
        size_t length = *size - filled;
        if (!wrapping->step(wrapping, (char *)bytes + filled, &length, error))
            return false;
        filled += length;
        wrapping->given += length;
        if (!check_growth(wrapping, error))
            return false;
    }
    *size = filled;
    return true;
}

bool wrapping_refill(struct wrapping *wrapping, fsim_error *error)
{
    if (wrapping->taken < wrapping->size)
        return true;
    size_t size = PACKED_BLOCK;
    bool read = wrapping->outer ? read_within(wrapping->outer, wrapping->block, &size, error)
                                : read_file(wrapping->unpacker, wrapping->block, &size, error);
    wrapping->taken = 0;
    wrapping->size = read ? size : 0;
    return read;
}

bool wrapping_damaged(fsim_error *error, const char *reason)
{
    error_input(error, "the packed data is damaged: %s", reason);
    return error_remedy(error, "copy or export the file again");
}

static bool step_plain(struct wrapping *wrapping, void *bytes, size_t *size, fsim_error *error)
{
    if (!wrapping_refill(wrapping, error))
        return false;
    if (*size > wrapping->size - wrapping->taken)
        *size = wrapping->size - wrapping->taken;
    memcpy(bytes, wrapping->block + wrapping->taken, *size);
    wrapping->taken += *size;
    wrapping->ended = !wrapping->size;
    return true;
}

static bool find_data(struct unpacker *unpacker, fsim_error *error)
{
    struct arena *arena = unpacker->arena;
    for (int i = 0; i <= MOST_WRAPPINGS; i++) {
        struct wrapping *wrapping = NEW(arena, struct wrapping);
        wrapping->step = step_plain;
        wrapping->unpacker = unpacker;
        wrapping->outer = unpacker->inner;
        unpacker->inner = wrapping;
        if (!wrapping_refill(wrapping, error))
            return false;
        if (!wrapping_try_libarchive(arena, wrapping) && !wrapping_try_gzip(arena, wrapping) &&
            !wrapping_try_zstd(arena, wrapping))
            return true;
    }
    error_input(error, "it passes the limit of being packed %d times over", MOST_WRAPPINGS);
    return error_remedy(error, "unpack it first");
}

struct unpacker *unpack_open(struct arena *arena, const char *path, fsim_error *error)
{
    struct unpacker *unpacker = NEW(arena, struct unpacker);
    unpacker->arena = arena;
    unpacker->file = strcmp(path, "-") ? guard_unless_short(fopen(path, "rbe")) : stdin;
    if (!unpacker->file) {
        error_input(error, "cannot open it: %m");
        return NULL;
    }
    if (unpacker->file != stdin)
        arena_defer(arena, close_file, unpacker->file);
    unpacker->checksum = guard_allocated(XXH3_createState());
    arena_defer(arena, free_checksum, unpacker->checksum);
    XXH3_64bits_reset(unpacker->checksum);
    return unpacker;
}

bool unpack_read(struct unpacker *unpacker, void *bytes, size_t *size, fsim_error *error)
{
    return (unpacker->inner || find_data(unpacker, error)) &&
           read_within(unpacker->inner, bytes, size, error);
}

bool unpack_is_foreign(const struct unpacker *unpacker)
{
    const struct wrapping *wrapping = unpacker->inner;
    while (wrapping && !wrapping->foreign)
        wrapping = wrapping->outer;
    return wrapping;
}

const char *unpack_checksum(struct arena *arena, const struct unpacker *unpacker)
{
    return arena_format(arena, "%016llx",
                        (unsigned long long)XXH3_64bits_digest(unpacker->checksum));
}
