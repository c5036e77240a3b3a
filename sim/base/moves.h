/* Renaming several files as one step. */
#ifndef BASE_MOVES_H
#define BASE_MOVES_H

#include "base/arena.h"

struct move {
    const char *from, *to;
};

typedef VECTOR(struct move) move_list;

/* In order, with signals held back meanwhile. If one fails, those before it are undone. */
bool moves_make(const move_list *moves, fsim_error *error);

#endif
