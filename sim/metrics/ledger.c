#include "metrics/ledger.h"

const char *const LEDGER_NAMES[LEDGER_ROWS] = {
    "busy",
    "idle_interactive",
    "idle_serving",
    "idle_unused_gpus",
    "idle_data_wait",
    "idle_other",
    "unmeasured",
    "overhead",
    "lost",
    "down",
    "free_fragmentation",
    "free_order",
    "free_restricted",
    "free_quota",
    "free_capacity",
    "free_no_demand",
};

const char *const REASON_NAMES[REASON_COUNT] = {"quota", "capacity", "restricted", "fragmentation",
                                                "order"};

const enum ledger_row REASON_ROWS[REASON_COUNT] = {LEDGER_FREE_QUOTA, LEDGER_FREE_CAPACITY,
                                                   LEDGER_FREE_RESTRICTED,
                                                   LEDGER_FREE_FRAGMENTATION, LEDGER_FREE_ORDER};

#define HOURS_A_MILLISECOND (1 / (double)FSIM_HOUR)

/* CPUs this busy, in percent, beside idle GPUs are taken for the bottleneck. */
#define CPU_BOUND 80

/* The recorded milliseconds of whole use between two positions. A mean that is more than the
 * non-idle time can hold spills into the idle spans, so that the total stays as measured. */
static double busy_between(const struct recorded_run *recording, double signal, double from,
                           double to)
{
    if (!recording->idle.count)
        return signal * (to - from);
    double active_share = recording_active_share(recording);
    double idle = recording_idle_between(recording, from, to);
    if (signal > active_share)
        return to - from - idle + idle * (signal - active_share) / (1 - active_share);
    return signal > 0 ? (to - from - idle) * signal / active_share : 0;
}

static double take(double *rest, double wanted)
{
    double taken = wanted < *rest ? wanted : *rest;
    *rest -= taken;
    return taken;
}

static void book_idle_batch(double *rows, const struct trace *trace, const struct stretch *stretch,
                            double allocated, double idle)
{
    const fsim_job *job = stretch->job;
    double used = trace_figure(trace, job->index, FIGURE_GPUS_USED);
    double io_wait = trace_figure(trace, job->index, FIGURE_IO_WAIT);
    double held = gpus_as_number(job->held_gpus);
    if (job->names_slice)
        used *= held / trace->jobs.items[job->index].gpus;
    if (used < held)
        rows[LEDGER_IDLE_UNUSED_GPUS] += take(&idle, allocated * (1 - used / held));
    if (!isnan(io_wait))
        rows[LEDGER_IDLE_DATA_WAIT] +=
            take(&idle, allocated * fmax(io_wait / 100 - stretch->stall_saved, 0) /
                            fmax(1 - stretch->stall_saved, 1e-9));
    else if (trace_figure(trace, job->index, FIGURE_CPU_UTIL) >= CPU_BOUND)
        rows[LEDGER_IDLE_DATA_WAIT] += take(&idle, idle);
    rows[LEDGER_IDLE_OTHER] += idle;
}

static double position_at(const struct stretch *stretch, fsim_time time)
{
    return recording_advance(&stretch->recording, stretch->pace, stretch->from,
                             (double)(time - stretch->work_start));
}

/* `allocated` is the GPU-hours of `span`, less its overhead. The work in it was kept. */
static void book_work(double *rows, const struct workload *workload, const struct stretch *stretch,
                      fsim_span span, bool to_the_end, double allocated)
{
    const fsim_job *job = stretch->job;
    double signal = workload_signal(workload, job->index);
    if (isnan(signal)) {
        rows[LEDGER_UNMEASURED] += allocated;
        return;
    }
    double from =
        span.from == stretch->work_start ? stretch->from : position_at(stretch, span.from);
    double to = to_the_end ? stretch->kept : position_at(stretch, span.to);
    double idle = allocated;
    rows[LEDGER_BUSY] +=
        take(&idle, busy_between(&stretch->recording, signal, from, fmax(from, to)) *
                        stretch->kernel_scale * gpus_as_number(job->gpus) * HOURS_A_MILLISECOND);
    if (job->job_class == FSIM_BATCH)
        book_idle_batch(rows, workload->trace, stretch, allocated, idle);
    else
        rows[job->job_class == FSIM_SERVING ? LEDGER_IDLE_SERVING : LEDGER_IDLE_INTERACTIVE] +=
            idle;
}

static fsim_time time_of_last_kept_work(const struct stretch *stretch)
{
    if (stretch->kept >= stretch->to)
        return stretch->end;
    double kept =
        recording_wall_time(&stretch->recording, stretch->pace, stretch->from, stretch->kept);
    return time_min(stretch->work_start + (fsim_time)(kept + 0.5), stretch->end);
}

static double length_within(fsim_span window, fsim_time from, fsim_time to)
{
    fsim_span part = span_overlap(window, (fsim_span){from, to});
    return (double)(part.to - part.from);
}

void ledger_book_stretch(double *rows, const struct workload *workload,
                         const struct stretch *stretch, fsim_span window)
{
    double rate = (double)stretch->gpus * (HOURS_A_MILLISECOND / (double)FSIM_GPU);
    fsim_time kept_until = time_of_last_kept_work(stretch);
    rows[LEDGER_OVERHEAD] += rate * length_within(window, stretch->start, stretch->work_start);
    rows[LEDGER_LOST] += rate * length_within(window, kept_until, stretch->end);
    fsim_span work = span_overlap(window, (fsim_span){stretch->work_start, kept_until});
    double allocated = rate * (double)(work.to - work.from);
    if (allocated == 0)
        return;
    if (stretch->spread > 1)
        rows[LEDGER_OVERHEAD] += take(&allocated, allocated - allocated / stretch->spread);
    book_work(rows, workload, stretch, work, work.to == kept_until, allocated);
}

void ledger_book_fleet(double *rows, const struct fleet *fleet, fsim_gpus installed,
                       fsim_time length)
{
    static const enum reason BY_ROW[REASON_COUNT] = {
        REASON_FRAGMENTATION, REASON_ORDER, REASON_RESTRICTED, REASON_QUOTA, REASON_CAPACITY};
    double hours = (double)length * (HOURS_A_MILLISECOND / (double)FSIM_GPU);
    fsim_gpus free = installed - fleet->allocated - fleet->down;
    rows[LEDGER_DOWN] += (double)fleet->down * hours;
    for (int i = 0; fleet->waiting && i < REASON_COUNT; i++) {
        fsim_gpus wanted = time_min(fleet->wanted[BY_ROW[i]], free);
        rows[LEDGER_FREE_FRAGMENTATION + i] += (double)wanted * hours;
        free -= wanted;
    }
    rows[LEDGER_FREE_NO_DEMAND] += (double)free * hours;
}

double ledger_allocated(const double *rows)
{
    double allocated = 0;
    for (int row = 0; row < ALLOCATED_ROWS; row++)
        allocated += rows[row];
    return allocated;
}
