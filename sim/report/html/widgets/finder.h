/* The teams by name, each folded. A long list is cut into runs, each under its first and last
 * name, so that it can be searched with scripts off. finder.js adds a search box. */
#ifndef REPORT_HTML_WIDGETS_FINDER_H
#define REPORT_HTML_WIDGETS_FINDER_H

#include "report/html/widgets/page.h"

struct finder_entry {
    const char *name;
    const char *department; /* it is searched too; may be NULL */
    const char *glance;     /* what shows while it is folded */
    const void *subject;
};

/* Writes what an entry unfolds to. */
typedef void finder_writer(const void *context, const void *subject);

/* It sorts the entries. */
void html_finder(struct html *page, struct finder_entry *entries, size_t count, finder_writer *put,
                 const void *context);

/* The name, as a link to its entry. */
void html_finder_link(struct html *page, const char *name);

#endif
