#include "traces/transform/estimate.h"

/* Sums over some jobs that ran. */
struct habit {
    double jobs, length;
    double limited, share_of_limit;
};

enum { OF_ARRAY, OF_USER, OF_SITE, CIRCLES };

static void add_job(struct habit *habit, const struct job *job)
{
    habit->jobs++;
    habit->length += (double)job->duration;
    if (job->time_limit == FSIM_NEVER)
        return;
    habit->limited++;
    habit->share_of_limit += fmin((double)job->duration / (double)job->time_limit, 1);
}

static struct habit *habit_of(struct habit *const *habits, int circle, const struct trace *trace,
                              size_t job)
{
    int array = trace_text_number(trace, job, TEXT_ARRAY_JOB);
    if (circle == OF_ARRAY)
        return array ? &habits[circle][array] : NULL;
    return &habits[circle][circle == OF_USER ? trace->jobs.items[job].user : 0];
}

/* Means, and not medians, so that the load comes out right. */
static fsim_time estimate(struct habit *const *habits, const struct trace *trace, size_t job)
{
    fsim_time limit = trace->jobs.items[job].time_limit;
    for (int circle = 0; circle < CIRCLES; circle++) {
        const struct habit *habit = habit_of(habits, circle, trace, job);
        if (habit && habit->limited > 0 && limit != FSIM_NEVER)
            return llround((double)limit * habit->share_of_limit / habit->limited);
        if (habit && habit->jobs > 0)
            return time_min(llround(habit->length / habit->jobs), limit);
    }
    return limit == FSIM_NEVER ? 0 : limit;
}

const struct trace *trace_with_estimates(struct arena *arena, const struct trace *trace,
                                         text_list *notes)
{
    if (!trace_has_never_started(trace))
        return trace;
    struct arena *scratch = arena_child(arena);
    struct habit *habits[] = {NEW_ARRAY(scratch, struct habit, names_count(trace->texts)),
                              NEW_ARRAY(scratch, struct habit, names_count(trace->users)),
                              NEW(scratch, struct habit)};
    struct trace *made = arena_copy(arena, trace, 1, sizeof *trace);
    struct job *jobs = made->jobs.items =
        arena_copy(arena, trace->jobs.items, trace->jobs.count, sizeof *jobs);
    for (size_t i = 0; i < trace->jobs.count; i++) {
        for (int circle = 0; !jobs[i].never_started && !jobs[i].unfinished && circle < CIRCLES;
             circle++) {
            struct habit *habit = habit_of(habits, circle, trace, i);
            if (habit)
                add_job(habit, &jobs[i]);
        }
    }
    double count = 0;
    for (size_t i = 0; i < trace->jobs.count; i++) {
        count += jobs[i].never_started;
        if (jobs[i].never_started)
            jobs[i].duration = estimate(habits, trace, i);
    }
    arena_destroy(scratch);
    text_note(arena, notes,
              "Jobs that waited and never started keep their place until they were cancelled or "
              "the trace ends: %s. If one starts in a replay, its length is an estimate: the share "
              "of its time limit that its array's, else its user's, else all jobs ran on average. "
              "They are in no figure of waits or of unserved work.",
              number_grouped(count, 0).text);
    return made;
}
