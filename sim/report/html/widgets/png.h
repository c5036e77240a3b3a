/* A picture of a few colours, as an address that holds it. */
#ifndef REPORT_HTML_WIDGETS_PNG_H
#define REPORT_HTML_WIDGETS_PNG_H

#include "base/text.h"

struct picture {
    size_t width, height;
    const uint8_t *pixels;  /* row by row: numbers of colours */
    const uint8_t *colours; /* red, green and blue for each */
    size_t colour_count;
};

/* "data:image/png;base64,..." */
const char *png_address(struct arena *arena, const struct picture *picture);

#endif
