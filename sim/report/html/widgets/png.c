#include "report/html/widgets/png.h"

#include "base/guard.h"

#include <nettle/base64.h>
#include <png.h>

const char *png_address(struct arena *arena, const struct picture *picture)
{
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)picture->width,
                       .height = (png_uint_32)picture->height,
                       .format = PNG_FORMAT_RGB_COLORMAP,
                       .flags = PNG_IMAGE_FLAG_FAST,
                       .colormap_entries = (png_uint_32)picture->colour_count};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    uint8_t *file = NEW_ARRAY(arena, uint8_t, size);
    if (!png_image_write_to_memory(&image, file, &size, false, picture->pixels, 0,
                                   picture->colours))
        guard_abandon("cannot draw a picture: %s", image.message);
    char *text = NEW_ARRAY(arena, char, BASE64_ENCODE_RAW_LENGTH(size) + 1);
    base64_encode_raw(text, size, file);
    return arena_format(arena, "data:image/png;base64,%s", text);
}
