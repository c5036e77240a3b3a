/* The MIG layouts that a policy chose, as nvidia-mig-parted reads them. */
#ifndef REPORT_FILES_MIG_PARTED_H
#define REPORT_FILES_MIG_PARTED_H

#include "base/output_folder.h"
#include "study/results/typed.h"

/* NULL if the policy carves nothing. */
char *mig_parted_text(struct arena *arena, const struct policy_result *policy);

/* LABEL/mig-parted.yaml, for each policy that has one. */
bool mig_parted_write(struct arena *arena, const struct output_folder *folder,
                      const struct results *results, fsim_error *error);

#endif
