#include "policies/deploy/labels.h"

#include "policies/deploy/lines.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST = 50 }; /* Kubernetes allows 63, and a number may follow */

static bool is_letter_or_digit(char c)
{
    return (unsigned char)c < 0x80 && isalnum((unsigned char)c);
}

static const char *label_of(const fsim_host *host, const char *name)
{
    char *label = host->allocate(host, LONGEST + 2, 1);
    size_t length = 0;
    for (const char *at = name; *at && length < LONGEST; at++) {
        if (!is_letter_or_digit(*at))
            continue;
        if (length && !is_letter_or_digit(at[-1]))
            label[length++] = at[-1] == '.' ? '.' : '-';
        label[length++] = (char)tolower((unsigned char)*at);
    }
    return length ? label : "unnamed";
}

struct entry {
    const char *label;
    bool changed;
    int index;
};

/* Equal labels come together, with the one that may keep it first. */
static int by_label(const void *left, const void *right)
{
    const struct entry *a = left;
    const struct entry *b = right;
    int order = strcmp(a->label, b->label);
    return order ? order : a->changed != b->changed ? a->changed - b->changed : a->index - b->index;
}

/* No label has two hyphens in a row, so a numbered one is no other's. */
const char **deploy_labels(const fsim_host *host, const char *const *names, int count)
{
    const char **labels = host->allocate(host, (size_t)count + 1, sizeof *labels);
    struct entry *entries = host->allocate(host, (size_t)count + 1, sizeof *entries);
    for (int i = 0; i < count; i++) {
        const char *label = label_of(host, names[i]);
        entries[i] = (struct entry){label, strcmp(label, names[i]) != 0, i};
    }
    qsort(entries, (size_t)count, sizeof *entries, by_label);
    for (int i = 0, number = 1; i < count; i++) {
        const char *label = entries[i].label;
        number = i && !strcmp(label, entries[i - 1].label) ? number + 1 : 1;
        labels[entries[i].index] =
            number > 1 ? deploy_format(host, "%s--%d", label, number) : label;
    }
    return labels;
}

const char **deploy_team_labels(const fsim_host *host)
{
    int count = host->census->teams;
    const char **names = host->allocate(host, (size_t)count + 1, sizeof *names);
    names[0] = "all-teams";
    for (int i = 0; i < count; i++)
        names[i + 1] = host->team(host, i)->name;
    return deploy_labels(host, names, count + 1) + 1;
}
