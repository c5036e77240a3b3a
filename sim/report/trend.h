/* A trend for people: the same answer and tables on a terminal, in Markdown and in a page. */
#ifndef REPORT_TREND_H
#define REPORT_TREND_H

#include "report/text/view.h"
#include "study/trend/trend.h"

struct trend_cell {
    const char *text;
    enum unit unit;
    double value;
};

struct trend_table {
    const char *title;
    text_list headings;
    VECTOR(struct trend_cell) cells; /* row by row; the first of each names it */
};

struct trend_tables {
    VECTOR(struct trend_table) tables; /* the site's, and then the teams' */
    size_t of_the_site;
    text_list legend;
    size_t legend_of_the_first; /* how many of its sentences the first table needs */
};

/* A table of teams has the `top` largest, in the last `periods` periods. */
struct trend_tables trend_tabulate(struct arena *arena, const struct trend *trend, size_t top,
                                   size_t periods);

struct answer answer_of_trend(struct arena *arena, const struct trend *trend);

const char *trend_text(struct text_view *view, const struct trend *trend, size_t top);
const char *trend_markdown(struct arena *arena, const struct trend *trend, size_t top,
                           const char *note);

#endif
