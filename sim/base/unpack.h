/* The bytes of a file or of standard input, with gzip, zstd, xz or bzip2 undone, and taken out of
 * a tar or zip archive of one file. Read text through input.h. */
#ifndef BASE_UNPACK_H
#define BASE_UNPACK_H

#include "base/arena.h"

struct unpacker;

/* `path` may be "-". The arena closes the file. */
struct unpacker *unpack_open(struct arena *arena, const char *path, fsim_error *error);

/* Fills all of `bytes` unless the data ends first; `size` becomes the number that were read. */
bool unpack_read(struct unpacker *unpacker, void *bytes, size_t *size, fsim_error *error);

/* After a failure: whether the file may be a workbook, or is a zip archive of several files. */
bool unpack_is_foreign(const struct unpacker *unpacker);

/* XXH3 of the packed bytes that were read so far, in hexadecimal. */
const char *unpack_checksum(struct arena *arena, const struct unpacker *unpacker);

#endif
