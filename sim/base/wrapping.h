/* Within unpack: one compression or archive around the data. They nest, as in .tar.gz. */
#ifndef BASE_WRAPPING_H
#define BASE_WRAPPING_H

#include "base/arena.h"

enum { PACKED_BLOCK = 1 << 16 };

struct wrapping {
    /* Gives some of what it holds, in at most `size` bytes; perhaps none. It sets `ended` once it
     * has given all, and has found itself sound. */
    bool (*step)(struct wrapping *wrapping, void *bytes, size_t *size, fsim_error *error);
    void *state;
    bool ended, foreign;

    struct unpacker *unpacker;
    struct wrapping *outer; /* which gives it its bytes; NULL where the file does */
    uint64_t given;
    size_t taken, size; /* of `block` */
    unsigned char block[PACKED_BLOCK];
};

/* Reads the next block once all of this one is taken. At the end, `size` is 0. */
bool wrapping_refill(struct wrapping *wrapping, fsim_error *error);

/* Begins the error for data that cannot be undone. Returns false. */
bool wrapping_damaged(fsim_error *error, const char *reason);

/* Each sets `step` and `state` if the first block is of its kind. */
bool wrapping_try_gzip(struct arena *arena, struct wrapping *wrapping);
bool wrapping_try_zstd(struct arena *arena, struct wrapping *wrapping);
bool wrapping_try_libarchive(struct arena *arena, struct wrapping *wrapping);

#endif
