#include "base/input.h"

#include "base/encoding.h"
#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "base/unpack.h"

#include <ctype.h>
#include <string.h>

/* A character may have begun in the block before. */
enum { BLOCK = 1 << 16, LONGEST_CHARACTER = 8 };
enum { DECODED_BLOCK = DECODING_GROWTH * (BLOCK + LONGEST_CHARACTER) };

struct input {
    struct arena *arena;
    const char *name;
    struct unpacker *bytes;
    const char *encoding;    /* as named, or NULL */
    struct decoder *decoder; /* NULL for UTF-8 */
    char *undecoded;
    size_t undecoded_count;
    bool takes_encoding, begun;
    bool after_return, ended, binary;
    char *text; /* [next, end) is unread, and a NUL follows it */
    size_t next, end, capacity;
    long line, breaks_passed;
    fsim_error failure;
};

static const struct {
    const char *magic, *what, *remedy;
} FOREIGN[] = {
    {"\xd0\xcf\x11\xe0", "a workbook", "save the sheet as CSV"},
    {"PAR1\x15", "a Parquet file", "export it as CSV"},
};

static long count_breaks(const char *text, size_t length)
{
    long count = 0;
    for (const char *end = text + length; (text = memchr(text, '\n', (size_t)(end - text))); text++)
        count++;
    return count;
}

static size_t unify_line_ends(struct input *input, char *text, size_t size)
{
    if (!input->after_return && !memchr(text, '\r', size))
        return size;
    char *out = text;
    for (size_t i = 0; i < size; i++) {
        char letter = text[i];
        if (letter != '\n' || !input->after_return)
            *out++ = (char)(letter == '\r' ? '\n' : letter);
        input->after_return = letter == '\r';
    }
    return (size_t)(out - text);
}

/* Ends the text with the failure that was begun. */
static bool fail(struct input *input, long line)
{
    input->ended = true;
    input->text[input->end] = '\0';
    return error_locate(&input->failure, input->name, line);
}

/* Of a place in the text that is unread, or fresh. */
static long line_at(const struct input *input, const char *place)
{
    const char *unread = input->text + input->next;
    return input->breaks_passed + count_breaks(unread, (size_t)(place - unread)) + 1;
}

/* A mark has the say over --encoding, which may be meant for the other files. */
static bool begin(struct input *input, const char *bytes, size_t size)
{
    for (size_t i = 0; i < COUNT_OF(FOREIGN); i++) {
        size_t length = strlen(FOREIGN[i].magic);
        if (size >= length && !memcmp(bytes, FOREIGN[i].magic, length)) {
            input->binary = true;
            error_input(&input->failure, "this is %s, not text", FOREIGN[i].what);
            return error_remedy(&input->failure, "%s", FOREIGN[i].remedy);
        }
    }
    const char *marked = encoding_of_mark(bytes, size);
    if (marked)
        input->encoding = marked;
    return !marked || decoder_open(input->arena, marked, &input->decoder, &input->failure);
}

/* Puts UTF-8 in the place of the `size` bytes. False if it stops at some that are not valid. */
static bool decode(struct input *input, char *bytes, size_t *size)
{
    if (!input->undecoded)
        input->undecoded =
            (char *)NEW_ARRAY(input->arena, uint64_t, (BLOCK + LONGEST_CHARACTER) / 8);
    memcpy(input->undecoded + input->undecoded_count, bytes, *size);
    size_t count = input->undecoded_count + *size;
    size_t left = count;
    *size = decoder_convert(input->decoder, input->undecoded, &left, input->ended, bytes);
    memmove(input->undecoded, input->undecoded + count - left, left);
    input->undecoded_count = left;
    return input->ended ? !left : left < LONGEST_CHARACTER;
}

static bool refuse_encoding(struct input *input, const char *place)
{
    error_input(&input->failure, "the text is truncated, or is not %s", input->encoding);
    error_remedy(&input->failure, "export it again, or name its encoding with --encoding");
    return fail(input, line_at(input, place));
}

/* A file that begins as UTF-16 does must not be passed over in a folder, as an image is. */
static bool refuse_nul(struct input *input, const char *fresh, bool is_first)
{
    bool like_utf16 = is_first && !fresh[0] != !fresh[1] && isascii(fresh[0] | fresh[1]) &&
                      (fresh[0] | fresh[1]) >= '\t';
    input->binary = is_first && !like_utf16;
    error_input(&input->failure, "a NUL byte: the file is damaged, is not text, or is UTF-16 "
                                 "with no byte order mark");
    error_remedy(&input->failure,
                 input->takes_encoding
                     ? "export it again as text, or give --encoding utf-16le or utf-16be"
                     : "save it as UTF-8: --encoding is for traces, telemetry and a site's dumps");
    return fail(input, line_at(input, fresh + strlen(fresh)));
}

