/* iconv loads a module for nearly every encoding, which a static program cannot. So UTF-16, which
 * PowerShell and Excel write, goes to libunistring. */
#include "base/encoding.h"

#include "base/error.h"
#include "base/guard.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>
#include <unistr.h>

struct decoder {
    struct arena *arena;
    iconv_t converter; /* NULL for UTF-16 */
    bool swaps;
    VECTOR(uint16_t) swapped;
};

/* The longer marks come first. */
static const struct {
    const char *bytes;
    size_t size;
    const char *encoding;
} MARKS[] = {
    {"\xff\xfe\0\0", 4, "UTF-32LE"}, {"\0\0\xfe\xff", 4, "UTF-32BE"}, {"\xef\xbb\xbf", 3, "UTF-8"},
    {"\xff\xfe", 2, "UTF-16LE"},     {"\xfe\xff", 2, "UTF-16BE"},
};

const char *encoding_of_mark(const char *bytes, size_t size)
{
    for (size_t i = 0; i < COUNT_OF(MARKS); i++)
        if (size >= MARKS[i].size && !memcmp(bytes, MARKS[i].bytes, MARKS[i].size))
            return MARKS[i].encoding;
    return NULL;
}

/* In any letter case, with or without - and _. */
static bool is_named(const char *encoding, const char *name)
{
    for (; *encoding; encoding++)
        if (!strchr("-_", *encoding) && (!*name || strncasecmp(encoding, name++, 1) != 0))
            return false;
    return !*name;
}

#ifdef WITHOUT_PLUGINS
static bool open_converter(struct decoder *decoder, const char *encoding, fsim_error *error)
{
    (void)decoder;
    error_input(error, "the static build reads UTF-8 and UTF-16, and not '%.100s'", encoding);
    return error_remedy(error, "convert it first: iconv -f %.100s -t UTF-8", encoding);
}
#else
static void close_converter(void *converter)
{
    iconv_close(converter);
}

/* To iconv, no name is the locale's encoding, and //IGNORE drops text. */
static bool open_converter(struct decoder *decoder, const char *encoding, fsim_error *error)
{
    errno = 0;
    if (*encoding && !strchr(encoding, '/'))
        decoder->converter =
            iconv_open("UTF-8", is_named(encoding, "latin1") ? "LATIN1" : encoding);
    if (decoder->converter && (intptr_t)decoder->converter != -1) {
        arena_defer(decoder->arena, close_converter, decoder->converter);
        return true;
    }
    guard_unless_short(NULL);
    error_input(error, "unknown encoding '%.100s'", encoding);
    return error_remedy(error, "give --encoding utf-16le, windows-1252, or another of 'iconv -l'");
}
#endif

bool decoder_open(struct arena *arena, const char *encoding, struct decoder **decoder,
                  fsim_error *error)
{
    *decoder = NULL;
    if (is_named(encoding, "utf8"))
        return true;
    bool big_endian = is_named(encoding, "utf16be");
    *decoder = NEW(arena, struct decoder);
    **decoder = (struct decoder){arena, .swaps = big_endian != (BYTE_ORDER == BIG_ENDIAN)};
    return big_endian || is_named(encoding, "utf16le") || is_named(encoding, "utf16") ||
           open_converter(*decoder, encoding, error);
}

static size_t convert_utf16(struct decoder *decoder, const uint16_t *units, size_t *size,
                            char *text)
{
    size_t count = *size / 2;
    if (decoder->swaps) {
        RESERVE(decoder->arena, decoder->swapped, count + 1);
        swab(units, decoder->swapped.items, (ssize_t)(2 * count));
        units = decoder->swapped.items;
    }
    const uint16_t *fault = u16_check(units, count);
    count = fault ? (size_t)(fault - units) : count;
    size_t length = DECODING_GROWTH * *size;
    ENSURE(u16_to_u8(units, count, (uint8_t *)text, &length) == (uint8_t *)text);
    *size -= 2 * count;
    return length;
}

size_t decoder_convert(struct decoder *decoder, const void *bytes, size_t *size, bool is_last,
                       char *text)
{
    if (!decoder->converter)
        return convert_utf16(decoder, bytes, size, text);
    char *from = (char *)bytes;
    char *to = text;
    size_t room = DECODING_GROWTH * (*size + 1);
    iconv(decoder->converter, &from, size, &to, &room);
    if (is_last) /* it may hold a letter back, for an accent that could follow */
        iconv(decoder->converter, NULL, NULL, &to, &room);
    return (size_t)(to - text);
}
