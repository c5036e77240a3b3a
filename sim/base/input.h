/* A text file as a stream: plain or packed, in any encoding, with any line ends. What comes out has
 * no byte order mark, no NUL, and '\n' alone at the end of a line. It is UTF-8; but where neither a
 * mark nor the user names an encoding the bytes pass as they are, so names in Latin-1 open too.
 *
 * As with stdio, a failure looks like the end of the text. Call input_finish to tell them apart. */
#ifndef BASE_INPUT_H
#define BASE_INPUT_H

#include "base/arena.h"

enum { INPUT_HEAD_BYTES = 1 << 16 };

struct input;

/* `path` may be "-". The arena closes the file: use a child arena for each of many. */
struct input *input_open(struct arena *arena, const char *path, fsim_error *error);

/* For a file that another program wrote. `encoding` is that of --encoding, or NULL. */
struct input *input_open_encoded(struct arena *arena, const char *path, const char *encoding,
                                 fsim_error *error);

#define ENCODING_OPTION                                                                            \
    {                                                                                              \
        "encoding", 0, "NAME", "of files with no byte order mark, as in utf-16le (default: UTF-8)" \
    }

/* The path, or "standard input". */
const char *input_name(const struct input *input);

/* The text that is yet to be read, without consuming it: `least` bytes or more, unless it ends
 * sooner. It ends in a NUL, perhaps within a line. Lines that were handed out stay valid. */
const char *input_peek(struct input *input, size_t least);

/* The next line, with a NUL for its line break; NULL at the end. It may be changed in place, and
 * holds until the next line or block is read. `length` may be NULL. */
char *input_line(struct input *input, size_t *length);

/* The next piece, cut anywhere; otherwise as input_line. Line breaks are kept. */
char *input_block(struct input *input, size_t *length);

/* All the rest as one text in the input's arena, or NULL if it failed or passes `most` bytes. */
char *input_all(struct input *input, size_t most, fsim_error *error);

/* Of the last line handed out, or the line on which the last block began; from 1. */
long input_line_number(const struct input *input);

/* Gives an error that was begun this file and line. Returns false. */
bool input_locate(const struct input *input, fsim_error *error);

/* Whether it was found to be no text at all: a workbook, say, or an image. */
bool input_is_binary(const struct input *input);

/* False, with the cause, if reading failed. Otherwise `error` is left as it is. */
bool input_finish(const struct input *input, fsim_error *error);

/* XXH3 of the file's own bytes, in hexadecimal, once all were read. It lasts as the input does. */
const char *input_checksum(const struct input *input);

#endif
