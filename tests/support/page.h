/* The tables of a report.html, as a reader sees them. */
#ifndef TESTS_SUPPORT_PAGE_H
#define TESTS_SUPPORT_PAGE_H

#include "base/text.h"
#include "support/test.h"

struct page_cell {
    const char *text;     /* without the small print under it */
    const char *style;    /* its class; or "" */
    double value, change; /* NAN if it has none */
};

struct page_row {
    bool is_sum;
    VECTOR(struct page_cell) cells; /* the first names the row */
};

struct page_table {
    const char *name;
    VECTOR(struct page_row) rows; /* without the headings */
};

typedef VECTOR(struct page_table) page_tables;

page_tables page_read(const char *page);

/* The first table of that name, which must exist: a line for each row, with bars between cells. */
const char *page_table(const char *page, const char *table);

/* One line of that, by the row's name. */
const char *page_row(const char *page, const char *table, const char *name);

#endif
