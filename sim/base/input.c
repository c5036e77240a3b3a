#include "base/input.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/tar.h"
#include "base/text.h"

#include <string.h>

/* UTF-16 grows by half at most as UTF-8, and a pair may have begun in the block before. */
enum { BLOCK = 1 << 16, DECODED_BLOCK = BLOCK / 2 * 3 + 4 };

enum encoding { UNDECIDED, UTF8, UTF16_LITTLE, UTF16_BIG };

struct input {
    struct arena *arena;
    const char *name;
    struct tar bytes;
    enum encoding encoding;
    uint32_t high_surrogate;
    bool after_return, ended, binary;
    char *text; /* [next, end) is unread, and a NUL follows it */
    size_t next, end, capacity;
    long line, breaks_passed;
    fsim_error failure;
};

/* A ? stands for any byte. */
static const struct {
    const char *magic, *what, *remedy;
} FOREIGN[] = {
    {"PK\x03\x04", "a zip archive or a workbook", "unpack it, or save the sheet as CSV"},
    {"\xd0\xcf\x11\xe0", "a workbook", "save the sheet as CSV"},
    {"BZh?1AY&SY", "compressed with bzip2", "pipe it in: bzcat FILE | fleetsim ... -"},
    {"\3757zXZ", "compressed with xz", "pipe it in: xzcat FILE | fleetsim ... -"},
    {"PAR1\x15", "a Parquet file", "export it as CSV"},
};

static long count_breaks(const char *text, size_t length)
{
    long count = 0;
    for (const char *end = text + length; (text = memchr(text, '\n', (size_t)(end - text))); text++)
        count++;
    return count;
}

static enum encoding encoding_of(const char *bytes, size_t size)
{
    if (size < 2)
        return UTF8;
    if (!memcmp(bytes, "\xff\xfe", 2) || (size >= 4 && bytes[0] && !bytes[1] && !bytes[3]))
        return UTF16_LITTLE;
    if (!memcmp(bytes, "\xfe\xff", 2) || (size >= 4 && !bytes[0] && bytes[1] && !bytes[2]))
        return UTF16_BIG;
    return UTF8;
}

static char *put_utf8(char *out, uint32_t code)
{
    static const unsigned char LEADS[] = {0, 0xc0, 0xe0, 0xf0};
    int tail = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *out++ = (char)(LEADS[tail] | code >> 6 * tail);
    while (tail--)
        *out++ = (char)(0x80 | (code >> 6 * tail & 0x3f));
    return out;
}

static size_t decode_utf16(struct input *input, char *bytes, size_t size)
{
    unsigned char units[BLOCK];
    memcpy(units, bytes, size);
    size_t high = input->encoding == UTF16_LITTLE;
    char *out = bytes;
    for (size_t i = 0; i + 1 < size; i += 2) {
        uint32_t code = (uint32_t)units[i + high] << 8 | units[i + 1 - high];
        uint32_t pending = input->high_surrogate;
        input->high_surrogate = (code & 0xfc00) == 0xd800 ? code : 0;
        if (pending && (code & 0xfc00) == 0xdc00)
            code = 0x10000 + ((pending & 0x3ff) << 10) + (code & 0x3ff);
        if (!input->high_surrogate)
            out = put_utf8(out, code);
    }
    return (size_t)(out - bytes);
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

static bool has_magic(const char *bytes, size_t size, const char *magic)
{
    for (size_t i = 0; magic[i]; i++)
        if (i == size || (magic[i] != '?' && magic[i] != bytes[i]))
            return false;
    return true;
}

static bool check_kind(struct input *input, const char *bytes, size_t size)
{
    for (size_t i = 0; i < COUNT_OF(FOREIGN); i++) {
        if (has_magic(bytes, size, FOREIGN[i].magic)) {
            input->binary = true;
            error_input(&input->failure, "this is %s, not text", FOREIGN[i].what);
            return error_remedy(&input->failure, "%s", FOREIGN[i].remedy);
        }
    }
    input->encoding = encoding_of(bytes, size);
    return true;
}

static bool refuse_nul(struct input *input, const char *nul, bool in_first_block)
{
    const char *unread = input->text + input->next;
    input->binary = in_first_block;
    error_input(&input->failure, "a NUL byte: the file is damaged, or is not text");
    error_remedy(&input->failure, "export it again, as text");
    return fail(input, input->breaks_passed + count_breaks(unread, (size_t)(nul - unread)) + 1);
}

/* With `may_overwrite` false the old buffer is left behind whole, for the lines that lie in it. */
static void make_room(struct input *input, bool may_overwrite)
{
    if (input->capacity - input->end > DECODED_BLOCK)
        return;
    size_t unread = input->end - input->next;
    const char *from = input->text + input->next;
    if (!may_overwrite || 2 * unread + DECODED_BLOCK >= input->capacity) {
        input->capacity = 2 * (unread + DECODED_BLOCK);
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
    bool first = input->encoding == UNDECIDED;
    if (!tar_read(&input->bytes, fresh, &size, &input->failure) ||
        (first && !check_kind(input, fresh, size)))
        return fail(input, 0);
    input->ended = size < BLOCK;
    if (input->encoding != UTF8 && size % 2) {
        error_input(&input->failure, "the UTF-16 text is truncated, or is not text");
        input->binary = first;
        return fail(input, 0);
    }
    if (input->encoding != UTF8)
        size = decode_utf16(input, fresh, size);
    size = unify_line_ends(input, fresh, size);
    fresh[size] = '\0';
    if (strlen(fresh) < size)
        return refuse_nul(input, fresh + strlen(fresh), first);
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
    input->capacity = (size_t)2 * DECODED_BLOCK;
    input->text = NEW_ARRAY(arena, char, input->capacity);
    input->bytes.source = unpack_open(arena, path, error);
    if (!input->bytes.source) {
        error_locate(error, input->name, 0);
        return NULL;
    }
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
    return input->binary;
}

bool input_finish(const struct input *input, fsim_error *error)
{
    if (input->failure.status)
        *error = input->failure;
    return !input->failure.status;
}

const char *input_checksum(const struct input *input)
{
    return unpack_checksum(input->arena, input->bytes.source);
}
