/* Columns of a table that add up as they are printed. Every figure is rounded on its own, and a
 * row takes up what that leaves over, as in a set of accounts. */
#ifndef REPORT_HTML_WIDGETS_SUMS_H
#define REPORT_HTML_WIDGETS_SUMS_H

#include "report/html/widgets/table.h"

/* A column. All zeros is one that is not added up, and has nothing in the total. */
struct sum {
    enum unit unit;
    double step;      /* what its figures are rounded to */
    double total;     /* of the true values so far */
    double shown;     /* of the printed ones */
    bool has_figures; /* some row was known */
    bool is_partial;  /* some row was unknown, or a lower bound */
};

/* `largest` is about the size of the total. It decides the decimals. */
struct sum sum_begin(enum unit unit, double largest);

/* A cell, which it adds to the column. NAN is unknown. */
void html_sum_figure(struct html *page, struct sum *sum, double value, bool at_least);

/* The cell that takes the column from its total so far to `total`, as printed too. */
void html_sum_rest(struct html *page, struct sum *sum, double total);

/* The row of totals, after one for rounding if any column needs it. `sums` are the columns after
 * the first. More rows and another total may follow. */
void html_sums_total(struct html *page, const char *name, struct sum *sums, size_t count);

#endif
