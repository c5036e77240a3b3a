#include "report/files/jobs_csv.h"

#include "base/guard.h"
#include "metrics/group.h"
#include "report/files/runs_csv.h"

#include <string.h>

/* Jobs end out of order, so each row waits here for those before it. */
struct row {
    struct job_result result; /* its `job` is gone by the time that it is written */
    size_t job;
    int partition; /* of several, the one that it ran in */
    double gpu_hours, busy, lost;
    bool ended;
};

/* Rows are kept in pages, which are used again once written: most wait only briefly. */
enum { PAGE_ROWS = 256 };

struct jobs_csv {
    struct arena *arena;
    struct csv_writer *writer;
    const struct workload *workload;
    const struct csv_cell *endings, *classes, *users, *teams, *partitions;
    const size_t *row_numbers; /* by job; NULL if the jobs stand in file order */
    struct row **pages;
    VECTOR(struct row *) spare_pages;
    size_t written;
};

static const char *const COLUMNS[] = {"job_id",
                                      "submit",
                                      "start",
                                      "end",
                                      "wait",
                                      "gpus",
                                      "outcome",
                                      "cause",
                                      "user",
                                      "team",
                                      "partition",
                                      "class",
                                      "duration",
                                      "run",
                                      "wait_quota",
                                      "wait_capacity",
                                      "wait_restricted",
                                      "wait_fragmentation",
                                      "wait_order",
                                      "evictions",
                                      "expiries",
                                      "gpu_hours",
                                      "busy_gpu_hours",
                                      "lost_gpu_hours",
                                      "held",
                                      "left_waiting",
                                      NULL};

static const struct csv_cell *cells_of(struct arena *arena, const struct names *names)
{
    struct csv_cell *cells = NEW_ARRAY(arena, struct csv_cell, names_count(names));
    for (int i = 0; i < names_count(names); i++)
        cells[i] = csv_cell_create(arena, names_text(names, i));
    return cells;
}

/* Places have gaps where rows of the file are no jobs of their own. */
static const size_t *number_rows(struct arena *arena, const struct trace *trace)
{
    if (!trace->places)
        return NULL;
    size_t end = 0;
    for (size_t i = 0; i < trace->jobs.count; i++)
        end = trace->places[i] < end ? end : trace->places[i] + 1;
    struct arena *scratch = arena_child(arena);
    size_t *jobs_before = NEW_ARRAY(scratch, size_t, end + 1);
    size_t *numbers = NEW_ARRAY(arena, size_t, trace->jobs.count);
    for (size_t i = 0; i < trace->jobs.count; i++)
        jobs_before[trace->places[i] + 1] = 1;
    for (size_t place = 0; place < end; place++)
        jobs_before[place + 1] += jobs_before[place];
    for (size_t i = 0; i < trace->jobs.count; i++)
        numbers[i] = jobs_before[trace->places[i]];
    arena_destroy(scratch);
    return numbers;
}

struct jobs_csv *jobs_csv_begin(struct arena *arena, struct csv_writer *writer,
                                const struct workload *workload)
{
    const struct trace *trace = workload->trace;
    struct jobs_csv *jobs = NEW(arena, struct jobs_csv);
    *jobs = (struct jobs_csv){
        .arena = arena,
        .writer = writer,
        .workload = workload,
        .endings = ending_cells(arena),
        .classes = csv_cells_create(arena, CLASS_NAMES, CLASS_COUNT),
        .users = cells_of(arena, trace->users),
        .teams = cells_of(arena, trace->teams),
        .partitions = cells_of(arena, trace->partitions),
        .row_numbers = number_rows(arena, trace),
        .pages = NEW_ARRAY(arena, struct row *, trace->jobs.count / PAGE_ROWS + 1),
    };
    csv_put_row(writer, COLUMNS);
    return jobs;
}

static struct row *blank_page(struct jobs_csv *jobs)
{
    if (!jobs->spare_pages.count)
        return NEW_ARRAY(jobs->arena, struct row, PAGE_ROWS);
    return memset(jobs->spare_pages.items[--jobs->spare_pages.count], 0,
                  PAGE_ROWS * sizeof(struct row));
}

