/* From a row of cells to a run or a step. */
#include "base/error.h"
#include "base/hostlist.h"
#include "base/limits.h"
#include "cluster/models.h"
#include "traces/formats/sacct/cells.h"
#include "traces/formats/sacct/column_syntax.h"
#include "traces/formats/sacct/usage.h"
#include "traces/links/dependencies.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_STATE = 40 };

static enum sacct_field id_field(const struct cells *cells)
{
    return cells->row->cells[SACCT_ID] ? SACCT_ID : SACCT_RAW_ID;
}

/* The step's name, or NULL for a job. The dots of a range that was cut short are not a step's. */
static const char *step_name(const char *id)
{
    const char *end = id + strcspn(id, ".[");
    if (*end == '[')
        end = strchr(end, ']') ? strchr(end, ']') + 1 : "";
    return *end == '.' ? end + 1 : NULL;
}

/* "CANCELLED by 1002" and the cut "CANCELLED+" are both CANCELLED. */
static int read_state(const struct cells *cells)
{
    const char *text = cell_text(cells, SACCT_STATE);
    const char *by = strcasestr(text, " by");
    size_t length = by ? (size_t)(by - text) : strcspn(text, "+");
    char state[LONGEST_STATE + 1] = "";
    for (size_t i = 0; i < length && i < LONGEST_STATE; i++)
        state[i] = (char)toupper((unsigned char)text[i]);
    return names_add(cells->dump->reading->trace->states, state);
}

static int read_node_list(struct cells *cells)
{
    struct reading *reading = cells->dump->reading;
    const char *list = cell_text(cells, SACCT_NODE_LIST);
    if (cells->failed || sacct_is_unknown(list))
        return 0;
    if (strpbrk(list, "[],") && names_find(reading->trace->texts, list) < 0) {
        struct arena *scratch = arena_child(reading->scratch);
        text_list hosts = {0};
        if (!hostlist_expand(scratch, list, &hosts, cells->error))
            cell_blame(cells, SACCT_NODE_LIST);
        arena_destroy(scratch);
    }
    return cells->failed ? 0 : names_add(reading->trace->texts, list);
}

static void read_names(struct cells *cells, struct run *run)
{
    struct trace *trace = cells->dump->reading->trace;
    run->job.user = names_add(trace->users, cell_text(cells, SACCT_USER));
    run->job.team = names_add(trace->teams, cell_text(cells, SACCT_ACCOUNT));
    run->job.partition = names_add(trace->partitions, cell_text(cells, SACCT_PARTITION));
    run->name = names_add(trace->texts, cell_text(cells, SACCT_NAME));
    run->qos = names_add(trace->texts, cell_text(cells, SACCT_QOS));
    if (!cell_is(cells, SACCT_RAW_ID, run->job.id))
        run->raw_id = names_add(trace->texts, cell_text(cells, SACCT_RAW_ID));
    run->node_list = read_node_list(cells);
}

static fsim_time either_length(struct cells *cells, enum sacct_field raw, enum sacct_field other)
{
    fsim_time length = cell_length(cells, raw);
    return length == TIME_UNKNOWN ? cell_length(cells, other) : length;
}

static fsim_time length_from_ends(struct cells *cells, fsim_time start, fsim_time end)
{
    if (start == TIME_UNKNOWN || end == TIME_UNKNOWN)
        return TIME_UNKNOWN;
    fsim_time length = end - start - time_max(0, cell_length(cells, SACCT_SUSPENDED));
    if (length < 0 && cell_refuse(cells, SACCT_END, "is before the start, as after a clock change"))
        sacct_advise_export(cells->error);
    if (length > TIME_LIMIT)
        cell_refuse(cells, SACCT_END, "is too long after the start");
    return length;
}

/* A job that never ran may still have a Start: the instant of its refusal, or the end of -T. */
static bool has_started(const struct cells *cells, const struct job *job, const char *state)
{
    const char *const *cell = cells->row->cells;
    if (!strcmp(state, "PENDING") || cell_is(cells, SACCT_NODE_LIST, "None assigned"))
        return false;
    bool no_start = cell[SACCT_START] && job->start == TIME_UNKNOWN;
    bool no_allocation = cell[SACCT_ALLOC_TRES] && !*cell[SACCT_ALLOC_TRES];
    return job->duration > 0 || !(no_start || no_allocation);
}

/* Slurm's database holds 0 for a time that never came, and a dump may spell it in any zone. */
static fsim_time instant_after(struct cells *cells, enum sacct_field field, fsim_time submit)
{
    fsim_time time = cell_instant(cells, field);
    bool is_zero = submit > FIRST_YEAR_ENDS && time > -FSIM_DAY && time < FSIM_DAY;
    return is_zero ? TIME_UNKNOWN : time;
}

