/* An output, packed with gzip, whose own check tells a file that was later cut short in a copy. */
#ifndef CLI_COLLECT_GZIP_OUTPUT_H
#define CLI_COLLECT_GZIP_OUTPUT_H

#include "base/output.h"

struct gzip_output;

struct gzip_output *gzip_open(struct arena *arena, const char *path, fsim_error *error);
void gzip_write(struct gzip_output *output, const char *text);
bool gzip_close(struct gzip_output *output, fsim_error *error);

#endif
