#include "report/output_files.h"

#include "report/files/jobs_csv.h"
#include "report/files/runs_csv.h"
#include "report/files/timeline_csv.h"

/* They bound the size of the page. Most planners look into the baseline, which is their site. */
enum { BACKLOG_STEPS = 5000, BASELINE_BACKLOG_STEPS = 40000 };

struct recording {
    struct arena *arena, *lasting;
    const struct output_folder *folder;
    const char *label;
    struct record *record;
    struct jobs_csv *jobs;
    struct runs_csv runs;
    struct backlog_log *backlog;
};

struct records *records_create(struct arena *arena, const struct output_folder *folder,
                               size_t stacks)
{
    struct records *records = NEW(arena, struct records);
    *records = (struct records){folder, NEW_ARRAY(arena, struct record, stacks)};
    return records;
}

static struct csv_writer *open_file(const struct recording *recording, const char *name,
                                    fsim_error *error)
{
    struct arena *arena = recording->arena;
    struct output *output = output_folder_file(
        arena, recording->folder, arena_format(arena, "%s/%s", recording->label, name), error);
    return output ? csv_writer_create(arena, output) : NULL;
}

static void on_interval(void *context, fsim_span span, const struct fleet *fleet)
{
    const struct recording *recording = context;
    timeline_add_interval(recording->record->timeline, span, fleet);
    backlog_add_interval(recording->backlog, span, fleet);
}

static void on_queued(void *context, fsim_time now, const fsim_job *job, fsim_gpus gpus)
{
    const struct recording *recording = context;
    backlog_add_queued(recording->backlog, now, job, gpus);
}

static void on_held(void *context, fsim_time now, const piece_list *pieces, int sign)
{
    const struct recording *recording = context;
    backlog_add_held(recording->backlog, now, pieces, sign);
}

static void on_stretch(void *context, const struct stretch *stretch)
{
    struct recording *recording = context;
    jobs_csv_expect(recording->jobs, stretch);
    timeline_add_stretch(recording->record->timeline, stretch);
    node_map_add_stretch(recording->record->map, stretch);
    overhang_add_stretch(&recording->record->overhang, stretch);
    if (recording->record->bill)
        bill_add_stretch(recording->record->bill, stretch);
    jobs_csv_add_stretch(recording->jobs, stretch);
    runs_csv_add(&recording->runs, stretch);
}

static void on_job(void *context, const struct job_result *result)
{
    const struct recording *recording = context;
    wait_curve_add_job(&recording->record->waits, result);
    jobs_csv_add_result(recording->jobs, result);
}

static void on_left_waiting(void *context, const struct job_result *result)
{
    const struct recording *recording = context;
    jobs_csv_add_result(recording->jobs, result);
}

static struct record record_create(struct arena *arena, const struct comparison *comparison,
                                   const struct site *site)
{
    fsim_span window = comparison->window;
    struct timeline *timeline = timeline_create(arena, comparison->workload, site, window);
    return (struct record){
        timeline,
        node_map_create(arena, site, timeline),
        {window},
        {comparison->workload->trace, window},
        bill_create(arena, comparison->workload, site, window, comparison->study->price)};
}

static bool begin(void *context, const struct comparison *comparison, size_t stack,
                  const struct site *site, struct arena *lasting, struct arena *passing,
                  struct observer *observer, fsim_error *error)
{
    const struct records *records = context;
    const struct workload *workload = comparison->workload;
    struct recording *recording = NEW(passing, struct recording);
    *recording = (struct recording){passing, lasting, records->folder,
                                    comparison->policy_set->stacks.items[stack].label,
                                    &records->by_stack[stack]};
    *recording->record = record_create(lasting, comparison, site);
    struct csv_writer *jobs = open_file(recording, "jobs.csv", error);
    struct csv_writer *runs = jobs ? open_file(recording, "runs.csv", error) : NULL;
    if (!runs)
        return false;
    recording->jobs = jobs_csv_begin(passing, jobs, workload);
    recording->runs = runs_csv_begin(passing, runs, workload->trace, site);
    recording->backlog = backlog_begin(passing, site, recording->record->timeline,
                                       stack ? BACKLOG_STEPS : BASELINE_BACKLOG_STEPS);
    *observer = (struct observer){recording,       on_interval, on_stretch, on_job,
                                  on_left_waiting, on_queued,   on_held};
    return true;
}

static bool finish(const struct observer *observer, fsim_error *error)
{
    const struct recording *recording = observer->context;
    recording->record->backlog = backlog_finish(recording->lasting, recording->backlog);
    if (!csv_writer_close(recording->runs.writer, error) ||
        !jobs_csv_finish(recording->jobs, error))
        return false;
    struct csv_writer *timeline = open_file(recording, "timeline.csv", error);
    return timeline && timeline_csv_write(timeline, recording->record->timeline, error);
}

struct recorder records_recorder(struct records *records)
{
    return (struct recorder){records, begin, finish};
}
