/* What the runs' times say of how the dumps were taken. */
#include "base/error.h"
#include "traces/formats/sacct/sacct.h"

#include <string.h>

/* Fewer could be chance, or a job of scrontab, which runs again under its id. */
enum { LEAST_SHIFTED_JOBS = 3 };

static const fsim_time ZONE_STEP = 15 * FSIM_MINUTE, WIDEST_ZONE = 14 * FSIM_HOUR;

static bool share_id(const struct sacct_dump *dump, size_t first, size_t second)
{
    return first < dump->runs.count && second < dump->runs.count &&
           !strcmp(dump->runs.items[first].job.id, dump->runs.items[second].job.id);
}

static bool is_shifted_copy(const struct run *run, const struct run *copy)
{
    fsim_time shift = copy->job.submit - run->job.submit;
    return shift > 0 && shift <= WIDEST_ZONE && shift % ZONE_STEP == 0 &&
           run_begin(copy) - run_begin(run) == shift && run->job.duration == copy->job.duration &&
           run->job.state == copy->job.state && run->job.user == copy->job.user &&
           run->node_list == copy->node_list;
}

bool sacct_check_zones(const struct sacct_dump *dump, fsim_error *error)
{
    const struct run *runs = dump->runs.items;
    size_t shifted = 0;
    for (size_t i = 1; dump->reading->calendar.zoneless && i < dump->runs.count; i++) {
        bool is_pair = share_id(dump, i - 1, i) && !share_id(dump, i, i + 1) &&
                       !(i > 1 && share_id(dump, i - 2, i));
        if (!is_pair || !is_shifted_copy(&runs[i - 1], &runs[i]) || ++shifted < LEAST_SHIFTED_JOBS)
            continue;
        error_input(error,
                    "job %.100s and others are there twice, %s apart: the dumps' times are "
                    "in different zones",
                    runs[i].job.id,
                    duration_format(runs[i].job.submit - runs[i - 1].job.submit).text);
        error_remedy(error, "give --timezone the zone of the dates; or export every dump with "
                            "SLURM_TIME_FORMAT=%%s");
        return error_locate(error, dump->reading->trace->inputs.items[0].path, 0);
    }
    return true;
}
