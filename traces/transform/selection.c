#include "traces/transform/selection.h"

#include <stddef.h>
#include <stdlib.h>

static void select_columns(struct trace *made, const struct trace *trace, const size_t *picks)
{
    size_t count = made->jobs.count;
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++)
        for (size_t i = 0; trace->figures[figure].count && i < count; i++)
            trace_set_figure(made, i, figure, trace_figure(trace, picks[i], figure));
    for (int column = 0; column < (int)trace->text_columns.count; column++) {
        struct text_column *texts = &made->text_columns.items[column];
        for (size_t i = 0; trace->text_columns.items[column].values.count && i < count; i++)
            PUSH(made->arena, texts->values, trace_text_number(trace, picks[i], column));
    }
    for (size_t i = 0; trace->idle.count && i < count; i++)
        PUSH(made->arena, made->idle, trace_idle(trace, picks[i]));
}

struct trace *trace_select(struct arena *arena, const struct trace *trace, const size_t *picks,
                           size_t count)
{
    struct trace *made = trace_without_jobs(arena, trace);
    size_t *places = NEW_ARRAY(arena, size_t, count);
    RESERVE(arena, made->jobs, count);
    for (size_t i = 0; i < count; i++) {
        PUSH(arena, made->jobs, trace->jobs.items[picks[i]]);
        places[i] = trace_place(trace, picks[i]);
    }
    made->texts = trace->texts;
    made->places = places;
    select_columns(made, trace, picks);
    return made;
}

const struct trace *trace_of_started(struct arena *arena, const struct trace *trace)
{
    if (!trace_has_never_started(trace))
        return trace;
    struct arena *scratch = arena_child(arena);
    VECTOR(size_t) picks = {0};
    for (size_t i = 0; i < trace->jobs.count; i++)
        if (!trace->jobs.items[i].never_started)
            PUSH(scratch, picks, i);
    struct trace *started = trace_select(arena, trace, picks.items, picks.count);
    arena_destroy(scratch);
    trace_renumber_names(started);
    return started;
}

static int by_submit(const void *left, const void *right, void *context)
{
    const struct job *jobs = context;
    size_t a = *(const size_t *)left;
    size_t b = *(const size_t *)right;
    if (jobs[a].submit != jobs[b].submit)
        return jobs[a].submit < jobs[b].submit ? -1 : 1;
    return (a > b) - (a < b);
}

size_t *trace_submit_order(struct arena *arena, const struct trace *trace)
{
    size_t *order = NEW_ARRAY(arena, size_t, trace->jobs.count);
    for (size_t i = 0; i < trace->jobs.count; i++)
        order[i] = i;
    qsort_r(order, trace->jobs.count, sizeof *order, by_submit, trace->jobs.items);
    return order;
}

const struct trace *trace_by_submit(struct arena *arena, const struct trace *trace)
{
    struct job *jobs = trace->jobs.items;
    size_t count = trace->jobs.count;
    size_t in_order = 1;
    while (in_order < count && jobs[in_order - 1].submit <= jobs[in_order].submit)
        in_order++;
    if (in_order >= count)
        return trace;
    struct arena *scratch = arena_child(arena);
    struct trace *sorted = trace_select(arena, trace, trace_submit_order(scratch, trace), count);
    arena_destroy(scratch);
    trace_renumber_names(sorted);
    return sorted;
}

/* `field` is the offset in a job of its number among `names`. */
static void renumber(struct trace *trace, struct names **names, size_t field)
{
    struct arena *scratch = arena_child(trace->arena);
    struct names *met = names_create(trace->arena);
    int *numbers = NEW_ARRAY(scratch, int, names_count(*names));
    names_add(met, "");
    for (size_t i = 0; i < trace->jobs.count; i++) {
        int *name = (int *)((char *)&trace->jobs.items[i] + field);
        if (*name && !numbers[*name])
            numbers[*name] = names_add(met, names_text(*names, *name));
        *name = numbers[*name];
    }
    *names = met;
    arena_destroy(scratch);
}

void trace_renumber_names(struct trace *trace)
{
    renumber(trace, &trace->users, offsetof(struct job, user));
    renumber(trace, &trace->teams, offsetof(struct job, team));
    renumber(trace, &trace->partitions, offsetof(struct job, partition));
    renumber(trace, &trace->gpu_models, offsetof(struct job, gpu_model));
    renumber(trace, &trace->states, offsetof(struct job, state));
}
