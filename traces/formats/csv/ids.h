/* Keeping the ids of a table's jobs distinct. */
#ifndef TRACES_FORMATS_CSV_IDS_H
#define TRACES_FORMATS_CSV_IDS_H

#include "traces/trace.h"

/* All zeroes at first. While ids ascend they cannot repeat, and none is looked up. */
struct job_ids {
    struct names *seen; /* numbered as the jobs */
    VECTOR(int) repeats;
    size_t renamed, merged;
};

/* Settles the id of the trace's last job. One that is taken gets #2, #3 and so on; but a row that
 * only repeats an earlier one is merged into it, and the job is removed. */
void job_ids_admit(struct arena *arena, struct job_ids *ids, struct trace *trace, size_t row);

#endif
