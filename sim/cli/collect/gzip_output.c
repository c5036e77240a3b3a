#include "cli/collect/gzip_output.h"

#include "base/guard.h"

#include <string.h>
#include <zlib.h>

enum { BLOCK_BYTES = 1 << 14, GZIP_HEADER = 16, MEMORY_LEVEL = 8 };

struct gzip_output {
    struct output *file;
    z_stream stream;
};

static void end_deflate(void *stream)
{
    deflateEnd(stream);
}

struct gzip_output *gzip_open(struct arena *arena, const char *path, fsim_error *error)
{
    struct gzip_output *output = NEW(arena, struct gzip_output);
    if (deflateInit2(&output->stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, MAX_WBITS + GZIP_HEADER,
                     MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
        guard_allocated(NULL);
    arena_defer(arena, end_deflate, &output->stream);
    output->file = output_open(arena, path, error);
    return output->file ? output : NULL;
}

static void pack(struct gzip_output *output, const char *text, int flush)
{
    Bytef block[BLOCK_BYTES];
    z_stream *stream = &output->stream;
    stream->next_in = (Bytef *)text;
    stream->avail_in = (uInt)strlen(text);
    do {
        stream->next_out = block;
        stream->avail_out = sizeof block;
        deflate(stream, flush);
        output_write(output->file, block, sizeof block - stream->avail_out);
    } while (!stream->avail_out);
}

void gzip_write(struct gzip_output *output, const char *text)
{
    pack(output, text, Z_NO_FLUSH);
}

bool gzip_close(struct gzip_output *output, fsim_error *error)
{
    pack(output, "", Z_FINISH);
    return output_close(output->file, error);
}
