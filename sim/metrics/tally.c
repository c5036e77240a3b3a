#include "metrics/tally.h"

#include "base/guard.h"
#include "metrics/waits.h"
#include "traces/transform/work.h"

#include <string.h>

/* The jobs that are in the same group of every dimension. Each job is added to one cell, and the
 * cells to the groups at the end. */
struct cell {
    int in[DIMENSIONS];
    struct group group;
};

enum { RECENT_BITS = 12 };

const char *const MODELLED_NAMES[MODELLED_WAYS] = {"part_of_gpu", "placement", "gpu_model",
                                                   "storage"};

struct tallying {
    struct arena *arena;
    const struct workload *workload;
    const struct site *site;
    fsim_span window;
    struct totals totals;

    struct names *cell_numbers;
    VECTOR(struct cell) cells;
    struct recent {
        uint64_t owner, kind;
        size_t cell;
    } recent[1 << RECENT_BITS]; /* a cache in front of `cell_numbers` */
    VECTOR(struct wait) waits;
};

struct tallying *tally_create(struct arena *arena, const struct workload *workload,
                              const struct site *site, fsim_span window)
{
    struct tallying *tally = NEW(arena, struct tallying);
    *tally = (struct tallying){
        arena, workload, site, window, {site->gpus, site->node_count}, names_create(arena)};
    return tally;
}

static size_t find_cell(struct tallying *tally, const fsim_job *job)
{
    int in[DIMENSIONS] = {job->team,
                          job->user,
                          job->partition,
                          (int)job->job_class,
                          size_class_of(job->gpus),
                          job->held_model + 1};
    size_t cell = (size_t)names_add_n(tally->cell_numbers, in, sizeof in);
    if (cell == tally->cells.count) {
        PUSH(tally->arena, tally->cells, (struct cell){{0}});
        memcpy(tally->cells.items[cell].in, in, sizeof in);
    }
    return cell;
}

static size_t cell_of(struct tallying *tally, const fsim_job *job)
{
    uint64_t owner = (uint64_t)job->team << 32 | (uint64_t)job->user;
    uint64_t kind = (uint64_t)job->partition << 32 | (uint64_t)(job->held_model + 1) << 16 |
                    (uint64_t)size_class_of(job->gpus) << 8 | ((uint64_t)job->job_class + 1);
    uint64_t hash = (owner * UINT64_C(0x9e3779b97f4a7c15) + kind) * UINT64_C(0xff51afd7ed558ccd);
    struct recent *recent = &tally->recent[hash >> (64 - RECENT_BITS)];
    if (recent->owner != owner || recent->kind != kind)
        *recent = (struct recent){owner, kind, find_cell(tally, job)};
    return recent->cell;
}

static void on_interval(void *context, fsim_span span, const struct fleet *fleet)
{
    struct tallying *tally = context;
    span = span_overlap(span, tally->window);
    ENSURE(fleet->allocated + fleet->down <= tally->totals.installed);
    ledger_book_fleet(tally->totals.ledger, fleet, tally->totals.installed, span.to - span.from);
    tally->totals.stranded_gpu_hours +=
        fleet->stranded * (double)(span.to - span.from) * (1 / (double)FSIM_HOUR);
}

static void book_modelled(struct tallying *tally, const struct stretch *stretch)
{
    const fsim_job *job = stretch->job;
    const struct piece *piece = stretch->pieces;
    if (!stretch->piece_count)
        return;
    const bool ways[MODELLED_WAYS] = {
        [MODELLED_PART] = piece->part && piece->part < job->gpus && !job->names_slice,
        [MODELLED_PLACEMENT] = fabs(stretch->pace.idle - stretch->checkpointing) > 1e-9,
        [MODELLED_GPU_MODEL] =
            stretch->kernel_scale != 1 ||
            (job->gpu_model && tally->site->models.count > 1 &&
             !model_suits(&tally->site->models.items[tally->site->nodes.items[piece->node].model],
                          &tally->workload->wishes[job->gpu_model])),
        [MODELLED_STORAGE] = stretch->stall_saved > 0};
    for (int way = 0; way < MODELLED_WAYS; way++) {
        if (!ways[way])
            continue;
        fsim_span span = span_overlap(tally->window, (fsim_span){stretch->start, stretch->end});
        tally->totals.modelled[way] +=
            gpus_as_number(job->gpus) * (double)(span.to - span.from) / (double)FSIM_HOUR;
    }
}