static void read_times(struct cells *cells, struct run *run)
{
    struct sacct_dump *dump = cells->dump;
    struct job *job = &run->job;
    const char *state = names_text(dump->reading->trace->states, job->state);
    job->submit = cell_instant(cells, SACCT_SUBMIT);
    job->eligible = instant_after(cells, SACCT_ELIGIBLE, job->submit);
    job->start = instant_after(cells, SACCT_START, job->submit);
    fsim_time end = instant_after(cells, SACCT_END, job->submit);
    job->duration = either_length(cells, SACCT_ELAPSED_RAW, SACCT_ELAPSED);
    /* From such a start, sacct gives the time since 1970. */
    bool since_1970 = job->submit > FIRST_YEAR_ENDS && job->duration > job->submit - FSIM_DAY;
    if (since_1970)
        job->duration = TIME_UNKNOWN;
    if (job->duration == TIME_UNKNOWN)
        job->duration = length_from_ends(cells, job->start, end);
    job->unfinished = *state ? !strcmp(state, "RUNNING") || !strcmp(state, "SUSPENDED")
                             : cells->row->cells[SACCT_END] && end == TIME_UNKNOWN;
    run->started = !(since_1970 && job->start == TIME_UNKNOWN) && has_started(cells, job, state);
    if (job->submit == TIME_UNKNOWN || (job->submit < FSIM_DAY && job->start > FIRST_YEAR_ENDS))
        cell_refuse(cells, SACCT_SUBMIT, "is not a time");
    if (run->started && job->duration == TIME_UNKNOWN && !job->unfinished)
        cell_refuse(cells, cells->row->cells[SACCT_ELAPSED] ? SACCT_ELAPSED : SACCT_END,
                    "does not say how long the job ran");
    if (cells->failed)
        return;
    dump->latest = time_max(dump->latest, time_max(run_begin(run), end));
    if (run->started && job->unfinished && job->duration != TIME_UNKNOWN)
        dump->taken = time_max(dump->taken, run_end(run));
    run->queued_until = end;
}

static void read_request(struct cells *cells, struct run *run)
{
    fsim_time limit = either_length(cells, SACCT_LIMIT_RAW, SACCT_LIMIT);
    run->job.time_limit = limit > 0 ? limit : FSIM_NEVER;
    if (cell_is(cells, SACCT_LIMIT, "Partition_Limit") ||
        cell_is(cells, SACCT_LIMIT_RAW, "Partition_Limit"))
        run->repairs |= 1U << REPAIR_PARTITION_LIMIT;
    const char *priority = cell_text(cells, SACCT_PRIORITY);
    int64_t *stated = &run->job.priority;
    if (!sacct_is_unknown(priority) &&
        !(integer_parse(priority, stated) && *stated >= INT32_MIN && *stated <= UINT32_MAX))
        *stated = (int64_t)fmax(0, cell_amount(cells, SACCT_PRIORITY, UINT32_MAX));
}

/* A request that cannot be read leaves the job out, as it held nothing. */
static void read_waiter(struct cells *cells, struct run *run)
{
    struct job *job = &run->job;
    job->start = TIME_UNKNOWN;
    job->duration = 0;
    job->unfinished |= cell_is(cells, SACCT_STATE, "PENDING");
    run->never_eligible = cells->row->cells[SACCT_ELIGIBLE] && job->eligible == TIME_UNKNOWN;
    run->stats = (struct jobstats){NAN, NAN, NAN, NAN};
    run->node_list = 0;
    read_request(cells, run);
    cells_read_resources(cells, run);
    run->request_known = !cells->failed && !sacct_is_unknown(cell_text(cells, SACCT_REQ_TRES));
    cells->failed = cells->needs_option = false;
    if (job->nodes == 1) /* it is only the least that would do */
        job->nodes = 0;
}

static void check_range(struct cells *cells, const char *id)
{
    const char *range = strchr(id, '[');
    if (!range)
        return;
    struct arena *scratch = arena_child(cells->dump->reading->scratch);
    if (!array_range_expand(scratch, range + 1, MAX_EXPANDED_NAMES, &(task_list){0}))
        cell_refuse(cells, id_field(cells),
                    "passes the limit of 1,000,000 tasks in an array range");
    arena_destroy(scratch);
}

static void read_run(struct cells *cells, struct run *run)
{
    struct reading *reading = cells->dump->reading;
    *run = (struct run){.job = {.id = cell_text(cells, id_field(cells)), .preemptible = true},
                        .gpus_requested = NAN,
                        .repairs = (unsigned)cells->row->mended << REPAIR_MENDED};
    run->job.state = read_state(cells);
    check_range(cells, run->job.id);
    read_times(cells, run);
    if (cells->failed)
        return;
    read_names(cells, run);
    cells_read_options(cells, run);
    if (!run->started) {
        read_waiter(cells, run);
        return;
    }
    read_request(cells, run);
    cells_read_resources(cells, run);
    if (!cells->failed && !jobstats_decode(reading->scratch, cell_text(cells, SACCT_ADMIN_COMMENT),
                                           &run->stats, cells->error))
        cell_blame(cells, SACCT_ADMIN_COMMENT);
}

