/* Bytes to UTF-8, in the encoding that a byte order mark or the user names. Nothing is guessed. */
#ifndef BASE_ENCODING_H
#define BASE_ENCODING_H

#include "base/arena.h"

/* `size` bytes give at most DECODING_GROWTH * (size + 1) of UTF-8. */
enum { DECODING_GROWTH = 4 };

struct decoder;

/* The encoding that the text's byte order mark names, or NULL. */
const char *encoding_of_mark(const char *bytes, size_t size);

/* `decoder` becomes NULL for UTF-8, whose bytes are taken as they are. */
bool decoder_open(struct arena *arena, const char *encoding, struct decoder **decoder,
                  fsim_error *error);

/* Converts up to the first character that is not whole or not valid, and gives the length of
 * `text`. `size` becomes the number of bytes left over. `bytes` is aligned for any unit. */
size_t decoder_convert(struct decoder *decoder, const void *bytes, size_t *size, bool is_last,
                       char *text);

#endif
