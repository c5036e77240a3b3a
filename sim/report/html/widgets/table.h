/* Tables that sort by any column, and download as CSV with the true value of each figure. A cell
 * stays open until the next, so more can be put in it. */
#ifndef REPORT_HTML_WIDGETS_TABLE_H
#define REPORT_HTML_WIDGETS_TABLE_H

#include "report/format.h"
#include "report/html/widgets/page.h"

/* `headings` stand between bars, and '<' marks a column of text: "<Team|Jobs|GPU-hours". */
void html_table_begin(struct html *page, const char *name, const char *headings);

/* One more heading, over figures, before the first row. `colour` may be NULL. */
void html_table_heading(struct html *page, const char *colour, const char *heading);

/* Begins a row with the cell that names it. `colour` may be NULL. */
void html_table_row(struct html *page, const char *colour, const char *name);

/* Begins a row of totals, which stays in its place. */
void html_table_total(struct html *page, const char *name);

void html_table_text(struct html *page, const char *text);
void html_table_figure(struct html *page, enum unit unit, double value);

/* A cell that shows `value` as `text`. `style` is a class of report.css, or "". */
void html_table_value(struct html *page, const char *style, enum unit unit, double value,
                      const char *text);

/* A small figure under the cell's own, such as its "change". It downloads as a column `name`. */
void html_table_detail(struct html *page, const char *style, const char *name, enum unit unit,
                       double value, const char *text);

void html_table_end(struct html *page);

#endif
