/* Every GPU-second in one row, and every second of waiting under one reason. */
#include "reference/state.h"

static double hours_within(const struct plain *plain, fsim_time from, fsim_time to)
{
    fsim_span window = plain->in->window;
    return time_in_hours(time_max(time_min(to, window.to) - time_max(from, window.from), 0));
}

/* Moves up to `wanted` from what is left into a row. */
static void book(struct plain *plain, enum ledger_row row, double *left, double wanted)
{
    plain->record.ledger[row] += fmin(*left, wanted);
    *left -= fmin(*left, wanted);
}

/* The signal is spread evenly over the non-idle time; what that cannot hold, over the rest. */
static double busy_hours(const struct plain *plain, const struct plain_job *job, double from,
                         double to)
{
    double percent = plain_figure(plain, job, plain->in->signal);
    double length = (double)job->length;
    double all_idle = plain_idle_between(job, 0, length);
    double when_active = plain_while_active(job, percent, 0);
    double spilt = percent / 100 * length - when_active * (length - all_idle);
    double idle = plain_idle_between(job, from, to);
    double busy = (to - from - idle) * when_active + (idle > 0 ? spilt * idle / all_idle : 0);
    return busy * plain_kernel_scale(plain, job, job->spot.way) * gpus_as_number(job->gpus) /
           (double)FSIM_HOUR;
}

static void book_idle_batch(struct plain *plain, const struct plain_job *job, double allocated,
                            double idle)
{
    double held = job->slice ? job->row->gpus : gpus_as_number(job->spot.way->gpus);
    double unused = 1 - plain_figure(plain, job, FIGURE_GPUS_USED) / held;
    double io_wait = plain_figure(plain, job, FIGURE_IO_WAIT);
    if (isnan(io_wait))
        io_wait = plain_figure(plain, job, FIGURE_CPU_UTIL) >= 80 ? 100 : 0;
    book(plain, LEDGER_IDLE_UNUSED_GPUS, &idle, unused > 0 ? allocated * unused : 0);
    book(plain, LEDGER_IDLE_DATA_WAIT, &idle, allocated * io_wait / 100);
    book(plain, LEDGER_IDLE_OTHER, &idle, idle);
}

static void book_work(struct plain *plain, const struct plain_job *job, fsim_time until,
                      double allocated)
{
    fsim_span window = plain->in->window;
    double left = allocated;
    if (isnan(plain_figure(plain, job, plain->in->signal))) {
        book(plain, LEDGER_UNMEASURED, &left, left);
        return;
    }
    book(plain, LEDGER_BUSY, &left,
         busy_hours(plain, job, plain_position_at(job, window.from),
                    plain_position_at(job, time_min(until, window.to))));
    if (job->row->job_class == FSIM_BATCH)
        book_idle_batch(plain, job, allocated, left);
    else
        book(plain,
             job->row->job_class == FSIM_SERVING ? LEDGER_IDLE_SERVING : LEDGER_IDLE_INTERACTIVE,
             &left, left);
}

void plain_book_stay(struct plain *plain, const struct plain_job *job, double kept, bool loses)
{
    double *ledger = plain->record.ledger;
    double gpus = gpus_as_number(job->spot.way->gpus);
    fsim_time restarted = time_min(job->work_start, plain->now);
    fsim_time until = loses ? plain_time_at(job, kept) : plain->now;
    double working = gpus * hours_within(plain, restarted, until);
    ledger[LEDGER_OVERHEAD] += gpus * hours_within(plain, job->stay.start, restarted);
    ledger[LEDGER_OVERHEAD] += working - working / job->spot.spread;
    ledger[LEDGER_LOST] += gpus * hours_within(plain, until, plain->now);
    if (working > 0)
        book_work(plain, job, until, working / job->spot.spread);
}

static enum reason reason_of(const struct plain *plain, const struct rooms *rooms,
                             const struct plain_job *job)
{
    if (job->state == RECONFIGURING)
        return REASON_ORDER;
    uint64_t ways = job->state == CLAIMING ? ~UINT64_C(0) : plain_gate(plain, job).allowed;
    fsim_gpus free = 0;
    fsim_gpus usable = 0;
    for (int node = 0; node < plain->node_count; node++) {
        fsim_gpus here = plain_room_free(plain, &rooms->of[node], node);
        free += here;
        usable += here && plain_may_use(plain, job, node) ? here : 0;
    }
    struct spot spot;
    return !ways                                               ? REASON_QUOTA
           : free < job->ask                                   ? REASON_CAPACITY
           : usable < job->ask                                 ? REASON_RESTRICTED
           : !plain_place_best(plain, rooms, job, ways, &spot) ? REASON_FRAGMENTATION
                                                               : REASON_ORDER;
}

/* The GPUs of draining nodes that it holds, and that so are not down yet. */
static double still_held(const struct plain *plain, const struct plain_job *job)
{
    double gpus = 0;
    for (int i = 0; i < job->spot.count; i++) {
        const struct part *part = &job->spot.parts[i];
        if (plain->down[part->node] && job->state == RUNNING)
            gpus += part->whole + gpus_as_number(part->share);
        else if (plain->down[part->node] && job->state == RECONFIGURING)
            gpus += fmin(job->reconfiguring, fmax(part->whole, 1));
    }
    return gpus;
}

static void book_free(struct plain *plain, const double *wanted, double hours)
{
    double left = 0;
    for (int node = 0; node < plain->node_count; node++)
        *(plain->down[node] ? &plain->record.ledger[LEDGER_DOWN] : &left) +=
            plain->nodes[node].gpus * hours;
    EACH_JOB (plain, job) {
        plain->record.ledger[LEDGER_DOWN] -= still_held(plain, job) * hours;
        left += still_held(plain, job) * hours;
    }
    EACH_JOB (plain, job) {
        left -= job->state == RUNNING ? gpus_as_number(job->spot.way->gpus) * hours : 0;
        book(plain, LEDGER_DOWN, &left,
             job->state == RECONFIGURING ? job->reconfiguring * hours : 0);
    }
    book(plain, LEDGER_FREE_FRAGMENTATION, &left, wanted[REASON_FRAGMENTATION] * hours);
    book(plain, LEDGER_FREE_ORDER, &left, wanted[REASON_ORDER] * hours);
    book(plain, LEDGER_FREE_RESTRICTED, &left, wanted[REASON_RESTRICTED] * hours);
    book(plain, LEDGER_FREE_QUOTA, &left, wanted[REASON_QUOTA] * hours);
    book(plain, LEDGER_FREE_CAPACITY, &left, wanted[REASON_CAPACITY] * hours);
    book(plain, LEDGER_FREE_NO_DEMAND, &left, left);
}

void plain_book_interval(struct plain *plain, fsim_time until)
{
    double hours = hours_within(plain, plain->now, until);
    double wanted[REASON_COUNT] = {0};
    struct rooms rooms;
    plain_rooms_real(plain, &rooms);
    EACH_JOB (plain, job) {
        if (job->original || (!plain_waits(job) && job->state != RECONFIGURING))
            continue;
        enum reason reason = reason_of(plain, &rooms, job);
        job->story->waited[reason] += until - plain->now;
        wanted[reason] += gpus_as_number(plain_waits(job) ? job->ask : job->spot.way->gpus);
    }
    book_free(plain, wanted, hours);
    if (hours > 0)
        plain->record.stranded_gpu_hours += plain_stranded_gpus(plain, &rooms) * hours;
}
