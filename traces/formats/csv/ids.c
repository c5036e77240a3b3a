#include "traces/formats/csv/ids.h"

#include <string.h>

static bool ascends(const char *earlier, const char *later)
{
    size_t before = strlen(earlier);
    size_t after = strlen(later);
    return after > before || (after == before && strcmp(earlier, later) < 0);
}

static bool same_row(const struct trace *trace, size_t first, size_t second)
{
    const struct job *a = &trace->jobs.items[first];
    const struct job *b = &trace->jobs.items[second];
    for (int i = 0; i < (int)trace->text_columns.count; i++)
        if (trace_text(trace, first, i) != trace_text(trace, second, i))
            return false;
    return a->submit == b->submit && a->eligible == b->eligible && a->start == b->start &&
           a->duration == b->duration && a->gpus == b->gpus && a->user == b->user &&
           a->team == b->team && a->partition == b->partition && a->state == b->state;
}

static void rename_last(struct arena *arena, struct job_ids *ids, struct trace *trace, size_t first)
{
    struct job *job = &trace->jobs.items[trace->jobs.count - 1];
    const char *taken = job->id;
    while (ids->repeats.count <= first)
        PUSH(arena, ids->repeats, 1);
    do
        job->id = arena_format(trace->arena, "%s#%d", taken, ++ids->repeats.items[first]);
    while ((size_t)names_add(ids->seen, job->id) < trace->jobs.count - 1);
    trace_tally(trace, ROW_REPAIRED, "id used before", trace_job_gpu_hours(trace, job));
    if (!ids->renamed++)
        text_note(trace->arena, &trace->warnings,
                  "some jobs share an id: the later ones are renamed, as in '%.100s'", job->id);
}

void job_ids_admit(struct arena *arena, struct job_ids *ids, struct trace *trace, size_t row)
{
    size_t last = trace->jobs.count - 1;
    struct job *job = &trace->jobs.items[last];
    bool stated = *job->id;
    if (!stated)
        job->id = arena_text(trace->arena, number_format((double)row).text);
    if (!ids->seen && (!last || ascends(job[-1].id, job->id)))
        return;
    if (!ids->seen) {
        ids->seen = names_create(arena);
        for (size_t i = 0; i < last; i++)
            names_add(ids->seen, trace->jobs.items[i].id);
    }
    size_t first = (size_t)names_add(ids->seen, job->id);
    if (first == last)
        return;
    if (!stated || !same_row(trace, first, last)) {
        rename_last(arena, ids, trace, first);
        return;
    }
    trace_tally(trace, ROW_MERGED, "repeated row", trace_job_gpu_hours(trace, job));
    if (!ids->merged++)
        text_note(trace->arena, &trace->warnings,
                  "rows that repeat an earlier one count once, as for job '%.100s'", job->id);
    trace_remove_last_job(trace);
}
