/* Schedulers' files that no reader takes, known so that the error can say what to do instead. */
#ifndef TRACES_FORMATS_UNSUPPORTED_H
#define TRACES_FORMATS_UNSUPPORTED_H

#include "base/arena.h"

struct foreign_file {
    const char *what, *remedy;
};

/* By the start of its text; NULL if it is none of them. */
const struct foreign_file *foreign_file_of(struct arena *arena, const char *head);

/* Returns false. */
bool foreign_refuse(const struct foreign_file *file, const char *path, fsim_error *error);

#endif
