/* What a mistyped name may have meant. A wrong guess misleads, so only a near miss gets one. */
#include "base/error.h"
#include "base/text.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_EDITS = 3, FAR = MOST_EDITS + 1, LONGEST = 64, SHORTEST_PART = 3, FEW_CHOICES = 20 };

struct word {
    const char *letters;
    int length;
};

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

static int least_of(int a, int b)
{
    return a < b ? a : b;
}

/* Insertions, deletions, changes and swaps of neighbours. */
static int edits_between(struct word a, struct word b)
{
    if (a.length > LONGEST || b.length > LONGEST || abs(a.length - b.length) > MOST_EDITS)
        return FAR;
    int edits[LONGEST + 1][LONGEST + 1] = {{0}};
    for (int i = 0; i <= a.length; i++) {
        for (int j = 0; j <= b.length; j++) {
            if (!i || !j) {
                edits[i][j] = i + j;
                continue;
            }
            edits[i][j] =
                least_of(least_of(edits[i - 1][j], edits[i][j - 1]) + 1,
                         edits[i - 1][j - 1] + !same_letter(a.letters[i - 1], b.letters[j - 1]));
            if (i > 1 && j > 1 && same_letter(a.letters[i - 1], b.letters[j - 2]) &&
                same_letter(a.letters[i - 2], b.letters[j - 1]))
                edits[i][j] = least_of(edits[i][j], edits[i - 2][j - 2] + 1);
        }
    }
    return edits[a.length][b.length];
}

static bool parts_words(char letter)
{
    return letter == '.' || letter == '-';
}

/* What many names share, such as "--" or "by_team.", makes no two of them alike. */
static void drop_shared_parts(struct word *a, struct word *b)
{
    int front = 0;
    for (int i = 0; i < least_of(a->length, b->length) && a->letters[i] == b->letters[i]; i++)
        front = parts_words(a->letters[i]) ? i + 1 : front;
    int back = 0;
    for (int i = 1; i <= least_of(a->length, b->length) - front &&
                    a->letters[a->length - i] == b->letters[b->length - i];
         i++)
        back = parts_words(a->letters[a->length - i]) ? i : back;
    *a = (struct word){a->letters + front, a->length - front - back};
    *b = (struct word){b->letters + front, b->length - front - back};
}

/* As "fair" of "fairshare", or with `whole_words` as "p95" of "wait.p95" alone. */
static bool is_part_of(struct word part, struct word whole, bool whole_words)
{
    for (int at = 0; part.length >= SHORTEST_PART && at + part.length <= whole.length; at++) {
        int end = at + part.length;
        bool begins = !at || !isalnum((unsigned char)whole.letters[at - 1]);
        bool ends = end == whole.length || !isalnum((unsigned char)whole.letters[end]);
        if (begins && (ends || (!at && !whole_words)) &&
            !strncasecmp(whole.letters + at, part.letters, (size_t)part.length))
            return true;
    }
    return false;
}

/* FAR, unless at most one letter in three is wrong, or the word was cut short or ran on. */
static int distance(const char *typed, const char *known)
{
    struct word a = {typed, (int)strnlen(typed, 1024)};
    struct word b = {known, (int)strnlen(known, 1024)};
    drop_shared_parts(&a, &b);
    int edits = edits_between(a, b);
    if (3 * edits > (a.length > b.length ? a.length : b.length))
        edits = FAR;
    if (is_part_of(a, b, false) || is_part_of(b, a, 2 * b.length < a.length))
        return least_of(edits, 2);
    return least_of(edits, FAR);
}

const char *text_nearest(const char *word, const text_list *candidates)
{
    const char *nearest = NULL;
    int fewest = FAR;
    for (size_t i = 0; i < candidates->count; i++) {
        int edits = distance(word, candidates->items[i]);
        if (edits < fewest) {
            fewest = edits;
            nearest = candidates->items[i];
        }
    }
    return nearest;
}

static bool is_repeat(const text_list *known, size_t index)
{
    for (size_t i = 0; i < index; i++)
        if (!strcmp(known->items[i], known->items[index]))
            return true;
    return false;
}

/* False if they are none, or too many to read. */
static bool list_choices(const text_list *known, char *list, size_t size)
{
    size_t used = 0;
    int count = 0;
    for (size_t i = 0; i < known->count && used < size && count <= FEW_CHOICES; i++)
        if (*known->items[i] && !is_repeat(known, i))
            used += (size_t)snprintf(list + used, size - used, "%s%s", count++ ? ", " : "",
                                     known->items[i]);
    return count && count <= FEW_CHOICES && used < size;
}

bool text_unknown(fsim_error *error, const char *what, const char *word, const text_list *known)
{
    const char *nearest = text_nearest(word, known);
    char choices[300];
    error_input(error, "unknown %s '%.200s'", what, word);
    if (nearest)
        return error_remedy(error, "did you mean '%s'?", nearest);
    return list_choices(known, choices, sizeof choices) &&
           error_remedy(error, "give one of: %s", choices);
}
