/* Within output_folder: how one set of files takes the place of another, and of nothing else. */
#ifndef BASE_REPLACEMENT_H
#define BASE_REPLACEMENT_H

#include "base/names.h"
#include "base/text.h"

struct output_folder {
    struct arena *arena;
    const char *path, *main_file, *manifest;
    const char *staging;   /* holds new/, and during the commit the earlier files */
    const char *kept;      /* all the earlier files, while the commit takes them apart */
    struct names *earlier; /* the files of the manifest that are still as written */
    text_list earlier_lines;
    text_list made; /* folders to remove again if they stay empty */
    int lock;
};

/* Clears away what a killed run left, and puts back a set that it had taken apart. */
bool replacement_begin(struct output_folder *folder, fsim_error *error);

/* Whether `name` stays within the folder, and is free or is the earlier set's. */
bool replacement_allows(struct arena *arena, const struct output_folder *folder, const char *name,
                        fsim_error *error);

/* Where a new file waits for the commit. */
const char *replacement_staged(struct arena *arena, const struct output_folder *folder,
                               const char *name);

/* Whenever it is killed, a whole set is in the folder, or else the earlier one is in `kept`. */
bool replacement_commit(struct output_folder *folder, fsim_error *error);

#endif
