/* Labels beside a chart's points. A plot is as wide as the window allows, so a label gets a place
 * only where it touches no point and no other label at any width. */
#ifndef REPORT_HTML_WIDGETS_POINT_LABELS_H
#define REPORT_HTML_WIDGETS_POINT_LABELS_H

#include "report/html/widgets/page.h"

/* In pixels, as report.css has them. */
enum { NARROWEST_PLOT = 250, NARROWEST_DESKTOP_PLOT = 330, USUAL_PLOT = 450, WIDEST_PLOT = 1100 };

struct point_label {
    double x, y;      /* percent, from the top left */
    const char *text; /* NULL for a point that has none */
    bool is_chosen;   /* it is placed first, and is bold */
    bool is_joined;   /* by a line to the point before it */
};

typedef VECTOR(struct point_label) point_labels;

/* Within the <svg> of a plot of that height. One that finds no room is left out. */
void html_point_labels(struct html *page, const point_labels *points, int height);

/* At least as many pixels as the text takes, in a chart's font. */
double label_width(const char *text);

#endif
