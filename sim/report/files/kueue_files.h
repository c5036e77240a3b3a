/* A policy's changes to an imported Kueue, as files that kubectl takes. */
#ifndef REPORT_FILES_KUEUE_FILES_H
#define REPORT_FILES_KUEUE_FILES_H

#include "base/output_folder.h"
#include "study/results/typed.h"

/* LABEL/kueue/, for each policy that has any. */
bool kueue_files_write(struct arena *arena, const struct output_folder *folder,
                       const struct results *results, fsim_error *error);

#endif
