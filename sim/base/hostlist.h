/* Slurm's host lists: r[1-2]n[08-09,12],x names seven hosts. Leading zeroes fix the width.
 * They are read here because libslurm is tied to one release, and is absent from most desks. */
#ifndef BASE_HOSTLIST_H
#define BASE_HOSTLIST_H

#include "base/text.h"

/* Appends the names to `hosts`. */
bool hostlist_expand(struct arena *arena, const char *list, text_list *hosts, fsim_error *error);

/* How many names it stands for, without making them. False only past the limit on that. */
bool hostlist_count(struct arena *arena, const char *list, size_t *count, fsim_error *error);

/* A list that expands to the same names in the same order. */
const char *hostlist_compress(struct arena *arena, const text_list *hosts);

#endif