static void on_stretch(void *context, const struct stretch *stretch)
{
    struct tallying *tally = context;
    if (stretch->end <= tally->window.from || stretch->start >= tally->window.to)
        return;
    size_t cell = cell_of(tally, stretch->job);
    ledger_book_stretch(tally->cells.items[cell].group.ledger, tally->workload, stretch,
                        tally->window);
    book_modelled(tally, stretch);
    tally->totals.measured |=
        stretch->job->gpus && !isnan(workload_signal(tally->workload, stretch->job->index));
}

static void note_unserved(struct tallying *tally, const struct job_result *result, double length)
{
    struct totals *totals = &tally->totals;
    size_t at = 0;
    while (at < totals->unserved.count &&
           strcmp(totals->unserved.items[at].cause, result->cause) != 0)
        at++;
    if (at == totals->unserved.count)
        PUSH(tally->arena, totals->unserved, (struct unserved){result->cause});
    totals->unserved.items[at].jobs++;
    double gpu_hours = gpus_as_number(result->job->gpus) * length / (double)FSIM_HOUR;
    size_t cell = cell_of(tally, result->job);
    totals->unserved.items[at].gpu_hours += gpu_hours;
    tally->cells.items[cell].group.unserved_gpu_hours += gpu_hours;
}

/* An older job that is not served leaves room in the window, for as long as it really ran there. */
static void note_unserved_before(struct tallying *tally, const struct job_result *result)
{
    fsim_time end = work_recorded_end(tally->workload->trace, result->job->index);
    if (end > tally->window.from)
        note_unserved(tally, result, fmin(result->unserved, (double)(end - tally->window.from)));
}

static void on_job(void *context, const struct job_result *result)
{
    struct tallying *tally = context;
    if (result->cause && result->job->submit < tally->window.from)
        note_unserved_before(tally, result);
    if (!fsim_submitted_in(tally->window, result->job->submit))
        return;
    size_t cell = cell_of(tally, result->job);
    group_add_job(&tally->cells.items[cell].group, result);
    fsim_time wait = job_wait(result);
    if (wait && result->ending != ENDED_NEVER_STARTED)
        PUSH(tally->arena, tally->waits, (struct wait){wait, cell});
    if (result->cause)
        note_unserved(tally, result, result->unserved);
}

static void on_left_waiting(void *context, const struct job_result *result)
{
    struct tallying *tally = context;
    struct left_waiting *left = &tally->totals.left_waiting;
    if (!fsim_submitted_in(tally->window, result->job->submit))
        return;
    left->jobs++;
    left->started += result->ending != ENDED_NEVER_STARTED;
    left->waited += (double)job_wait(result);
    left->gpu_hours += gpus_as_number(result->job->gpus) * time_in_hours(result->run);
}

static void count_left_waiting_in(void *context, const struct job_result *result)
{
    struct job_result served = *result;
    served.ending = ENDED_FINISHED;
    served.cause = NULL;
    served.end = time_max(result->end, result->job->submit + job_wait(result));
    on_left_waiting(context, result);
    if (result->ending != ENDED_NEVER_STARTED || job_wait(result))
        on_job(context, &served);
}

struct observer tally_observer(struct tallying *tally)
{
    return (struct observer){tally, on_interval, on_stretch, on_job, on_left_waiting};
}

struct observer tally_observer_of_all(struct tallying *tally)
{
    return (struct observer){tally, on_interval, on_stretch, on_job, count_left_waiting_in};
}