static struct row *row_at(struct jobs_csv *jobs, size_t number)
{
    struct row **page = &jobs->pages[number / PAGE_ROWS];
    if (!*page)
        *page = blank_page(jobs);
    return &(*page)[number % PAGE_ROWS];
}

static struct row *row_of(struct jobs_csv *jobs, size_t job)
{
    return row_at(jobs, jobs->row_numbers ? jobs->row_numbers[job] : job);
}

void jobs_csv_expect(struct jobs_csv *jobs, const struct stretch *stretch)
{
    const struct row *row = row_of(jobs, (size_t)stretch->job->index);
    __builtin_prefetch(&jobs->workload->trace->jobs.items[stretch->job->index]);
    __builtin_prefetch(&row->result);
    __builtin_prefetch(&row->result.waited[REASON_COUNT / 2]);
    __builtin_prefetch(&row->ended);
    __builtin_prefetch(stretch->pieces);
    __builtin_prefetch(stretch->devices);
}

void jobs_csv_add_stretch(struct jobs_csv *jobs, const struct stretch *stretch)
{
    struct row *row = row_of(jobs, (size_t)stretch->job->index);
    __builtin_prefetch(jobs->workload->trace->jobs.items[stretch->job->index].id);
    double ledger[ALLOCATED_ROWS] = {0};
    ledger_book_stretch(ledger, jobs->workload, stretch, (fsim_span){stretch->start, stretch->end});
    row->gpu_hours += ledger_allocated(ledger);
    row->busy += ledger[LEDGER_BUSY];
    row->lost += ledger[LEDGER_LOST];
}

static void put_owner(const struct jobs_csv *jobs, const struct job *job, int partition)
{
    csv_put_cell(jobs->writer, &jobs->users[job->user]);
    csv_put_cell(jobs->writer, &jobs->teams[job->team]);
    csv_put_cell(jobs->writer, &jobs->partitions[partition]);
    csv_put_cell(jobs->writer, &jobs->classes[job->job_class]);
}

static void write_row(const struct jobs_csv *jobs, const struct row *row)
{
    struct csv_writer *writer = jobs->writer;
    const struct job *job = &jobs->workload->trace->jobs.items[row->job];
    const struct job_result *result = &row->result;
    csv_put_text(writer, job->id);
    csv_put_time(writer, job->submit);
    csv_put_time(writer, result->first_start);
    csv_put_time(writer, result->end);
    csv_put_time(writer, result->ending == ENDED_NEVER_STARTED ? TIME_UNKNOWN : job_wait(result));
    csv_put_number(writer, job->gpus);
    csv_put_cell(writer, &jobs->endings[result->ending]);
    csv_put_text(writer, result->cause);
    put_owner(jobs, job,
              workload_partitions(jobs->workload, row->job) ? row->partition : job->partition);
    csv_put_time(writer, job->duration);
    csv_put_time(writer, result->run);
    for (int reason = 0; reason < REASON_COUNT; reason++)
        csv_put_time(writer, result->waited[reason]);
    csv_put_integer(writer, result->evictions);
    csv_put_integer(writer, result->releases);
    csv_put_rounded(writer, row->gpu_hours);
    csv_put_rounded(writer,
                    isnan(workload_signal(jobs->workload, row->job)) ? (double)NAN : row->busy);
    csv_put_rounded(writer, row->lost);
    csv_put_time(writer, result->arrived - job->submit);
    csv_put_text(writer, job->never_started ? "true" : "");
    csv_end_row(writer);
}

void jobs_csv_add_result(struct jobs_csv *jobs, const struct job_result *result)
{
    struct row *row = row_of(jobs, (size_t)result->job->index);
    row->result = *result;
    row->job = result->job->index;
    row->partition = result->job->partition;
    row->ended = true;
    while ((row = row_at(jobs, jobs->written))->ended) {
        write_row(jobs, row);
        if (++jobs->written % PAGE_ROWS == 0)
            PUSH(jobs->arena, jobs->spare_pages, jobs->pages[jobs->written / PAGE_ROWS - 1]);
    }
}

bool jobs_csv_finish(struct jobs_csv *jobs, fsim_error *error)
{
    ENSURE(jobs->written == jobs->workload->trace->jobs.count);
    return csv_writer_close(jobs->writer, error);
}
