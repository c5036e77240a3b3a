/* Booking each job to periods: its wait to that of its submit, and its run to those that it spans.
 */
#include "base/error.h"
#include "metrics/ledger.h"
#include "study/inspect/group.h"
#include "study/trend/trend.h"

#include <stdlib.h>

enum { MOST_PERIODS = 1000 };

/* Teams come and go, so they are ranked by what they held in the last few periods. */
enum { RECENT_PERIODS = 3 };

struct account {
    struct use_group submitted;
    double left_waiting, still_queued;
    double held, measured, busy, serving_idle; /* GPU-hours */
    double idle_cost;                          /* NAN once some idle time has no price */
};

/* A recorded stretch of one period. */
struct part {
    fsim_span span;
    size_t period;
};

struct books {
    struct arena *arena;
    struct trend *trend;
    const struct trace *trace;
    struct use_reader *reader;
    struct recorded_waits waits;
    VECTOR(struct part) parts;
    size_t teams;
    struct account **accounts; /* by period: each team's, or NULL, and then the site's */
    bool has_prices;
};

static bool cut_periods(struct arena *arena, struct books *books, fsim_error *error)
{
    struct trend *trend = books->trend;
    const struct period_rule *rule = &trend->subject->rule;
    const span_list *recorded = &trend->subject->recorded;
    for (fsim_time at = recorded->items->from; at < recorded->items[recorded->count - 1].to;) {
        struct trend_period period = {.span = period_around(rule, at)};
        period.label = period_label(arena, rule, period.span.from, trend->periods.count + 1);
        for (size_t i = 0; i < recorded->count; i++) {
            fsim_span span = span_overlap(recorded->items[i], period.span);
            if (span.to > span.from)
                PUSH(books->arena, books->parts, (struct part){span, trend->periods.count});
            period.recorded += span.to - span.from;
        }
        /* A day's end is often typed as 23:59. */
        period.whole = period.span.to - period.span.from - period.recorded <= FSIM_MINUTE;
        PUSH(arena, trend->periods, period);
        at = period.span.to;
        if (trend->periods.count > MOST_PERIODS) {
            error_input(error, "the record has over %d %ss", MOST_PERIODS, period_noun(rule));
            return error_remedy(error, "give a longer --by, or a --window");
        }
    }
    return true;
}

/* The first that ends after that time; past the last if none does. */
static const struct part *part_after(const struct books *books, fsim_time time)
{
    size_t low = 0;
    for (size_t high = books->parts.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (books->parts.items[middle].span.to > time)
            high = middle;
        else
            low = middle + 1;
    }
    return books->parts.items + low;
}

static const struct part *part_of_submit(const struct books *books, const struct job *job)
{
    const struct part *part = part_after(books, job->submit);
    bool found = part < books->parts.items + books->parts.count;
    return found && part->span.from <= job->submit ? part : NULL;
}

static struct account **slot_of(const struct books *books, size_t period, size_t team)
{
    return &books->accounts[period * (books->teams + 1) + team];
}

/* The team's, or the site's. */
static struct account *account_of(const struct books *books, const struct part *part,
                                  const struct job *job, int of_site)
{
    struct account **slot =
        slot_of(books, part->period, of_site ? books->teams : (size_t)job->team);
    if (!*slot)
        *slot = NEW(books->arena, struct account);
    return *slot;
}

static void book_submit(const struct books *books, size_t index, const struct job_use *use)
{
    const struct job *job = &books->trace->jobs.items[index];
    const struct part *part = part_of_submit(books, job);
    for (int of_site = 0; part && of_site < 2; of_site++) {
        struct account *account = account_of(books, part, job, of_site);
        if (!job->never_started)
            use_group_add_job(&account->submitted, books->trace, index, use,
                              books->waits.by_job[index]);
        account->left_waiting += job->never_started;
        account->still_queued += job->never_started && job->unfinished;
    }
}

static void book_run(struct books *books, size_t index, const struct job_use *use)
{
    const struct job *job = &books->trace->jobs.items[index];
    fsim_time start = job->start == TIME_UNKNOWN ? job_arrival(job) : job->start;
    fsim_span run = {start, start + job->duration};
    bool measured = !isnan(use->busy);
    double price = books->trend->subject->price;
    if (measured && isnan(price))
        price = use_price_of_job(books->reader, index);
    books->has_prices |= !isnan(price);
    for (const struct part *part = part_after(books, run.from);
         part < books->parts.items + books->parts.count && part->span.from < run.to; part++) {
        fsim_span held = span_overlap(run, part->span);
        double hours = trace_job_gpus(books->trace, job) * time_in_hours(held.to - held.from);
        double idle = hours * (1 - use->busy);
        for (int of_site = 0; of_site < 2; of_site++) {
            struct account *account = account_of(books, part, job, of_site);
            account->held += hours;
            account->measured += measured ? hours : 0;
            account->busy += measured ? hours * use->busy : 0;
            if (idle > 0 && job->job_class == FSIM_SERVING)
                account->serving_idle += idle;
            else if (idle > 0)
                account->idle_cost += idle * price;
        }
    }
}

static void rank_waits(const struct books *books)
{
    for (size_t i = 0; i < books->waits.sorted.count; i++) {
        const struct waiter *at = &books->waits.sorted.items[i];
        const struct part *part = part_of_submit(books, at->job);
        for (int of_site = 0; part && of_site < 2; of_site++)
            use_group_rank_wait(&account_of(books, part, at->job, of_site)->submitted, at->wait);
    }
}

