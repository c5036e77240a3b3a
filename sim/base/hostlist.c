#include "base/hostlist.h"

#include "base/error.h"
#include "base/limits.h"

#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

enum { MAX_DIGITS = 18, MAX_NAME = 255 };

struct expansion {
    struct arena *arena;
    const char *list;
    text_list *hosts;
    text_buffer name;
    fsim_error *error;
};

static bool refuse(const struct expansion *expansion, const char *cause)
{
    error_input(expansion->error, "the host list '%.200s' %s", expansion->list, cause);
    return error_remedy(expansion->error, "write it as in gpu[01-16,20],login1");
}

static bool scan_number(const char **at, long long *value)
{
    size_t digits = strspn(*at, DIGITS);
    *value = strtoll(*at, NULL, 10);
    *at += digits;
    return digits && digits <= MAX_DIGITS;
}

static bool expand_name(struct expansion *expansion, const char *rest);

/* Takes "7" or "01-16", up to the comma or bracket after it. */
static bool scan_range(const char **at, long long *first, long long *last)
{
    *at += strspn(*at, " ");
    bool readable = scan_number(at, first);
    *last = *first;
    if (readable && **at == '-') {
        ++*at;
        readable = scan_number(at, last);
    }
    return readable && *first <= *last && (**at == ',' || **at == ']');
}

/* How many names a pattern stands for, so that too many are refused before any is made. */
static double count_names(const char *at)
{
    double count = 1;
    while ((at = strchr(at, '['))) {
        double choices = 0;
        while (*at != ']') {
            long long first;
            long long last;
            at++;
            if (!scan_range(&at, &first, &last))
                return count * choices;
            choices += (double)(last - first + 1);
        }
        count *= choices;
    }
    return count;
}

/* `at` follows an opening bracket. */
static bool expand_ranges(struct expansion *expansion, const char *at)
{
    const char *closing = strchr(at, ']');
    if (!closing)
        return refuse(expansion, "has a bracket that is not closed");
    size_t stem = expansion->name.count;
    do {
        int width = (int)strspn(at + strspn(at, " "), DIGITS);
        long long first;
        long long last;
        if (!scan_range(&at, &first, &last))
            return refuse(expansion, "has a range that cannot be read");
        for (long long number = first; number <= last; number++) {
            expansion->name.count = stem;
            text_append(expansion->arena, &expansion->name, "%0*lld", width, number);
            if (!expand_name(expansion, closing + 1))
                return false;
        }
    } while (*at++ == ',');
    return true;
}

static bool expand_name(struct expansion *expansion, const char *rest)
{
    size_t plain = strcspn(rest, "[]");
    if (expansion->name.count + plain > MAX_NAME)
        return refuse(expansion, "has a name of more than 255 bytes");
    text_append_n(expansion->arena, &expansion->name, rest, plain);
    if (rest[plain] == '[')
        return expand_ranges(expansion, rest + plain + 1);
    if (rest[plain] == ']')
        return refuse(expansion, "has a bracket that was not opened");
    if (!expansion->name.count)
        return refuse(expansion, "has an empty name");
    PUSH(expansion->arena, *expansion->hosts, arena_text(expansion->arena, expansion->name.items));
    return true;
}

bool hostlist_count(struct arena *arena, const char *list, size_t *count, fsim_error *error)
{
    text_list parts = text_split(arena, list, ',');
    double names = 0;
    for (size_t i = 0; i < parts.count; i++)
        names += count_names(parts.items[i]);
    if (!(names <= MAX_EXPANDED_NAMES))
        return error_input(error, "the host list '%.200s' passes the limit of %d names", list,
                           MAX_EXPANDED_NAMES);
    *count = (size_t)names;
    return true;
}

bool hostlist_expand(struct arena *arena, const char *list, text_list *hosts, fsim_error *error)
{
    struct expansion expansion = {arena, list, hosts, {0}, error};
    size_t count;
    if (!hostlist_count(arena, list, &count, error))
        return false;
    text_list parts = text_split(arena, list, ',');
    for (size_t i = 0; i < parts.count; i++) {
        expansion.name.count = 0;
        if (!expand_name(&expansion, parts.items[i]))
            return false;
    }
    return true;
}

/* The length of a name without its final number; the whole length if it has none. */
static size_t stem_length(const char *name)
{
    size_t length = strlen(name);
    size_t stem = length;
    while (stem && length - stem < MAX_DIGITS && strchr(DIGITS, name[stem - 1]))
        stem--;
    return stem;
}

static bool same_stem(const char *a, const char *b)
{
    size_t stem = stem_length(a);
    return a[stem] && stem == stem_length(b) && b[stem] && !strncmp(a, b, stem);
}

/* Whether a range that has reached the digits `last` goes on to the digits `next`. */
static bool follows(const char *last, const char *next)
{
    bool same_padding = strlen(last) == strlen(next) || (*last != '0' && *next != '0');
    return same_padding && strtoll(next, NULL, 10) == strtoll(last, NULL, 10) + 1;
}

static void append_ranges(struct arena *arena, text_buffer *list, const char *const *names,
                          size_t count)
{
    size_t stem = stem_length(names[0]);
    text_append(arena, list, "%.*s[", (int)stem, names[0]);
    for (size_t first = 0, last = 0; first < count; first = ++last) {
        while (last + 1 < count && follows(names[last] + stem, names[last + 1] + stem))
            last++;
        text_append(arena, list, "%s%s", first ? "," : "", names[first] + stem);
        if (last > first)
            text_append(arena, list, "-%s", names[last] + stem);
    }
    text_append(arena, list, "]");
}

const char *hostlist_compress(struct arena *arena, const text_list *hosts)
{
    text_buffer list = {0};
    for (size_t first = 0, end = 1; first < hosts->count; first = end++) {
        while (end < hosts->count && same_stem(hosts->items[first], hosts->items[end]))
            end++;
        text_append(arena, &list, "%s", first ? "," : "");
        if (end - first == 1)
            text_append(arena, &list, "%s", hosts->items[first]);
        else
            append_ranges(arena, &list, hosts->items + first, end - first);
    }
    return list.items ? list.items : "";
}