/* With `may_overwrite` false the old buffer is left behind whole, for the lines that lie in it. */
static void make_room(struct input *input, bool may_overwrite)
{
    size_t block = input->decoder || !input->begun ? DECODED_BLOCK : BLOCK;
    if (input->capacity - input->end > block)
        return;
    size_t unread = input->end - input->next;
    const char *from = input->text + input->next;
    if (!may_overwrite || 2 * unread + block >= input->capacity) {
        input->capacity = 2 * (unread + block);
        input->text = NEW_ARRAY(input->arena, char, input->capacity);
    }
    memmove(input->text, from, unread);
    input->next = 0;
    input->end = unread;
}

/* Appends a block to the unread text. False at the end. */
static bool fill(struct input *input, bool may_overwrite)
{
    if (input->ended)
        return false;
    make_room(input, may_overwrite);
    char *fresh = input->text + input->end;
    size_t size = BLOCK;
    bool first = !input->begun;
    input->begun = true;
    if (!unpack_read(input->bytes, fresh, &size, &input->failure) ||
        (first && !begin(input, fresh, size)))
        return fail(input, 0);
    input->ended = size < BLOCK;
    bool valid = !input->decoder || decode(input, fresh, &size);
    size = unify_line_ends(input, fresh, size);
    fresh[size] = '\0';
    if (strlen(fresh) < size)
        return refuse_nul(input, fresh, first);
    if (!valid)
        return refuse_encoding(input, fresh + size);
    input->end += size;
    while (first && text_starts_with(input->text + input->next, "\xef\xbb\xbf"))
        input->next += 3;
    return true;
}

struct input *input_open(struct arena *arena, const char *path, fsim_error *error)
{
    struct input *input = NEW(arena, struct input);
    input->arena = arena;
    input->name = strcmp(path, "-") ? arena_text(arena, path) : "standard input";
    input->capacity = DECODED_BLOCK + 1;
    input->text = NEW_ARRAY(arena, char, input->capacity);
    input->bytes = unpack_open(arena, path, error);
    if (!input->bytes) {
        error_locate(error, input->name, 0);
        return NULL;
    }
    return input;
}

struct input *input_open_encoded(struct arena *arena, const char *path, const char *encoding,
                                 fsim_error *error)
{
    struct input *input = input_open(arena, path, error);
    if (!input || (encoding && !decoder_open(arena, encoding, &input->decoder, error)))
        return NULL;
    input->takes_encoding = true;
    input->encoding = encoding;
    return input;
}

const char *input_name(const struct input *input)
{
    return input->name;
}

const char *input_peek(struct input *input, size_t least)
{
    while (input->end - input->next < least && fill(input, false))
        continue;
    return input->text + input->next;
}

/* The length of the next line, all of which is then in the buffer; or more than the limit. */
static size_t measure_line(struct input *input)
{
    size_t length = 0;
    do {
        const char *line = input->text + input->next;
        const char *end = memchr(line + length, '\n', input->end - input->next - length);
        if (end)
            return (size_t)(end - line);
        length = input->end - input->next;
    } while (length <= MAX_RECORD_BYTES && fill(input, true));
    return length;
}

char *input_line(struct input *input, size_t *length)
{
    size_t size = measure_line(input);
    if (size > MAX_RECORD_BYTES) {
        error_input(&input->failure, "a line passes the limit of %d MiB a record",
                    MAX_RECORD_BYTES >> 20);
        fail(input, input->breaks_passed + 1);
    }
    if (input->failure.status || input->next == input->end)
        return NULL;
    char *line = input->text + input->next;
    input->next += size + (line[size] == '\n');
    line[size] = '\0';
    input->line = ++input->breaks_passed;
    if (length)
        *length = size;
    return line;
}

char *input_block(struct input *input, size_t *length)
{
    while (input->next == input->end)
        if (!fill(input, true))
            return NULL;
    char *block = input->text + input->next;
    *length = input->end - input->next;
    input->next = input->end;
    input->line = input->breaks_passed + 1;
    input->breaks_passed += count_breaks(block, *length);
    return block;
}

char *input_all(struct input *input, size_t most, fsim_error *error)
{
    text_buffer all = {0};
    text_append_n(input->arena, &all, "", 0);
    size_t length;
    for (const char *block; all.count <= most && (block = input_block(input, &length));)
        text_append_n(input->arena, &all, block, length);
    if (all.count > most) {
        error_input(&input->failure, "the file passes the limit of %zu MiB", most >> 20);
        fail(input, 0);
    }
    return input_finish(input, error) ? all.items : NULL;
}

long input_line_number(const struct input *input)
{
    return input->line;
}

bool input_locate(const struct input *input, fsim_error *error)
{
    return error_locate(error, input->name, input->line);
}

bool input_is_binary(const struct input *input)
{
    return input->binary || unpack_is_foreign(input->bytes);
}

bool input_finish(const struct input *input, fsim_error *error)
{
    if (input->failure.status)
        *error = input->failure;
    return !input->failure.status;
}

const char *input_checksum(const struct input *input)
{
    return unpack_checksum(input->arena, input->bytes);
}
