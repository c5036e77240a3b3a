/* gzip and zstd, by their own libraries: libarchive 3.6 passes a corrupted gzip, and refuses what
 * `zstd --long=30` writes. A step may run within a call of libarchive, so it never unwinds. */
#include "base/error.h"
#include "base/guard.h"
#include "base/wrapping.h"

#include <string.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

enum { GZIP_WINDOW_BITS = 15 + 16 };

struct codec {
    z_stream gzip;
    ZSTD_DCtx *zstd;
    bool inside_member;
};

static bool undo_gzip(struct codec *codec, ZSTD_inBuffer *in, ZSTD_outBuffer *out,
                      fsim_error *error)
{
    z_stream *stream = &codec->gzip;
    stream->next_in = (unsigned char *)in->src + in->pos;
    if (!codec->inside_member && !*stream->next_in) { /* padding, as on a tape */
        in->pos++;
        return true;
    }
    stream->avail_in = (uInt)(in->size - in->pos);
    stream->next_out = out->dst;
    stream->avail_out = (uInt)out->size;
    int status = inflate(stream, Z_NO_FLUSH);
    in->pos = in->size - stream->avail_in;
    out->pos = out->size - stream->avail_out;
    codec->inside_member = status != Z_STREAM_END;
    if (status == Z_MEM_ERROR)
        return error_failure(error, "out of memory");
    if (status == Z_STREAM_END)
        status = inflateReset(stream);
    return status == Z_OK || status == Z_BUF_ERROR ||
           wrapping_damaged(error, stream->msg ? stream->msg : zError(status));
}

static bool undo_zstd(struct codec *codec, ZSTD_inBuffer *in, ZSTD_outBuffer *out,
                      fsim_error *error)
{
    size_t status = ZSTD_decompressStream(codec->zstd, out, in);
    codec->inside_member = status != 0;
    if (ZSTD_getErrorCode(status) == ZSTD_error_memory_allocation)
        return error_failure(error, "out of memory");
    return !ZSTD_isError(status) || wrapping_damaged(error, ZSTD_getErrorName(status));
}

static bool step(struct wrapping *wrapping, void *bytes, size_t *size, fsim_error *error)
{
    struct codec *codec = wrapping->state;
    if (!wrapping_refill(wrapping, error))
        return false;
    ZSTD_inBuffer in = {wrapping->block, wrapping->size, wrapping->taken};
    ZSTD_outBuffer out = {bytes, *size, 0};
    wrapping->ended = !in.size && !codec->inside_member;
    if (!wrapping->ended && !(codec->zstd ? undo_zstd : undo_gzip)(codec, &in, &out, error))
        return false;
    wrapping->taken = in.pos;
    *size = out.pos;
    return in.size || out.pos || !codec->inside_member ||
           wrapping_damaged(error, "it is truncated");
}

static void release(void *resource)
{
    struct codec *codec = resource;
    inflateEnd(&codec->gzip);
    ZSTD_freeDCtx(codec->zstd);
}

static struct codec *begin(struct arena *arena, struct wrapping *wrapping)
{
    wrapping->step = step;
    wrapping->state = NEW(arena, struct codec);
    arena_defer(arena, release, wrapping->state);
    return wrapping->state;
}

bool wrapping_try_gzip(struct arena *arena, struct wrapping *wrapping)
{
    if (memcmp(wrapping->block, "\x1f\x8b", 2) != 0)
        return false;
    if (inflateInit2(&begin(arena, wrapping)->gzip, GZIP_WINDOW_BITS) != Z_OK)
        guard_abandon("out of memory");
    return true;
}

bool wrapping_try_zstd(struct arena *arena, struct wrapping *wrapping)
{
    const unsigned char *magic = wrapping->block;
    bool skippable_frame = (magic[0] & 0xf0) == 0x50 && !memcmp(magic + 1, "\x2a\x4d\x18", 3);
    if (memcmp(magic, "\x28\xb5\x2f\xfd", 4) != 0 && !skippable_frame)
        return false;
    struct codec *codec = begin(arena, wrapping);
    codec->zstd = guard_allocated(ZSTD_createDCtx());
    /* For --long. The window fills only as data comes, and that has its own limit. */
    ZSTD_DCtx_setParameter(codec->zstd, ZSTD_d_windowLogMax,
                           ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
    return true;
}
