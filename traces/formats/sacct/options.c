/* What a job asked of the scheduler beyond its size: from its submit line, its id, and the columns
 * that record the outcome of some options. */
#include "traces/formats/sacct/cells.h"
#include "traces/formats/sacct/column_syntax.h"
#include "traces/formats/sacct/submit_line.h"

#include <stdlib.h>
#include <string.h>

static int throttle_of(const char *digits)
{
    long throttle = strtol(digits, NULL, 10);
    return throttle > 0 && throttle < INT32_MAX ? (int)throttle : 0;
}

static int throttle_in(const char *range)
{
    const char *sign = range ? strchr(range, '%') : NULL;
    return sign ? throttle_of(sign + 1) : 0;
}

void cells_read_options(struct cells *cells, struct run *run)
{
    struct sacct_dump *dump = cells->dump;
    struct trace *trace = dump->reading->trace;
    const char *constraint = cell_text(cells, SACCT_CONSTRAINTS);
    const char *reservation = cell_text(cells, SACCT_RESERVATION);
    const char *line = cell_text(cells, SACCT_SUBMIT_LINE);
    if (submit_is_constraint(constraint) && !sacct_is_unknown(constraint))
        run->constraint = names_add(trace->texts, constraint);
    if (!sacct_is_unknown(reservation))
        run->reservation = names_add(trace->texts, reservation);
    trace->tells_reservations |= cells->row->cells[SACCT_RESERVATION] != NULL;
    run->throttle = throttle_in(run->job.id);
    if (!run->throttle)
        run->throttle = throttle_of(cell_text(cells, SACCT_THROTTLE));
    if (!*line)
        return;
    struct arena *scratch = arena_child(dump->reading->scratch);
    run->submit_line = names_add(dump->submit_lines, submit_line_scheduling(scratch, line));
    arena_destroy(scratch);
}

struct submit_options run_options(struct arena *arena, const struct sacct_dump *dump,
                                  const struct run *run)
{
    const char *plus = strchr(run->job.id, '+');
    if (!run->submit_line)
        return (struct submit_options){0};
    return submit_line_options(arena, names_text(dump->submit_lines, run->submit_line),
                               plus ? strtoul(plus + 1, NULL, 10) : 0);
}

static void set_text(struct trace *trace, size_t job, int column, int recorded, const char *asked)
{
    trace_set_text(trace, job, column,
                   recorded || !asked ? names_text(trace->texts, recorded) : asked);
}

static void set_number(struct trace *trace, size_t job, enum figure figure, const char *asked)
{
    if (asked)
        trace_set_figure(trace, job, figure, (double)strtol(asked, NULL, 10));
}

/* Partition lists them while the job waits, and then names the one in which it started. If that is
 * none that it asked for, the job was moved. */
static void set_partitions(struct arena *arena, struct trace *trace, size_t job, const char *asked)
{
    int *own = &trace->jobs.items[job].partition;
    const char *recorded = names_text(trace->partitions, *own);
    const char *list = strchr(recorded, ',') || !asked ? recorded : asked;
    if (!strchr(list, ','))
        return;
    text_list names = text_split(arena, list, ',');
    if (list == recorded || !*recorded)
        *own = names_add(trace->partitions, names.items[0]);
    for (size_t i = 0; i < names.count; i++)
        if (!strcmp(names.items[i], names_text(trace->partitions, *own)))
            trace_set_text(trace, job, TEXT_PARTITIONS, list);
}

static void set_array(struct arena *arena, struct trace *trace, size_t job, const struct run *run,
                      const char *asked)
{
    const char *id = run->job.id, *bar = strchr(id, '_');
    int64_t task;
    if (!bar || !integer_parse(bar + 1, &task) || task < 0 || task > INT32_MAX)
        return;
    trace_set_text(trace, job, TEXT_ARRAY_JOB, arena_text_n(arena, id, (size_t)(bar - id)));
    trace_set_figure(trace, job, FIGURE_ARRAY_TASK, (double)task);
    int throttle = run->throttle ? run->throttle : throttle_in(asked);
    if (throttle)
        trace_set_figure(trace, job, FIGURE_ARRAY_THROTTLE, throttle);
}

void run_set_options(const struct sacct_dump *dump, const struct run *run, size_t job)
{
    struct trace *trace = dump->reading->trace;
    struct arena *scratch = arena_child(dump->reading->scratch);
    struct submit_options options = run_options(scratch, dump, run);
    const char *const *asked = options.values;
    set_text(trace, job, TEXT_CONSTRAINT, run->constraint, asked[SUBMIT_CONSTRAINT]);
    set_text(trace, job, TEXT_RESERVATION, run->reservation, asked[SUBMIT_RESERVATION]);
    set_text(trace, job, TEXT_DEPENDENCY, 0, asked[SUBMIT_DEPENDENCY]);
    set_text(trace, job, TEXT_REQUIRED_NODES, 0, asked[SUBMIT_NODELIST]);
    set_text(trace, job, TEXT_EXCLUDED_NODES, 0, asked[SUBMIT_EXCLUDE]);
    set_number(trace, job, FIGURE_NICE, asked[SUBMIT_NICE]);
    set_number(trace, job, FIGURE_SEGMENT_SIZE, asked[SUBMIT_SEGMENT]);
    set_number(trace, job, FIGURE_SWITCHES, asked[SUBMIT_SWITCHES]);
    if (asked[SUBMIT_SWITCHES])
        trace_set_figure(trace, job, FIGURE_SWITCH_WAIT,
                         submit_switch_wait(asked[SUBMIT_SWITCHES]));
    set_partitions(scratch, trace, job, asked[SUBMIT_PARTITION]);
    set_array(scratch, trace, job, run, asked[SUBMIT_ARRAY]);
    arena_destroy(scratch);
}
