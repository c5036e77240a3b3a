#include "base/text.h"

#include "base/guard.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <unistr.h>

void text_append_n(struct arena *arena, text_buffer *buffer, const char *text, size_t length)
{
    RESERVE(arena, *buffer, buffer->count + length + 1);
    if (length)
        memcpy(buffer->items + buffer->count, text, length);
    buffer->count += length;
    buffer->items[buffer->count] = '\0';
}

void text_append(struct arena *arena, text_buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    ENSURE(length >= 0);
    RESERVE(arena, *buffer, buffer->count + (size_t)length + 1);
    va_start(arguments, format);
    vsnprintf(buffer->items + buffer->count, (size_t)length + 1, format, arguments);
    va_end(arguments);
    buffer->count += (size_t)length;
}

void text_note(struct arena *arena, text_list *notes, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *note = arena_vformat(arena, format, arguments);
    va_end(arguments);
    for (size_t i = 0; i < notes->count; i++)
        if (!strcmp(notes->items[i], note))
            return;
    PUSH(arena, *notes, note);
}

text_list text_split(struct arena *arena, const char *text, char separator)
{
    text_list parts = {0};
    bool bracketed = false;
    for (const char *at = text;; at++) {
        if (*at == '[' || *at == ']')
            bracketed = *at == '[';
        if (*at && (*at != separator || bracketed))
            continue;
        PUSH(arena, parts, text_trim(arena_text_n(arena, text, (size_t)(at - text))));
        if (!*at)
            return parts;
        text = at + 1;
    }
}

const char *text_join(struct arena *arena, const text_list *parts, const char *separator)
{
    text_buffer joined = {0};
    for (size_t i = 0; i < parts->count; i++)
        text_append(arena, &joined, "%s%s", i ? separator : "", parts->items[i]);
    return joined.items ? joined.items : "";
}

char *text_trim(char *text)
{
    while (isspace((unsigned char)*text))
        text++;
    size_t length = strlen(text);
    while (length && isspace((unsigned char)text[length - 1]))
        text[--length] = '\0';
    return text;
}

bool text_starts_with(const char *text, const char *prefix)
{
    return !strncmp(text, prefix, strlen(prefix));
}

bool text_is_listed(const text_list *list, const char *text)
{
    for (size_t i = 0; i < list->count; i++)
        if (!strcmp(list->items[i], text))
            return true;
    return false;
}

bool text_is_among(const char *word, const char *words)
{
    if (!word || !*word || strchr(word, ' '))
        return false;
    size_t length = strlen(word);
    for (const char *at = words; (at = strstr(at, word)); at++)
        if ((at == words || at[-1] == ' ') && (!at[length] || at[length] == ' '))
            return true;
    return false;
}

int text_compare_numbered(const void *left, const void *right)
{
    return strverscmp(*(const char *const *)left, *(const char *const *)right);
}

int text_compare(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

bool text_ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text);
    return length >= strlen(suffix) && !strcmp(text + length - strlen(suffix), suffix);
}

static bool is_control(uint32_t code)
{
    bool turns_direction = (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    return code < 0x20 || (code >= 0x7f && code < 0xa0) || turns_direction;
}

static const char *escape(struct arena *arena, const char *text, bool controls_too)
{
    text_buffer escaped = {0};
    const char *pending = text;
    const char *at = text;
    while (*at) {
        ucs4_t code = (unsigned char)*at;
        int length = isascii(*at) ? 1 : u8_strmbtouc(&code, (const uint8_t *)at);
        if (length > 0 && !(controls_too && is_control(code))) {
            at += length;
            continue;
        }
        text_append_n(arena, &escaped, pending, (size_t)(at - pending));
        text_append(arena, &escaped, "\\x%02x", (unsigned char)*at);
        pending = ++at;
    }
    if (!escaped.items)
        return text;
    text_append_n(arena, &escaped, pending, (size_t)(at - pending));
    return escaped.items;
}

const char *text_valid(struct arena *arena, const char *text)
{
    return escape(arena, text, false);
}

const char *text_printable(struct arena *arena, const char *text)
{
    return escape(arena, text, true);
}

const char *text_quoted(struct arena *arena, const char *text)
{
    const char *plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/@%";
    if (*text && !text[strspn(text, plain)])
        return text;
    text_buffer quoted = {0};
    text_append(arena, &quoted, "'");
    for (const char *at = text_printable(arena, text); *at; at++)
        text_append_n(arena, &quoted, *at == '\'' ? "'\\''" : at, *at == '\'' ? 4 : 1);
    text_append(arena, &quoted, "'");
    return quoted.items;
}
