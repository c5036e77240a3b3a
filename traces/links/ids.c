#include "traces/links/ids.h"

#include "traces/attempts.h"

struct id_index {
    struct arena *arena;
    struct names *ids;
    VECTOR(struct named) named; /* numbered as the ids */
};

/* The first to claim an id keeps it. */
static void claim(struct id_index *index, const char *id, struct named named)
{
    if (*id && (size_t)names_add(index->ids, id) == index->named.count)
        PUSH(index->arena, index->named, named);
}

struct id_index *ids_index(struct arena *arena, const struct trace *trace)
{
    struct id_index *index = NEW(arena, struct id_index);
    *index = (struct id_index){arena, names_create(arena)};
    struct arena *scratch = arena_child(arena);
    size_t count = trace->jobs.count;
    for (size_t i = 0; i < count; i++)
        claim(index, trace_text(trace, i, TEXT_ARRAY_JOB), (struct named){i, true});
    for (size_t i = 0; i < count; i++)
        claim(index, trace->jobs.items[i].id, (struct named){i});
    const bool *ran_again = attempts_followed(scratch, trace);
    for (size_t i = 0; i < count; i++) {
        double task = trace_figure(trace, i, FIGURE_ARRAY_TASK);
        if (ran_again[i])
            continue;
        if (!isnan(task))
            claim(index,
                  arena_format(scratch, "%s_%.0f", trace_text(trace, i, TEXT_ARRAY_JOB), task),
                  (struct named){i});
        claim(index, trace_text(trace, i, TEXT_RAW_ID), (struct named){i});
    }
    arena_destroy(scratch);
    return index;
}

struct named ids_find(const struct id_index *index, const char *id)
{
    int number = names_find(index->ids, id);
    if (number < 0)
        return (struct named){NO_JOB};
    return index->named.items[number];
}