/* Steps that follow their job's row, as sacct writes them, are folded into one entry. */
static void keep_usage(struct sacct_dump *dump, const struct step_usage *usage)
{
    size_t last = dump->steps.count - 1;
    if (dump->steps.count && dump->steps.items[last].id == usage->id &&
        dump->steps.items[last].when == usage->when)
        usage_merge(&dump->steps.items[last], usage);
    else
        PUSH(dump->reading->scratch, dump->steps, *usage);
}

static void add_usage(struct cells *cells, const char *id, size_t id_length, const char *step)
{
    struct sacct_dump *dump = cells->dump;
    const struct run *run = dump->runs.count ? &dump->runs.items[dump->runs.count - 1] : NULL;
    bool same_id = run && !strncmp(run->job.id, id, id_length) && !run->job.id[id_length];
    struct step_usage usage = usage_create(NULL, cell_instant(cells, SACCT_START));
    cells_read_usage(cells, &usage, step);
    usage.rows = *step != '\0';
    if (cells->failed)
        return;
    if (same_id &&
        (usage.when == TIME_UNKNOWN ||
         (usage.when >= run_begin(run) && usage.when - run_begin(run) < run->job.duration)))
        usage.when = run_begin(run);
    usage.id = same_id ? run->job.id : arena_text_n(dump->reading->scratch, id, id_length);
    keep_usage(dump, &usage);
}

static void add_run(struct cells *cells)
{
    struct sacct_dump *dump = cells->dump;
    struct trace *trace = dump->reading->trace;
    struct run run;
    read_run(cells, &run);
    if (cells->failed)
        return;
    run.job.id = arena_text(trace->arena, run.job.id);
    PUSH(dump->reading->scratch, dump->runs, run);
    if (strstr(cell_text(cells, SACCT_USAGE_AVE), "gres/") ||
        strstr(cell_text(cells, SACCT_USAGE_MAX), "gres/") ||
        strstr(cell_text(cells, SACCT_USAGE_TOT), "gres/"))
        add_usage(cells, run.job.id, strlen(run.job.id), "");
    dump->runs.count -= cells->failed;
}

/* A spreadsheet saves the step 7.0 as 7. It follows its job, and has no user and no partition. */
static bool lost_its_step(const struct cells *cells, const char *id)
{
    const struct sacct_dump *dump = cells->dump;
    const struct job *last = dump->runs.count ? &dump->runs.items[dump->runs.count - 1].job : NULL;
    return !*cell_text(cells, SACCT_USER) && !*cell_text(cells, SACCT_PARTITION) && last &&
           (last->user || last->partition) && !strcmp(last->id, id);
}

static bool in_other_cluster(const struct cells *cells, bool is_step)
{
    struct sacct_dump *dump = cells->dump;
    const char *cluster = cell_text(cells, SACCT_CLUSTER);
    if (*cluster) {
        int number = names_add(dump->clusters, cluster);
        dump->in_other_cluster = dump->chosen_cluster
                                     ? !cell_is(cells, SACCT_CLUSTER, dump->chosen_cluster)
                                     : number > 0;
    } else if (!is_step) {
        dump->in_other_cluster = false;
    }
    return dump->in_other_cluster;
}

/* Its names stay out of the trace, and a fault in it stops nothing. */
static void drop_foreign(struct cells *cells, bool is_step)
{
    struct tres held = cell_tres(cells, SACCT_ALLOC_TRES);
    fsim_time length = either_length(cells, SACCT_ELAPSED_RAW, SACCT_ELAPSED);
    fsim_gpus slice = catalogue_fraction(&cells->dump->reading->trace->catalogue, held.type);
    double gpus = is_step ? 0 : held.gpus * (slice ? gpus_as_number(slice) : 1);
    trace_tally(cells->dump->reading->trace, ROW_DROPPED, "of another cluster",
                gpus * time_in_hours(time_max(0, length)));
    cells->failed = false;
}

bool sacct_add_row(struct sacct_dump *dump, const struct sacct_row *row, const struct input *input,
                   long line, fsim_error *error)
{
    if (dump->runs.count > MAX_JOBS)
        return trace_refuse_size(error);
    struct cells cells = {dump, row, error};
    const char *id = cell_text(&cells, id_field(&cells));
    const char *step = step_name(id);
    if (!shape_fits(SHAPE_ID, id) || (step && !*step))
        cell_refuse(&cells, id_field(&cells), "is not the id of a job or a step");
    else if (in_other_cluster(&cells, step))
        drop_foreign(&cells, step);
    else if (step)
        add_usage(&cells, id, (size_t)(step - 1 - id), step);
    else if (lost_its_step(&cells, id))
        add_usage(&cells, id, strlen(id), "0");
    else
        add_run(&cells);
    if (!cells.failed)
        return true;
    error_locate(error, input_name(input), line);
    return !cells.needs_option && reading_bad_row(dump->reading, input, error);
}
