/* Listing, filling and removing folders. */
#ifndef BASE_FOLDER_H
#define BASE_FOLDER_H

#include "base/text.h"

/* False for "-". */
bool folder_exists(const char *path);

const char *folder_path(struct arena *arena, const char *folder, const char *name);

/* The folders on the way to `path`, outermost first, past its first `skip` characters. */
text_list folder_parents(struct arena *arena, const char *path, size_t skip);

/* Appends the paths of what it holds, by name, with 2 before 10. Leaves out hidden files and other
 * folders. */
bool folder_list(struct arena *arena, const char *path, text_list *files, fsim_error *error);

/* The same, with the files of the folders within it. */
bool folder_list_deep(struct arena *arena, const char *path, text_list *files, fsim_error *error);

/* Gives a file a second name; or a copy, where it cannot be linked. False, with errno. */
bool folder_link(const char *from, const char *to);

/* With all that it holds, if it is there. It follows no link. False, with errno. */
bool folder_remove(const char *path);

#endif
