/* Walks JSON that is too large to hold, and hands cJSON one record at a time. An input may hold
 * several documents, one after the other. cJSON itself parses only a whole text, and YAJL and its
 * like push events, which would turn each reader into a state machine.
 *
 * As with the input itself, a failure looks like the end. json_stream_check tells them apart.
 *
 *     json_stream_enter(stream, '{');
 *     while (json_stream_next(stream))
 *         if (json_stream_at(stream, "jobs") && json_stream_enter(stream, '['))
 *             while (json_stream_next(stream) && (job = json_stream_record(stream)))
 *                 ...
 *     return json_stream_check(stream, error); */
#ifndef BASE_JSON_STREAM_H
#define BASE_JSON_STREAM_H

#include "base/input.h"
#include "base/json.h"

struct json_stream;

struct json_stream *json_stream_open(struct arena *arena, struct input *input);

/* The first character of the next value, or of the next document; 0 at the end. */
char json_stream_peek(struct json_stream *stream);

/* Steps into the next value, which must begin with `bracket`: '{' or '['. */
bool json_stream_enter(struct json_stream *stream, char bracket);

/* Moves to the next value of the innermost object or array, passing over the last if it was not
 * read. At the end it steps out, and gives false. */
bool json_stream_next(struct json_stream *stream);

/* Whether json_stream_next has just moved to this key of an object. */
bool json_stream_at(const struct json_stream *stream, const char *key);

/* The next value, of at most MAX_RECORD_BYTES. It lasts until the next record. NULL on failure. */
const cJSON *json_stream_record(struct json_stream *stream);

/* Much faster, for a number, a word, or a string with no escapes: its text, without quotes. It
 * lasts until the next call. NULL on failure. */
const char *json_stream_scalar(struct json_stream *stream);

/* Gives an error that was begun the file, and the line on which the last value began. False. */
bool json_stream_locate(const struct json_stream *stream, fsim_error *error);

/* False, with FILE:LINE and the cause, if anything has failed. */
bool json_stream_check(const struct json_stream *stream, fsim_error *error);

#endif
