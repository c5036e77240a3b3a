/* Ids that a spreadsheet or pandas took for numbers. A point in one would make a step of a job. */
#ifndef TRACES_FORMATS_SACCT_IDS_H
#define TRACES_FORMATS_SACCT_IDS_H

#include "traces/formats/sacct/columns.h"

/* All zeroes at the top of a file. */
struct id_mender {
    text_buffer last_job;
    bool was_plain; /* that id was written as sacct does */
};

/* Makes the job 7.0 the job 7. False for a job such as 9.77E+05, whose id is lost. */
bool sacct_mend_ids(struct arena *arena, struct id_mender *mender, struct sacct_row *row,
                    fsim_error *error);

#endif
