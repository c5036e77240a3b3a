#include "traces/links/dependencies.h"

#include "base/error.h"
#include "base/number.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOST_TERMS = 100000, MOST_MINUTES = 100000000 };

static const char *const TYPE_NAMES[DEPEND_TYPE_COUNT] = {
    [DEPEND_AFTER] = "after",          [DEPEND_AFTER_ANY] = "afterany",
    [DEPEND_AFTER_OK] = "afterok",     [DEPEND_AFTER_NOT_OK] = "afternotok",
    [DEPEND_AFTER_CORR] = "aftercorr", [DEPEND_AFTER_BURST_BUFFER] = "afterburstbuffer",
    [DEPEND_EXPAND] = "expand",        [DEPEND_SINGLETON] = "singleton",
};

static bool expand_bits(struct arena *arena, const char *digits, size_t most, task_list *tasks)
{
    size_t length = strspn(digits, "0123456789abcdefABCDEF");
    for (size_t task = 0; task < 4 * length && tasks->count <= most; task++) {
        char digit[] = {digits[length - 1 - task / 4], '\0'};
        if (strtoul(digit, NULL, 16) >> task % 4 & 1)
            PUSH(arena, *tasks, (int64_t)task);
    }
    return tasks->count <= most;
}

static int64_t scan_task(const char **at)
{
    char *end;
    unsigned long long task = strtoull(*at, &end, 10);
    *at = end;
    return task < INT32_MAX ? (int64_t)task : INT32_MAX;
}

bool array_range_expand(struct arena *arena, const char *range, size_t most, task_list *tasks)
{
    if (text_starts_with(range, "0x"))
        return expand_bits(arena, range + 2, most, tasks);
    for (const char *at = range; isdigit((unsigned char)*at); at += *at == ',') {
        int64_t first = scan_task(&at);
        int64_t last = *at == '-' ? (at++, scan_task(&at)) : first;
        int64_t stride = *at == ':' ? (at++, scan_task(&at)) : 1;
        if (*at == '.') /* its last number may have lost digits */
            break;
        stride += !stride;
        if (last >= first && (size_t)((last - first) / stride) >= most - tasks->count)
            return false;
        for (int64_t task = first; task <= last; task += stride)
            PUSH(arena, *tasks, task);
    }
    return true;
}

/* squeue adds a state, as in afterok:7(unfulfilled). */
static char *without_state(struct arena *arena, const char *text)
{
    return text_trim(arena_text_n(arena, text, strcspn(text, "(")));
}

/* 7, 7+10, 7_3, 7_* or 7_[1-3]. */
static bool add_ids(struct arena *arena, enum dependency_type type, const char *text,
                    struct dependencies *parsed)
{
    char *id = without_state(arena, text);
    char *plus = strrchr(id, '+');
    int64_t minutes = 0;
    if (plus && (!integer_parse(plus + 1, &minutes) || minutes < 0 || minutes > MOST_MINUTES))
        return false;
    if (plus)
        *plus = '\0';
    if (text_ends_with(id, "_*"))
        id[strlen(id) - 2] = '\0';
    struct dependency term = {type, id, type == DEPEND_AFTER ? minutes : 0};
    const char *range = strstr(id, "_[");
    task_list tasks = {0};
    if (!range)
        PUSH(arena, parsed->terms, term);
    else if (!array_range_expand(arena, range + 2, MOST_TERMS, &tasks) || !tasks.count)
        return false;
    for (size_t i = 0; i < tasks.count; i++) {
        term.id =
            arena_format(arena, "%.*s_%lld", (int)(range - id), id, (long long)tasks.items[i]);
        PUSH(arena, parsed->terms, term);
    }
    return *id && parsed->terms.count <= MOST_TERMS;
}

static bool add_clause(struct arena *arena, const char *clause, struct dependencies *parsed)
{
    text_list parts = text_split(arena, clause, ':');
    if (!parts.count)
        return false;
    const char *word = without_state(arena, parts.items[0]);
    enum dependency_type type = 0;
    while (type < DEPEND_TYPE_COUNT && strcasecmp(word, TYPE_NAMES[type]) != 0)
        type++;
    if (type == DEPEND_TYPE_COUNT)
        return parts.count == 1 && add_ids(arena, DEPEND_AFTER_ANY, word, parsed);
    if (type == DEPEND_SINGLETON)
        PUSH(arena, parsed->terms, (struct dependency){type, ""});
    for (size_t i = 1; i < parts.count; i++)
        if (!add_ids(arena, type, parts.items[i], parsed))
            return false;
    return (parts.count == 1) == (type == DEPEND_SINGLETON);
}

bool dependencies_parse(struct arena *arena, const char *text, struct dependencies *parsed,
                        fsim_error *error)
{
    *parsed = (struct dependencies){.any = strchr(text, '?')};
    if (!*text)
        return true;
    text_list clauses = text_split(arena, text, parsed->any ? '?' : ',');
    if (parsed->any && text_split(arena, text, ',').count > 1)
        return error_input(error, "'%.100s' joins its parts with both , and ?", text);
    for (size_t i = 0; i < clauses.count; i++)
        if (!add_clause(arena, clauses.items[i], parsed))
            return error_input(error, "'%.100s' is not a dependency, such as afterok:7:8", text);
    return true;
}

struct dependencies dependencies_of(struct arena *arena, const char *text)
{
    struct dependencies parsed;
    fsim_error unreadable;
    if (!dependencies_parse(arena, text, &parsed, &unreadable))
        parsed.terms.count = 0;
    return parsed;
}

const char *dependencies_format(struct arena *arena, const struct dependencies *dependencies)
{
    text_buffer text = {0};
    for (size_t i = 0; i < dependencies->terms.count; i++) {
        const struct dependency *term = &dependencies->terms.items[i];
        if (i && !dependencies->any && term->type == term[-1].type && *term->id)
            text_append(arena, &text, ":%s", term->id);
        else
            text_append(arena, &text, "%s%s%s%s",
                        !i                  ? ""
                        : dependencies->any ? "?"
                                            : ",",
                        TYPE_NAMES[term->type], *term->id ? ":" : "", term->id);
        if (term->minutes)
            text_append(arena, &text, "+%lld", (long long)term->minutes);
    }
    return text.items ? text.items : "";
}

const char *dependencies_rename(struct arena *arena, const char *text,
                                const char *(*rename)(void *context, const char *id), void *context)
{
    struct dependencies parsed = dependencies_of(arena, text);
    size_t kept = 0;
    for (size_t i = 0; i < parsed.terms.count; i++) {
        struct dependency term = parsed.terms.items[i];
        term.id = *term.id ? rename(context, term.id) : "";
        if (term.id)
            parsed.terms.items[kept++] = term;
        else if (parsed.any) /* that one may have been enough */
            return "";
    }
    parsed.terms.count = kept;
    return dependencies_format(arena, &parsed);
}
