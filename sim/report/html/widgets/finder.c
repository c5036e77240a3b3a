#include "report/html/widgets/finder.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_PLAIN_LIST = 30 };

/* Needs no escaping in an address, and differs for different names. */
static const char *anchor_of(struct arena *arena, const char *name)
{
    text_buffer anchor = {0};
    text_append(arena, &anchor, "team-");
    for (const unsigned char *at = (const unsigned char *)name; *at; at++)
        text_append(arena, &anchor, (isalnum(*at) && *at < 128) || *at == '-' ? "%c" : "_%02x",
                    *at);
    return anchor.items;
}

void html_finder_link(struct html *page, const char *name)
{
    html_put(page, "<a href=\"#%s\">%s</a>", anchor_of(page->arena, name), name);
}

/* In any letter case, and with lab9 before lab10. */
static int by_name(const void *first, const void *second)
{
    const char *one = ((const struct finder_entry *)first)->name;
    const char *other = ((const struct finder_entry *)second)->name;
    for (const char *a = one, *b = other; *a || *b; a++, b++) {
        size_t digits = strspn(a, "0123456789");
        size_t other_digits = strspn(b, "0123456789");
        if (digits && other_digits && digits != other_digits)
            return digits < other_digits ? -1 : 1;
        if (tolower((unsigned char)*a) != tolower((unsigned char)*b))
            return tolower((unsigned char)*a) - tolower((unsigned char)*b);
    }
    return strcmp(one, other);
}

/* The anchor is inside, since a browser unfolds what a link leads into. */
static void begin_entry(struct html *page, const struct finder_entry *entry, bool is_alone)
{
    html_put(page, "<details class=\"entry\"%s><summary><b>%s", is_alone ? " open" : "",
             entry->name);
    if (entry->department)
        html_put(page, " <i>%s</i>", entry->department);
    html_put(page, "</b> <span>%s</span></summary><div id=\"%s\">", entry->glance,
             anchor_of(page->arena, entry->name));
}

void html_finder(struct html *page, struct finder_entry *entries, size_t count, finder_writer *put,
                 const void *context)
{
    bool has_runs = count > LONGEST_PLAIN_LIST;
    size_t run = has_runs ? (size_t)ceil(sqrt((double)count)) : count;
    qsort(entries, count, sizeof *entries, by_name);
    html_put(page, "<div class=\"finder\">\n");
    for (size_t first = 0; first < count; first += run) {
        size_t end = first + run < count ? first + run : count;
        if (has_runs)
            html_put(page, "<details class=\"run\"><summary>%s … %s</summary>\n",
                     entries[first].name, entries[end - 1].name);
        for (size_t i = first; i < end; i++) {
            begin_entry(page, &entries[i], count == 1);
            put(context, entries[i].subject);
            html_put(page, "</div></details>\n");
        }
        if (has_runs)
            html_put(page, "</details>\n");
    }
    html_put(page, "</div>\n");
}
