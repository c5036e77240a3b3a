/* Running a sweep's cells, and keeping each in a file that is named by its key. */
#ifndef STUDY_SWEEP_CELLS_H
#define STUDY_SWEEP_CELLS_H

#include "study/run/compare.h"
#include "study/sweep/grid.h"

/* Every `count`th distinct cell, from number `index` on. {0, 1} is all of them. */
struct shard {
    size_t index, count;
};

typedef VECTOR(struct cell *) cell_list;

/* Makes the place for the cells of an output folder, and gives it; NULL on failure. */
const char *cells_folder(struct arena *arena, const char *output, fsim_error *error);

/* Takes up the shard's cells that `folder` holds, and gives those that are still to run. A file
 * that is damaged counts as absent. `folder` may be NULL. */
cell_list cells_resume(struct arena *arena, struct grid *grid, struct shard shard,
                       const char *folder);

/* Each cell is kept as soon as it is done. `folder` and `progress` may be NULL. */
bool cells_run(struct arena *arena, const struct grid *grid, const cell_list *cells,
               const char *folder, int threads, const struct progress *progress, fsim_error *error);

#endif
