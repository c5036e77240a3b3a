#include "base/unpack.h"

#include "base/error.h"
#include "base/guard.h"
#include "base/limits.h"

#include <stdio.h>
#include <string.h>
#include <xxhash.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

enum { PACKED_BLOCK = 1 << 16, GZIP_WINDOW_BITS = 15 + 16 };

struct unpacker {
    FILE *file;
    XXH3_state_t *checksum;
    z_stream *gzip;
    ZSTD_DCtx *zstd;
    bool inside_member;
    uint64_t packed_total, unpacked_total;
    ZSTD_inBuffer packed;
    unsigned char block[PACKED_BLOCK];
};

static void close_file(void *file)
{
    fclose(file);
}

static void free_checksum(void *state)
{
    XXH3_freeState(state);
}

static void end_gzip(void *stream)
{
    inflateEnd(stream);
}

static void free_zstd(void *context)
{
    ZSTD_freeDCtx(context);
}

static bool read_block(struct unpacker *unpacker, fsim_error *error)
{
    size_t size = fread(unpacker->block, 1, PACKED_BLOCK, unpacker->file);
    if (ferror(unpacker->file))
        return error_input(error, "cannot read it: %m");
    XXH3_64bits_update(unpacker->checksum, unpacker->block, size);
    unpacker->packed = (ZSTD_inBuffer){unpacker->block, size, 0};
    return true;
}

static void choose_codec(struct arena *arena, struct unpacker *unpacker)
{
    const unsigned char *magic = unpacker->block;
    bool skippable_frame = (magic[0] & 0xf0) == 0x50 && !memcmp(magic + 1, "\x2a\x4d\x18", 3);
    if (!memcmp(magic, "\x1f\x8b", 2)) {
        unpacker->gzip = NEW(arena, z_stream);
        if (inflateInit2(unpacker->gzip, GZIP_WINDOW_BITS) != Z_OK)
            guard_abandon("out of memory");
        arena_defer(arena, end_gzip, unpacker->gzip);
    } else if (!memcmp(magic, "\x28\xb5\x2f\xfd", 4) || skippable_frame) {
        unpacker->zstd = guard_allocated(ZSTD_createDCtx());
        arena_defer(arena, free_zstd, unpacker->zstd);
    }
}

struct unpacker *unpack_open(struct arena *arena, const char *path, fsim_error *error)
{
    struct unpacker *unpacker = NEW(arena, struct unpacker);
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
    if (!read_block(unpacker, error))
        return NULL;
    choose_codec(arena, unpacker);
    return unpacker;
}

static bool damaged(fsim_error *error, const char *reason)
{
    error_input(error, "the compressed data is damaged: %s", reason);
    return error_remedy(error, "copy or export the file again");
}

static bool step_gzip(struct unpacker *unpacker, ZSTD_outBuffer *out, fsim_error *error)
{
    z_stream *stream = unpacker->gzip;
    ZSTD_inBuffer *in = &unpacker->packed;
    if (!unpacker->inside_member && !unpacker->block[in->pos]) { /* padding, as on a tape */
        in->pos++;
        return true;
    }
    stream->next_in = unpacker->block + in->pos;
    stream->avail_in = (uInt)(in->size - in->pos);
    stream->next_out = (unsigned char *)out->dst + out->pos;
    stream->avail_out = (uInt)(out->size - out->pos);
    int status = inflate(stream, Z_NO_FLUSH);
    in->pos = in->size - stream->avail_in;
    out->pos = out->size - stream->avail_out;
    unpacker->inside_member = status != Z_STREAM_END;
    if (status == Z_MEM_ERROR)
        guard_abandon("out of memory");
    if (status == Z_STREAM_END)
        status = inflateReset(stream);
    return status == Z_OK || status == Z_BUF_ERROR ||
           damaged(error, stream->msg ? stream->msg : zError(status));
}

static bool step(struct unpacker *unpacker, ZSTD_outBuffer *out, fsim_error *error)
{
    ZSTD_inBuffer *in = &unpacker->packed;
    if (unpacker->gzip)
        return step_gzip(unpacker, out, error);
    if (unpacker->zstd) {
        size_t status = ZSTD_decompressStream(unpacker->zstd, out, in);
        unpacker->inside_member = status != 0;
        if (ZSTD_getErrorCode(status) == ZSTD_error_memory_allocation)
            guard_abandon("out of memory");
        return !ZSTD_isError(status) || damaged(error, ZSTD_getErrorName(status));
    }
    size_t size = in->size - in->pos;
    if (size > out->size - out->pos)
        size = out->size - out->pos;
    memcpy((char *)out->dst + out->pos, unpacker->block + in->pos, size);
    in->pos += size;
    out->pos += size;
    return true;
}

static bool check_growth(const struct unpacker *unpacker, fsim_error *error)
{
    if (unpacker->unpacked_total <= MAX_RECORD_BYTES + MAX_UNPACK_RATIO * unpacker->packed_total)
        return true;
    error_input(error, "it passes the limit of unpacking to %d times its size", MAX_UNPACK_RATIO);
    return error_remedy(error, "if it is meant to, unpack it first");
}

bool unpack_read(struct unpacker *unpacker, void *bytes, size_t *size, fsim_error *error)
{
    ZSTD_outBuffer out = {bytes, *size, 0};
    ZSTD_inBuffer *in = &unpacker->packed;
    while (out.pos < out.size) {
        if (in->pos == in->size && in->size && !read_block(unpacker, error))
            return false;
        if (!in->size && !unpacker->inside_member)
            break;
        size_t taken = in->pos;
        size_t given = out.pos;
        if (!step(unpacker, &out, error))
            return false;
        if (!in->size && out.pos == given && unpacker->inside_member)
            return damaged(error, "it is truncated");
        unpacker->packed_total += in->pos - taken;
    }
    *size = out.pos;
    unpacker->unpacked_total += out.pos;
    return check_growth(unpacker, error);
}

const char *unpack_checksum(struct arena *arena, const struct unpacker *unpacker)
{
    return arena_format(arena, "%016llx",
                        (unsigned long long)XXH3_64bits_digest(unpacker->checksum));
}
