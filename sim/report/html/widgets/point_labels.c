#include "report/html/widgets/point_labels.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

/* Pixels. A label may reach into the plot's margin on the right. */
enum { POINT_RADIUS = 6, GAP = 8, LINE = 14, BASELINE = 11, RIGHT_MARGIN = 24, MOST_POINTS = 200 };

/* It lies `left` pixels from the point at `x` percent, and so moves with the plot's width. */
struct box {
    double x, left, width, top, height;
};

struct layout {
    struct html *page;
    const point_labels *points;
    int height;
    VECTOR(struct box) taken;
};

/* The label lies to the left of the point (-1), centred on it or to its right, and its middle `dy`
 * pixels below it. The first place that is free is taken. */
static const struct {
    int across, dy;
} PLACES[] = {{1, -8}, {0, -15}, {-1, -8}, {1, 8},    {0, 15}, {-1, 8},
              {1, 0},  {-1, 0},  {1, -16}, {-1, -16}, {1, 16}, {-1, 16}};

double label_width(const char *text)
{
    double width = 0;
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        width += strchr("ijlt.,:' ", *at)  ? 5
                 : strchr("mwMW%=+@", *at) ? 12
                 : isupper(*at)            ? 9.5
                                           : 7.7;
    return width;
}

static double left_at(const struct box *box, double plot)
{
    return box->x / 100 * plot + box->left;
}

/* The gap is linear in the plot's width, so both ends tell for all widths between. */
static bool stays_left_of(const struct box *a, const struct box *b, double narrowest)
{
    return left_at(a, narrowest) + a->width <= left_at(b, narrowest) &&
           left_at(a, WIDEST_PLOT) + a->width <= left_at(b, WIDEST_PLOT);
}

static bool is_free(const struct layout *layout, const struct box *box, double narrowest)
{
    if (left_at(box, narrowest) < 0 ||
        left_at(box, narrowest) + box->width > narrowest + RIGHT_MARGIN || box->top < -GAP ||
        box->top + box->height > layout->height)
        return false;
    for (size_t i = 0; i < layout->taken.count; i++) {
        const struct box *other = &layout->taken.items[i];
        if (box->top < other->top + other->height && other->top < box->top + box->height &&
            !stays_left_of(box, other, narrowest) && !stays_left_of(other, box, narrowest))
            return false;
    }
    return true;
}

/* Whether a line crosses the label. That does little harm, so only the usual width is tested. */
static bool is_crossed(const struct layout *layout, const struct box *box)
{
    double left = left_at(box, USUAL_PLOT) / USUAL_PLOT * 100;
    double right = left + box->width / USUAL_PLOT * 100;
    for (size_t i = 1; i < layout->points->count; i++) {
        const struct point_label *to = &layout->points->items[i];
        const struct point_label *from = to - 1;
        double begin = fmax(left, fmin(from->x, to->x));
        double end = fmin(right, fmax(from->x, to->x));
        if (!to->is_joined || begin >= end)
            continue;
        double slope = (to->y - from->y) / (to->x - from->x);
        double first = (from->y + slope * (begin - from->x)) / 100 * layout->height;
        double last = (from->y + slope * (end - from->x)) / 100 * layout->height;
        if (fmax(first, last) > box->top && fmin(first, last) < box->top + box->height)
            return true;
    }
    return false;
}

/* It tries every place clear of the lines, and then every place again. */
static bool place(struct layout *layout, const struct point_label *point, double narrowest)
{
    static const char *const ANCHORS[] = {"end", "middle", "start"};
    double width = label_width(point->text) * (point->is_chosen ? 1.15 : 1);
    for (size_t i = 0; i < 2 * COUNT_OF(PLACES); i++) {
        int across = PLACES[i % COUNT_OF(PLACES)].across;
        int top = PLACES[i % COUNT_OF(PLACES)].dy - LINE / 2;
        struct box box = {point->x, across * GAP + width * (across - 1) / 2, width,
                          point->y / 100 * layout->height + top, LINE};
        if (!is_free(layout, &box, narrowest) || (i < COUNT_OF(PLACES) && is_crossed(layout, &box)))
            continue;
        PUSH(layout->page->arena, layout->taken, box);
        html_put(layout->page,
                 "<text class=\"label%s%s\" x=\"%.2f%%\" y=\"%.2f%%\" dx=\"%d\" dy=\"%d\" "
                 "text-anchor=\"%s\">%s</text>",
                 point->is_chosen ? " chosen" : "", narrowest > NARROWEST_PLOT ? " roomy" : "",
                 point->x, point->y, across * GAP, top + BASELINE, ANCHORS[across + 1],
                 point->text);
        return true;
    }
    return false;
}

/* Points of one value often stand in a column, and one label serves those that are near. */
static bool is_said_nearby(const struct layout *layout, const bool *placed,
                           const struct point_label *point)
{
    for (size_t i = 0; i < layout->points->count; i++) {
        const struct point_label *other = &layout->points->items[i];
        if (placed[i] && fabs(other->x - point->x) < 1 &&
            fabs(other->y - point->y) / 100 * layout->height < 3 * LINE &&
            !strcmp(other->text, point->text))
            return true;
    }
    return false;
}

/* What has no room on a phone is tried again for wider screens alone. */
void html_point_labels(struct html *page, const point_labels *points, int height)
{
    struct layout layout = {page, points, height};
    bool *placed = NEW_ARRAY(page->arena, bool, points->count);
    for (size_t i = 0; i < points->count; i++)
        PUSH(page->arena, layout.taken,
             (struct box){points->items[i].x, -POINT_RADIUS, 2 * POINT_RADIUS,
                          points->items[i].y / 100 * height - POINT_RADIUS, 2 * POINT_RADIUS});
    for (int turn = 0; turn < (points->count > MOST_POINTS ? 2 : 4); turn++)
        for (size_t i = 0; i < points->count; i++)
            if (points->items[i].text && !placed[i] && points->items[i].is_chosen == (turn < 2) &&
                !is_said_nearby(&layout, placed, &points->items[i]))
                placed[i] = place(&layout, &points->items[i],
                                  turn % 2 ? NARROWEST_DESKTOP_PLOT : NARROWEST_PLOT);
}
