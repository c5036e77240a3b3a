#include "report/files/timeline_csv.h"

static void put_mean(struct csv_writer *writer, const struct timeline_step *step, double amount)
{
    csv_put_rounded(writer, amount / time_in_hours(step->span.to - step->span.from));
}

static void write_step(struct csv_writer *writer, const struct timeline *timeline,
                       const struct timeline_step *step)
{
    csv_put_time(writer, step->span.from);
    csv_put_time(writer, step->span.to);
    csv_put_number(writer, gpus_as_number(timeline->installed));
    put_mean(writer, step, ledger_allocated(step->ledger));
    put_mean(writer, step, step->queued_gpus);
    put_mean(writer, step, step->queued_jobs);
    put_mean(writer, step, step->stranded_gpus);
    for (int row = 0; row < LEDGER_ROWS; row++)
        put_mean(writer, step, step->ledger[row]);
    csv_end_row(writer);
}

bool timeline_csv_write(struct csv_writer *writer, const struct timeline *timeline,
                        fsim_error *error)
{
    static const char *const FIRST[] = {"start",  "end",         "installed", "allocated",
                                        "queued", "queued_jobs", "stranded"};
    for (size_t i = 0; i < COUNT_OF(FIRST); i++)
        csv_put_text(writer, FIRST[i]);
    for (int row = 0; row < LEDGER_ROWS; row++)
        csv_put_text(writer, LEDGER_NAMES[row]);
    csv_end_row(writer);
    for (size_t i = 0; i < timeline->count; i++)
        write_step(writer, timeline, &timeline->steps[i]);
    return csv_writer_close(writer, error);
}
