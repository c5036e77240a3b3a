#include "traces/formats/sacct/column_syntax.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { MOST_TRES = 64 };

static const char DIGITS[] = "0123456789";

static bool is_among(const char *text, const char *const *words)
{
    for (; *words; words++)
        if (!strcasecmp(text, *words))
            return true;
    return false;
}

bool sacct_is_unknown(const char *text)
{
    static const char *const WORDS[] = {"",     "Unknown", "None", "INVALID", "N/A", "#N/A",
                                        "NULL", "(null)",  "NaN",  "NA",      "-",   NULL};
    return !isdigit((unsigned char)*text) && is_among(text, WORDS);
}

/* 7, 7_3, 7_[3-9], 7+1 or 7.batch; or, from Slurm 24.11, a SLUID such as s5K1KKYAYG5D00. */
static bool is_id(const char *text)
{
    enum { SLUID_LENGTH = 14 };
    size_t length = strspn(text, DIGITS);
    if (*text == 's' && isdigit((unsigned char)text[1]) && strcspn(text, ".") == SLUID_LENGTH)
        return true;
    return length && strchr("_+.", text[length]);
}

static bool is_amount(const char *text)
{
    static const char *const WORDS[] = {"UNLIMITED", "Partition_Limit", NULL};
    if (isdigit((unsigned char)*text))
        return !strchr(text, '=');
    return sacct_is_unknown(text) || is_among(text, WORDS);
}

static bool is_time(const char *text)
{
    if (isdigit((unsigned char)*text))
        return !strchr(text, '=');
    return sacct_is_unknown(text) || (strpbrk(text, DIGITS) && strchr(text, ' '));
}

bool shape_fits(enum sacct_shape shape, const char *text)
{
    switch (shape) {
    case SHAPE_BLANK:
        return !*text;
    case SHAPE_ID:
        return is_id(text);
    case SHAPE_WORD:
    case SHAPE_PARTITIONS:
    case SHAPE_HOSTS:
    case SHAPE_GRES:
    case SHAPE_FLAGS:
        return !strpbrk(text, "=\n");
    case SHAPE_STATE:
        return !isdigit((unsigned char)*text) && !strpbrk(text, "=\n");
    case SHAPE_TIME:
        return is_time(text);
    case SHAPE_AMOUNT:
        return is_amount(text);
    case SHAPE_TRES:
        return (strchr(text, '=') && !strchr(text, '\n')) || sacct_is_unknown(text);
    default:
        return true;
    }
}

/* Two lists of TRES side by side part where a name comes again. */
static bool continues_tres(const struct piece *pieces, size_t next)
{
    const char *text = pieces[next].text;
    size_t name_length = strcspn(text, "= ");
    if (next == MOST_TRES || !*pieces[0].text || text[name_length] != '=')
        return false;
    for (size_t i = 0; i < next; i++)
        if (!strncmp(pieces[i].text, text, name_length + 1))
            return false;
    return true;
}

static bool leaves_bracket_open(const char *text, bool was_open)
{
    for (; *text; text++)
        if (*text == '[' || *text == ']')
            was_open = *text == '[';
    return was_open;
}

static bool continues_list(enum sacct_shape shape, const struct piece *pieces, size_t next)
{
    const char *text = pieces[next].text;
    bool is_name = *pieces[0].text && isalpha((unsigned char)*text) && !strpbrk(text, "= \n");
    switch (shape) {
    case SHAPE_TRES:
        return continues_tres(pieces, next);
    case SHAPE_HOSTS:
        return is_name && strpbrk(text, DIGITS);
    case SHAPE_GRES:
        return is_name && strchr(text, ':');
    case SHAPE_FLAGS:
        return is_name && (text_starts_with(text, "Sched") || text_starts_with(text, "Start"));
    default:
        return false;
    }
}

static struct reach list_reach(enum sacct_shape shape, const struct piece *pieces, size_t count)
{
    bool bracketed = shape == SHAPE_ID || shape == SHAPE_HOSTS;
    bool open = bracketed && leaves_bracket_open(pieces[0].text, false);
    struct reach reach = {1, 1};
    for (; reach.most < count && (open || continues_list(shape, pieces, reach.most));
         reach.most++) {
        if (open)
            reach.least = reach.most + 1;
        open = bracketed && leaves_bracket_open(pieces[reach.most].text, open);
    }
    return reach;
}

struct reach shape_reach(enum sacct_shape shape, const struct piece *pieces, size_t count,
                         unsigned leeway)
{
    if (!shape_fits(shape, pieces[0].text))
        return (struct reach){1, 0};
    bool lists = leeway & LEEWAY_LISTS;
    bool last_resort = shape == SHAPE_UNKNOWN || (shape == SHAPE_PARTITIONS && lists);
    if (shape == SHAPE_FREE || (last_resort && (leeway & LEEWAY_UNKNOWN)))
        return (struct reach){1, count};
    return lists ? list_reach(shape, pieces, count) : (struct reach){1, 1};
}