static struct trend_group group_of(const struct books *books, const struct account *account,
                                   const struct trend_period *period)
{
    struct use_result submitted = use_group_result(&account->submitted, NAN);
    double hours = time_in_hours(period->recorded);
    /* With no starts, nobody knows how much was held at a time. */
    double hours_known = books->trend->has_starts ? hours : (double)NAN;
    double busy = account->measured > 0 ? account->busy : (double)NAN;
    double idle = account->measured - busy;
    double cost = books->has_prices && !isnan(busy) ? account->idle_cost : (double)NAN;
    struct trend_group group = {
        .figures = {
            [TREND_JOBS] = submitted.figures[USE_JOBS],
            [TREND_LEFT_WAITING] = account->left_waiting,
            [TREND_STILL_QUEUED] = account->still_queued,
            [TREND_GPU_HOURS] = submitted.figures[USE_GPU_HOURS],
            [TREND_DEMAND] = submitted.figures[USE_GPU_HOURS] / hours,
            [TREND_ALLOCATED_GPUS] = account->held / hours_known,
            [TREND_ALLOCATION] = account->held / hours_known / books->trend->gpus,
            [TREND_ALLOCATED_HOURS] = account->held,
            [TREND_UNMEASURED_HOURS] = account->held - account->measured,
            [TREND_COVERAGE] = account->measured / account->held,
            [TREND_BUSY] = busy / account->measured,
            [TREND_UTILIZATION] = busy / hours_known / books->trend->gpus,
            [TREND_BUSY_HOURS] = busy,
            [TREND_IDLE_HOURS] = idle,
            [TREND_SERVING_IDLE_HOURS] = isnan(busy) ? busy : account->serving_idle,
            [TREND_IDLE_GPUS] = fdim(idle, account->serving_idle) / hours,
            [TREND_IDLE_COST] = cost,
            [TREND_IDLE_COST_A_DAY] = cost / hours * 24,
        }};
    for (int i = 0; i <= TREND_WAIT_MAX - TREND_WAIT_MEAN; i++)
        group.figures[TREND_WAIT_MEAN + i] = submitted.figures[USE_WAIT_MEAN + i];
    for (int i = 0; i < TREND_FIGURES && !period->recorded; i++)
        group.figures[i] = NAN;
    return group;
}

struct ranked_team {
    size_t number;
    double hours;
    bool appears;
};

static int largest_first(const void *first, const void *second)
{
    const struct ranked_team *a = first;
    const struct ranked_team *b = second;
    if (a->hours != b->hours)
        return a->hours > b->hours ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

static void close_books(struct arena *arena, const struct books *books)
{
    struct trend *trend = books->trend;
    VECTOR(struct ranked_team) teams = {0};
    for (size_t team = 0; team < books->teams; team++) {
        struct ranked_team ranked = {team};
        for (size_t i = 0; i < trend->periods.count; i++) {
            const struct account *account = *slot_of(books, i, team);
            if (account && i + RECENT_PERIODS >= trend->periods.count)
                ranked.hours += account->held;
            ranked.appears |= account != NULL;
        }
        if (ranked.appears)
            PUSH(books->arena, teams, ranked);
    }
    if (teams.count)
        qsort(teams.items, teams.count, sizeof *teams.items, largest_first);
    for (size_t i = 0; i < teams.count; i++)
        PUSH(arena, trend->teams,
             text_valid(arena, names_text(books->trace->teams, (int)teams.items[i].number)));
    for (size_t i = 0; i < trend->periods.count; i++) {
        struct trend_period *period = &trend->periods.items[i];
        const struct account *site = *slot_of(books, i, books->teams);
        period->overall = group_of(books, site ? site : &(struct account){0}, period);
        period->teams = NEW_ARRAY(arena, const struct trend_group *, teams.count);
        for (size_t j = 0; j < teams.count; j++) {
            const struct account *account = *slot_of(books, i, teams.items[j].number);
            if (!account)
                continue;
            struct trend_group *group = NEW(arena, struct trend_group);
            *group = group_of(books, account, period);
            group->name = trend->teams.items[j];
            period->teams[j] = group;
        }
    }
}

bool trend_account(struct arena *arena, struct trend *trend, fsim_error *error)
{
    const struct trend_subject *subject = trend->subject;
    struct books books = {arena_child(arena), trend, subject->trace,
                          .teams = (size_t)names_count(subject->trace->teams)};
    if (!cut_periods(arena, &books, error))
        return false;
    struct inspection whole = {subject->trace, subject->cluster, subject->signal, WHOLE_TRACE};
    books.reader = use_reader_create(books.arena, &whole);
    books.waits = inspect_waits(books.arena, &whole);
    books.accounts =
        NEW_ARRAY(books.arena, struct account *, trend->periods.count * (books.teams + 1));
    for (size_t i = 0; i < books.trace->jobs.count; i++) {
        struct job_use use = use_of_job(books.reader, i);
        book_submit(&books, i, &use);
        if (use.gpu_hours > 0)
            book_run(&books, i, &use);
    }
    rank_waits(&books);
    close_books(arena, &books);
    arena_destroy(books.arena);
    return true;
}
