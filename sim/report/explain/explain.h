/* One job's story under each policy, read back from the folder that `compare -o` wrote. */
#ifndef REPORT_EXPLAIN_EXPLAIN_H
#define REPORT_EXPLAIN_EXPLAIN_H

#include "base/json.h"

/* For the policies in `labels`, or for all if it is empty. docs/explain.md lists the keys. */
const cJSON *explain_read(struct arena *arena, const char *folder, const char *job,
                          const text_list *labels, fsim_error *error);

/* For a terminal. */
const char *explain_text(struct arena *arena, const cJSON *story);

#endif
