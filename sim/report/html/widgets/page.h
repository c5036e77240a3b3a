/* A page that is one file: its frame, its sections, and the one way that text gets into it. */
#ifndef REPORT_HTML_WIDGETS_PAGE_H
#define REPORT_HTML_WIDGETS_PAGE_H

#include "base/text.h"

struct html {
    struct arena *arena;
    text_buffer body, contents;
    bool in_headings;             /* of a table */
    const char *hours, *currency; /* the units of a download, as "GPU-hours" and "EUR"; or NULL */
};

/* The format is markup, and each %s is text: it is escaped, and may stand in an element or in a
 * "quoted" attribute. It also takes %d, %zu and %%, and %f and %g with a precision. */
void html_put(struct html *page, const char *format, ...) FSIM_PRINTF(2, 3);

/* Ends the section before it, and adds this one to the contents. */
void html_section(struct html *page, const char *id, const char *title, const char *short_title);

/* Stands in for what the inputs cannot show, and says what to supply. */
void html_missing(struct html *page, const char *text);

void html_list(struct html *page, const text_list *items);

/* Unlike in html_put, the text keeps its line ends. */
void html_folded_lines(struct html *page, const char *title, const char *text);

/* Panels, of which one shows at a time. With scripts off, each folds on its own. */
void html_tabs_begin(struct html *page);
void html_tab_begin(struct html *page, const char *name, bool shown);
void html_tab_end(struct html *page);
void html_tabs_end(struct html *page);

/* A colour is a class of report.css. This gives that of the nth policy or series. */
const char *html_series_colour(size_t number);

/* A name behind a mark of its colour, as in a legend. */
void html_key(struct html *page, const char *colour, const char *name);

/* The whole file. What was put before the first section stands under the title. */
const char *html_document(const struct html *page, const char *title);

#endif
