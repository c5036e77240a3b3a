#include "traces/formats/sacct/ids.h"

#include "base/error.h"
#include "traces/table/cell.h"

#include <string.h>

/* A cell that sacct leaves empty in steps; NULL if the export has no such column. */
static const char *jobs_own_cell(const struct sacct_row *row)
{
    static const enum sacct_field FIELDS[] = {SACCT_USER, SACCT_PARTITION, SACCT_LIMIT,
                                              SACCT_LIMIT_RAW, SACCT_REQ_TRES};
    for (size_t i = 0; i < COUNT_OF(FIELDS); i++)
        if (row->cells[FIELDS[i]])
            return row->cells[FIELDS[i]];
    return NULL;
}

/* For an id with a point. Someone may have filled in a step's cells from its job's. */
static bool is_job(const struct id_mender *mender, const struct sacct_row *row, const char *id)
{
    size_t length = strcspn(id, ".");
    bool follows_job =
        mender->last_job.count == length && length && !memcmp(mender->last_job.items, id, length);
    bool is_float = id[cell_id_length(id)];
    const char *own = jobs_own_cell(row);
    if (own)
        return *own && !(follows_job && (mender->was_plain || !is_float));
    return !follows_job && !mender->was_plain && (is_float || strstr(id, "E+"));
}

static const char *whole_id(struct arena *arena, const char *id)
{
    size_t length = cell_id_length(id);
    return id[length] ? arena_text_n(arena, id, length) : id;
}

bool sacct_mend_ids(struct arena *arena, struct id_mender *mender, struct sacct_row *row,
                    fsim_error *error)
{
    const char **id = &row->cells[row->cells[SACCT_ID] ? SACCT_ID : SACCT_RAW_ID];
    bool plain = !strchr(*id, '.');
    if (!plain && ((*id)[strspn(*id, "0123456789.Ee+")] || !is_job(mender, row, *id)))
        return true;
    const char *whole = whole_id(arena, *id);
    if (strchr(whole, '.')) {
        error_input(error, "JobID: '%.100s' is a step's id, in the row of a job", *id);
        return error_remedy(error, "if a spreadsheet rewrote it, import the column there as text");
    }
    mender->was_plain = plain;
    mender->last_job.count = 0;
    text_append_n(arena, &mender->last_job, whole, strlen(whole));
    *id = whole;
    if (row->cells[SACCT_RAW_ID])
        row->cells[SACCT_RAW_ID] = whole_id(arena, row->cells[SACCT_RAW_ID]);
    return true;
}
