/* The files of a comparison that stand beside its policies' folders. */
#ifndef CLI_RESULTS_FOLDER_H
#define CLI_RESULTS_FOLDER_H

#include "base/output_folder.h"
#include "report/showback.h"
#include "study/results/typed.h"

/* Writes them, with `page` as report.html, and commits the folder. */
bool results_folder_save(struct arena *arena, struct output_folder *folder,
                         const struct results *results, showback_list showbacks, const char *page,
                         fsim_error *error);

#endif