static const char *name_of(const struct tallying *tally, struct arena *arena,
                           enum dimension dimension, int number)
{
    const struct workload *workload = tally->workload;
    switch (dimension) {
    case BY_TEAM:
        return workload->teams.items[number]->name;
    case BY_USER:
        return names_text(workload->trace->users, number);
    case BY_PARTITION:
        return names_text(workload->trace->partitions, number);
    case BY_CLASS:
        return CLASS_NAMES[number];
    case BY_SIZE:
        return size_class_name(arena, number);
    default:
        return number ? arena_text(arena, tally->site->models.items[number - 1].name) : "no-gpu";
    }
}

static void add_up_cells(const struct tallying *tally, struct arena *arena, struct totals *totals)
{
    for (size_t i = 0; i < tally->cells.count; i++) {
        const struct cell *cell = &tally->cells.items[i];
        group_add_group(&totals->all, &cell->group);
        for (int by = 0; by < DIMENSIONS; by++) {
            while (totals->groups[by].count <= (size_t)cell->in[by])
                PUSH(arena, totals->groups[by], (struct named_group){0});
            struct named_group *named = &totals->groups[by].items[cell->in[by]];
            if (!named->name)
                named->name = name_of(tally, arena, (enum dimension)by, cell->in[by]);
            group_add_group(&named->group, &cell->group);
        }
    }
    memcpy(totals->ledger, totals->all.ledger, sizeof totals->all.ledger);
}

/* Counts down a group's sorted waits to its next percentile. */
struct countdown {
    size_t left;
    int next;
    struct group *group;
};

/* `passed` waits are behind it, the last of that length. */
static void pass_percentiles(struct countdown *countdown, size_t passed, fsim_time length)
{
    struct group *group = countdown->group;
    countdown->left = SIZE_MAX;
    for (; countdown->next < PERCENTILES; countdown->next++) {
        size_t rank = percentile_rank(group->counts[COUNT_STARTED], PERCENTS[countdown->next]);
        if (rank > passed) {
            countdown->left = rank - passed;
            return;
        }
        group->percentiles[countdown->next] = length;
    }
}

static struct countdown begin_countdown(struct group *group)
{
    struct countdown countdown = {.group = group};
    pass_percentiles(&countdown, group->counts[COUNT_STARTED] - group->waiters, 0);
    return countdown;
}

static void count_down(struct countdown *countdown, fsim_time length)
{
    if (!--countdown->left)
        pass_percentiles(
            countdown,
            percentile_rank(countdown->group->counts[COUNT_STARTED], PERCENTS[countdown->next]),
            length);
}

static void find_percentiles(struct tallying *tally, struct totals *totals)
{
    struct countdown all = begin_countdown(&totals->all);
    struct countdown *each[DIMENSIONS];
    for (int by = 0; by < DIMENSIONS; by++) {
        each[by] = NEW_ARRAY(tally->arena, struct countdown, totals->groups[by].count);
        for (size_t i = 0; i < totals->groups[by].count; i++)
            each[by][i] = begin_countdown(&totals->groups[by].items[i].group);
    }
    const struct wait *waits = waits_sorted(tally->arena, tally->waits.items, tally->waits.count);
    for (size_t i = 0; i < tally->waits.count; i++) {
        count_down(&all, waits[i].length);
        for (int by = 0; by < DIMENSIONS; by++)
            count_down(&each[by][tally->cells.items[waits[i].owner].in[by]], waits[i].length);
    }
}

const struct totals *tally_finish(struct tallying *tally, struct arena *arena)
{
    struct totals *totals = arena_copy(arena, &tally->totals, 1, sizeof *totals);
    totals->unserved.items =
        arena_copy(arena, totals->unserved.items, totals->unserved.count, sizeof(struct unserved));
    for (size_t i = 0; i < totals->unserved.count; i++)
        totals->unserved.items[i].cause = arena_text(arena, totals->unserved.items[i].cause);
    add_up_cells(tally, arena, totals);
    find_percentiles(tally, totals);
    return totals;
}
