/* The split of the recorded wait, for a terminal. */
#ifndef REPORT_TEXT_WAIT_SPLIT_H
#define REPORT_TEXT_WAIT_SPLIT_H

#include "study/validate/wait_split.h"

/* A table with the `top` users and partitions that waited most, and its legend. Some job must have
 * waited. */
void wait_split_print(struct arena *arena, const struct wait_split *split, int top, int indent,
                      text_buffer *out);

#endif
